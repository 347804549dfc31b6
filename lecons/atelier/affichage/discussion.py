"""Une boîte de discussion, pour parler à n'importe quel agent.

Dans JupyterLab, `jupyter/extensions/atelier/discussion.js` lit le champ et le vide ; ailleurs,
c'est le noyau, un aller-retour plus tard.
"""

import asyncio
import json
from collections import deque
from collections.abc import Sequence
from html import escape
from typing import Any

import ipywidgets
from google.adk.agents.run_config import RunConfig, StreamingMode

from atelier.affichage.boite import Boite
from atelier.affichage.traces import tour_en_cours, vue_trace
from atelier.affichage.vue import Vue, encart
from atelier.execution import Conversation
from atelier.execution.trace import Trace
from atelier.modeles import plafond
from atelier.modeles.attente import annoncer_par
from atelier.modeles.nom import est_local

_EN_FLUX = RunConfig(streaming_mode=StreamingMode.SSE)
# Le navigateur signale la touche Entrée, puis aussitôt le texte s'il a changé. En secondes.
_ATTENTE_DU_TEXTE = 0.3
_INACTIVE = (
    "Cette boîte de discussion n'est pas reliée au noyau",
    "Cliquez sur cette cellule, puis sur « Reprendre où j'en étais », dans la barre du notebook. "
    "Si le noyau a redémarré, il a oublié les messages échangés ici, et l'état qui n'était qu'en "
    "mémoire : la conversation recommence.",
)


