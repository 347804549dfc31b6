"""Une boîte de discussion, pour parler à n'importe quel agent."""

import asyncio
from collections.abc import Sequence
from typing import Any

import ipywidgets

from atelier.affichage.traces import vue_trace
from atelier.affichage.vue import Vue, encart
from atelier.execution import Conversation
from atelier.modeles.attente import annoncer_par


class Discussion(ipywidgets.VBox):
    """Le fil des tours, des exemples à cliquer, un champ et un bouton. Entrée envoie aussi."""

    def __init__(
        self, conversation: Conversation, suggestion: str, exemples: Sequence[str] = ()
    ) -> None:
        self.conversation = conversation
        self.fil = ipywidgets.HTML()
        self.champ = ipywidgets.Text(placeholder=suggestion, layout={"flex": "1"})
        self.bouton = ipywidgets.Button(description="Envoyer", button_style="primary")
        # En colonne inversée, le navigateur garde le bas du fil à l'écran.
        defilement = {"max_height": "28em", "overflow": "auto", "flex_flow": "column-reverse"}
        self.fil.layout.flex = "none"
        saisie = ipywidgets.HBox([self.champ, self.bouton])
        self.exemples = [self._proposer(exemple) for exemple in exemples]
        propositions = ipywidgets.Box(self.exemples, layout={"flex_flow": "row wrap"})
        super().__init__([ipywidgets.Box([self.fil], layout=defilement), propositions, saisie])
        self._tours: list[str] = []
        self._tache: asyncio.Future[None] | None = None
        self.bouton.on_click(self._soumettre)
        self.champ.on_msg(self._soumettre)

    def _proposer(self, message: str) -> ipywidgets.Button:
        taille = {"width": "auto", "max_width": "98%"}
        bouton = ipywidgets.Button(description=message, tooltip=message, layout=taille)
        bouton.on_click(lambda _: self._lancer(message))
        return bouton

    def _soumettre(self, *_: Any) -> None:
        if self._lancer(self.champ.value.strip()):
            self.champ.value = ""

    def _lancer(self, message: str) -> bool:
        """Faux si le message est vide, ou si un tour est en cours."""
        if not message or self.bouton.disabled:
            return False
        self.bouton.disabled = True
        self._tache = asyncio.ensure_future(self.envoyer(message))
        return True

    async def envoyer(self, message: str) -> None:
        try:
            with annoncer_par(lambda avis: self._montrer(encart("Patience", avis).html)):
                vue = vue_trace(await self.conversation.essayer(message))
        except Exception as erreur:  # dans une tâche de fond, personne ne la verrait
            vue = encart("✗ Le message n'est pas parti", f"{erreur}", "echec")
            self.champ.value = message
        self._tours.append(vue.html)
        self._montrer()
        self.bouton.disabled = False

    def _montrer(self, avis: str = "") -> None:
        self.fil.value = Vue(f'<div class="fil">{"".join(self._tours)}{avis}</div>', "").page()

    def __repr__(self) -> str:
        return "Boîte de discussion : exécutez cette cellule dans JupyterLab pour l'utiliser."


def discuter(
    agent: Any, suggestion: str = "Votre message…", exemples: Sequence[str] | None = None
) -> Discussion:
    """Ouvre une boîte de discussion avec un agent, ou poursuit une `Conversation`.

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
