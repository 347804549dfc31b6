"""Le choix du modèle, d'après le réglage `MODEL`."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from atelier.modeles import plafond
from atelier.reglages import env_mal_nomme, reglage

if TYPE_CHECKING:
    from google.adk.models.base_llm import BaseLlm

SIMULATEUR = "gemini-simulateur"  # le nom de modèle de `gemini_local`
_faux_impose = False


def nom_du_modele() -> str:
    """La valeur de `MODEL`. Sans elle, « faux », même avec une clé : nul ne paie par mégarde."""
    nom = reglage("MODEL", "faux")
    return nom.lower() if est_faux(nom) else nom


def est_faux(nom: str) -> bool:
    return nom.lower().partition("-")[0] == "faux"


def choisir_modele() -> "BaseLlm":
    """Le modèle que désigne `MODEL`, à passer à `Agent(model=…)`."""
    from atelier.modeles.faux import ModeleFaux

    nom = nom_du_modele()
    if est_faux(nom):
        return ModeleFaux(model=nom)
    from atelier.modeles.acces import lire_acces
    from atelier.modeles.reels import modele_reel

    return modele_reel(lire_acces(nom))


def presenter(modele: "BaseLlm") -> tuple[str, str]:
    """Le titre et la phrase qui annoncent ce modèle en tête d'un notebook."""
    titre = f"Modèle : {modele.model}"
    if est_faux(modele.model):
        phrase = (
            "ADK est le vrai ; les réponses viennent d'un faux modèle, fait de règles écrites "
            "d'avance. Ni clé, ni réseau, ni facture."
        )
        return titre, f"{phrase}\n{env_mal_nomme()}".strip()
    phrase = "Un vrai modèle répond : ses phrases varient et ses appels peuvent être facturés."
    if modele.model == SIMULATEUR:
        phrase = "Ce n'est pas Gemini : un simulateur de son API répond, par un faux modèle."
    if acces := getattr(modele, "acces", None):
        titre += f", par {acces.description}"
    return titre, (
        f"{phrase} Ce notebook s'arrête après {plafond.maximum()} appels. "
        "Les validations utilisent toujours le faux modèle."
    )


def faux_impose() -> bool:
    """Vrai pendant une validation : aucun vrai modèle ne doit alors être appelé."""
    return _faux_impose


@contextmanager
def imposer_le_faux() -> Iterator[None]:
    """Impose le faux modèle à ce processus et à ceux qu'il lance."""
    global _faux_impose
    avant, nom = _faux_impose, os.environ.get("MODEL")
    _faux_impose, os.environ["MODEL"] = True, "faux"
    try:
        yield
    finally:
        _faux_impose = avant
        if nom is None:
            os.environ.pop("MODEL", None)
        else:
            os.environ["MODEL"] = nom