class Discussion(Boite):
    """Le fil des tours, celui qui se joue, des exemples à cliquer, un champ et deux boutons."""

    def __init__(
        self, conversation: Conversation, suggestion: str, exemples: Sequence[str] = ()
    ) -> None:
        super().__init__(_INACTIVE)
        self.conversation = conversation
        self.fil = ipywidgets.HTML(layout={"flex": "none"})
        self.direct = ipywidgets.HTML(layout={"flex": "none"})
        # Touche par touche, le texte attendrait l'accusé du noyau, et Entrée le doublerait.
        self.champ = ipywidgets.Text(
            placeholder=suggestion, continuous_update=False, layout={"flex": "1"}
        ).add_class("atelier-champ")
        self.bouton = ipywidgets.Button(description="Envoyer", button_style="primary")
        self.bouton.add_class("atelier-envoyer")
        self.bouton_arret = ipywidgets.Button(description="Arrêter", disabled=True)
        # Tous les messages saisis, en JSON : ipywidgets peut sauter une valeur, jamais la dernière.
        self._envois = ipywidgets.Text("[]", layout={"display": "none"}).add_class("atelier-envois")
        self.exemples = [self._proposer(exemple) for exemple in exemples]
        # En colonne inversée, le navigateur garde le bas du fil à l'écran.
        defilement = {"max_height": "28em", "overflow": "auto", "flex_flow": "column-reverse"}
        commandes = [
            ipywidgets.Box(self.exemples, layout={"flex_flow": "row wrap"}),
            ipywidgets.HBox([self.champ, self.bouton, self.bouton_arret, self._envois]),
        ]
        saisie = ipywidgets.VBox(commandes).add_class("atelier-saisie")
        self.children = [ipywidgets.Box([self.direct, self.fil], layout=defilement), saisie]
        self.add_class("atelier-discussion")
        self._tours = [vue_trace(trace).html for trace in conversation.traces]
        self._file: deque[str] = deque()
        self._tache: asyncio.Future[None] | None = None
        self._entree: asyncio.TimerHandle | None = None
        self._arret = asyncio.Event()
        self._en_cours = ""
        self._envois.observe(self._rappel(self._recevoir), "value")
        self.champ.observe(self._rappel(self._texte_recu), "value")
        self.champ.on_msg(self._rappel(self._attendre_le_texte))
        self.bouton.on_click(self._rappel(self._soumettre))
        self.bouton_arret.on_click(self._rappel(lambda _: self._arret.set()))
        self._montrer()

    def _proposer(self, message: str) -> ipywidgets.Button:
        def choisir(_: Any) -> None:
            if not self._file:  # un double clic ne coûte pas deux appels au modèle
                self._lancer(message)

        taille = {"width": "auto", "max_width": "98%"}
        bouton = ipywidgets.Button(description=message, tooltip=message, layout=taille)
        bouton.on_click(lambda clic: self._rappel(choisir)(clic))
        return bouton

    def _recevoir(self, changement: Any) -> None:
        for message in json.loads(changement.new)[len(json.loads(changement.old)) :]:
            self._lancer(message)

    def _attendre_le_texte(self, *_: Any) -> None:
        if not self._entree:
            self._entree = asyncio.get_running_loop().call_later(_ATTENTE_DU_TEXTE, self._soumettre)

    def _texte_recu(self, changement: Any) -> None:
        if self._entree and changement.new:
            self._soumettre()

    def _soumettre(self, *_: Any) -> None:
        if self._entree:
            self._entree.cancel()
        message, self._entree = self.champ.value, None
        self.champ.value = ""
        self._lancer(message)

    def _lancer(self, message: str) -> None:
        """Un message écrit pendant que l'agent répond attend son tour."""
        if not message.strip():
            return
        self._file.append(message.strip())
        self._montrer()
        if len(self._file) == 1:
            self._tache = asyncio.ensure_future(self._vider_la_file())

    async def _vider_la_file(self) -> None:
        while self._file:
            await self._jouer(self._file[0])
            self._file.popleft()
            self._montrer()

    async def envoyer(self, message: str) -> None:
        await self._jouer(message)
        self._montrer()

    async def _jouer(self, message: str) -> None:
        self._arret = asyncio.Event()
        self.bouton_arret.disabled = False
        try:
            with annoncer_par(self._faire_patienter):
                trace = await self.conversation.essayer(
                    message, _EN_FLUX, suivre=self._suivre, arret=self._arret
                )
        except Exception as erreur:  # dans une tâche de fond, personne ne la verrait
            vue = encart("✗ Le message n'est pas parti", f"« {message} »\n{erreur}", "echec")
        else:
            vue = vue_trace(trace)
            # Ces appels sont gratuits, et une personne relance chaque tour : le plafond vaut par tour.
            if trace.requetes and all(est_local(requete.modele) for requete in trace.requetes):
                plafond.remettre_a_zero()
        self.bouton_arret.disabled = True
        self._tours.append(vue.html)
        self._en_cours = ""

    def _suivre(self, trace: Trace) -> None:
        patience = (
            "" if self._tours else " Sur un modèle local, le premier tour peut prendre une minute."
        )
        travail = f'<div class="attente discret" role="status">Le modèle travaille…{patience}</div>'
        self._en_cours = tour_en_cours(trace) + travail
        self._montrer_le_direct()

    def _faire_patienter(self, avis: str) -> None:
        self._montrer_le_direct(encart("Patience", avis).html)

    def _montrer(self) -> None:
        for exemple in self.exemples:
            exemple.disabled = bool(self._file)
        self.fil.value = self._page(f'<div class="fil">{"".join(self._tours)}</div>')
        self._montrer_le_direct()

    def _montrer_le_direct(self, avis: str = "") -> None:
        """À part du fil, qui n'est donc pas redessiné à chaque mot."""
        attente = "".join(
            f'<div class="attente texte discret">En attente : {escape(message)}</div>'
            for message in list(self._file)[1:]
        )
        self.direct.value = Vue(
            f'<div class="fil">{self._en_cours}{avis}{attente}</div>', ""
        ).corps()

    def __repr__(self) -> str:
        return "Boîte de discussion : exécutez cette cellule dans JupyterLab pour l'utiliser."


def discuter(
    agent: Any, suggestion: str = "Votre message…", exemples: Sequence[str] | None = None
) -> Discussion:
    """Ouvre une boîte de discussion avec un agent, ou montre et poursuit une `Conversation`.

    Les `exemples` deviennent des boutons. Par défaut, ce sont des messages que le faux modèle
    comprend ; un vrai modèle reçoit les mêmes, ce qui permet de comparer leurs réponses.
    """
    from atelier.modeles.exemples import pour

    conversation = agent if isinstance(agent, Conversation) else Conversation(agent)
    if isinstance(exemples, str):
        exemples = [exemples]
    if exemples is None:
        exemples = pour(conversation.agent)
    return Discussion(conversation, suggestion, exemples)
