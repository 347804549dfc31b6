"""Le panneau où l'on change de modèle. Rien ne s'installe ni ne s'écrit avant un clic.

La valeur d'un widget peut s'enregistrer avec le notebook. Le champ de la clé n'en est donc pas un :
`jupyter/extensions/atelier/panneau.js` le lit, et envoie la clé au noyau par un canal à part.
"""

import asyncio
from contextlib import suppress
from functools import cache
from typing import Any

import ipywidgets
from comm import get_comm_manager

from atelier.affichage.boite import Boite
from atelier.affichage.vue import Vue, encart, phrase
from atelier.modeles import changement
from atelier.modeles.local.a_part import Annulee, InstallationAPart
from atelier.modeles.local.plan import preparer
from atelier.modeles.nom import est_local
from atelier.modeles.recommandation import GEMINI
from atelier.socle.erreurs import ErreurAtelier

_INACTIF = ("Ce panneau n'est pas relié au noyau", "Exécutez de nouveau cette cellule.")
_CHAMP = (
    '<label>Votre clé <input type="password" class="atelier-cle" autocomplete="new-password" '
    'size="44" data-canal="{}"></label>'
)


class Panneau(Boite):
    """Les modèles au choix, ce que chacun demande, et un bouton."""

    def __init__(self) -> None:
        super().__init__(_INACTIF)
        self.add_class("atelier-panneau")
        self.titre, self.details, self.cle, self.etape, self.issue = (
            ipywidgets.HTML() for _ in range(5)
        )
        self.liste = ipywidgets.RadioButtons(layout={"width": "auto"})
        self.bouton = ipywidgets.Button(button_style="primary", layout={"width": "auto"})
        self.bouton.add_class("atelier-choisir")
        self.bouton_annuler = ipywidgets.Button(description="Annuler")
        self.barre = ipywidgets.IntProgress()
        self._progres = ipywidgets.HBox([self.barre, self.etape])
        boutons = ipywidgets.HBox([self.bouton, self.bouton_annuler])
        saisie = ipywidgets.VBox([self.liste, self.details, self.cle, boutons, self._progres])
        self.children = [self.titre, saisie.add_class("atelier-saisie"), self.issue]
        self._choix: dict[str, changement.Choix] = {}
        self._occupe = False
        self._tache: asyncio.Future[None] | None = None
        self._installation: InstallationAPart | None = None
        self._canal = f"atelier-cle-{self.model_id}"
        get_comm_manager().register_target(self._canal, self._rappel(self._recevoir_la_cle))
        self.liste.observe(self._rappel(lambda _: self._montrer()), "value")
        self.bouton.on_click(self._rappel(lambda _: self._lancer()))
        self.bouton_annuler.on_click(self._rappel(self._annuler))
        self.actualiser()

    def actualiser(self) -> None:
        """Relit les réglages et les modèles installés, sauf pendant une installation."""
        if self._occupe:
            return
        try:
            actuel = changement.en_service()
            titre = encart("Changer de modèle", f"Réglage actuel : `MODEL={actuel}`")
        except ErreurAtelier:
            actuel = ""
            titre = encart(
                "Changer de modèle", "Le réglage actuel ne désigne aucun modèle utilisable."
            )
        self.titre.value = self._page(titre.html)
        self._choix = {choix.valeur: choix for choix in changement.proposer()}
        coche = next(nom for nom in (self.liste.value, actuel, "faux") if nom in self._choix)
        self.liste.options = [(f"{c.valeur} · {c.titre}", c.valeur) for c in self._choix.values()]
        self.liste.value = coche
        self._montrer()

    def _montrer(self) -> None:
        choix = self._choix[self.liste.value]
        self.details.value = _corps(f'<div class="texte">{phrase(choix.details)}</div>')
        self.cle.value = _CHAMP.format(self._canal) if choix.valeur == GEMINI else ""
        self.bouton.description = (
            "Installer et choisir" if choix.a_installer else "Choisir ce modèle"
        )
        self.bouton.disabled = self.liste.disabled = self._occupe
        self.bouton_annuler.layout.display = None if self._installation else "none"
        self._progres.layout.display = None if self._occupe else "none"

    def _recevoir_la_cle(self, canal: Any, message: dict[str, Any]) -> None:
        self._lancer(message["content"]["data"]["cle"])

    def _lancer(self, cle: str = "") -> None:
        if not self._occupe:  # un double clic
            self._occupe = True
            self._tache = asyncio.ensure_future(self._choisir(self._choix[self.liste.value], cle))

    async def _choisir(self, choix: changement.Choix, cle: str) -> None:
        self.issue.value = ""
        self._avancer("Vérification", None)
        self._montrer()
        a_reparer = None
        try:
            if choix.a_installer:
                await self._installer(choix.valeur)
            elif est_local(choix.valeur):
                plan = await asyncio.to_thread(preparer, choix.valeur)
                if not plan.a_jour:
                    a_reparer = changement.pour_le_plan(plan)
                    raise ErreurAtelier(
                        "Ce modèle est à réinstaller : ses fichiers ont changé ou disparu. Lisez "
                        "ci-dessus ce que cela demande, puis cliquez sur « Installer et choisir »."
                    )
            issue = encart("✓ Modèle choisi", changement.adopter(choix.valeur, cle), "reussite")
        except Annulee:
            issue = encart(
                "Installation annulée",
                "Le modèle n'a pas changé. Ce qui est téléchargé est gardé : « Installer et "
                "choisir » reprend à cet endroit.",
            )
        except Exception as erreur:  # dans une tâche de fond, personne ne la verrait
            issue = encart("✗ Le modèle n'a pas changé", str(erreur), "echec")
        self._occupe, self._installation = False, None
        self.issue.value = _corps(issue.html)
        with suppress(ErreurAtelier):  # un `.env` illisible : l'issue vient de le dire
            self.actualiser()
        if a_reparer:
            self._choix[choix.valeur] = a_reparer
        self._montrer()

    async def _installer(self, valeur: str) -> None:
        self._installation = InstallationAPart(valeur)
        self._montrer()
        await asyncio.to_thread(self._installation.suivre, self._rappel(self._avancer))

    def _avancer(self, etape: str, pourcent: int | None) -> None:
        self.barre.value = pourcent or 0
        self.etape.value = _corps(
            phrase(f"{etape}…" if pourcent is None else f"{etape} : {pourcent} %")
        )

    def _annuler(self, _: Any) -> None:
        if self._installation:
            self._installation.annuler()

    def __repr__(self) -> str:
        return "Changer de modèle : exécutez cette cellule dans JupyterLab pour ouvrir le panneau."


def _corps(html: str) -> str:
    return Vue(html, "").corps()


@cache
def _panneau_du_noyau() -> Panneau:
    """Un seul : réexécutée pendant une installation, la cellule retrouve sa barre."""
    return Panneau()


def changer_de_modele() -> Panneau:
    """Ouvre le panneau qui installe un modèle, et l'écrit dans le `.env` du cours."""
    panneau = _panneau_du_noyau()
    panneau.actualiser()
    return panneau
