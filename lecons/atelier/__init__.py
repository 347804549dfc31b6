"""Le moteur : il choisit le modèle, affiche et vérifie. Le reste est de l'ADK ordinaire."""

import gc
from importlib import import_module
from typing import Any

# Chaque nom se charge à sa première utilisation : `import atelier` n'importe pas ADK.
_MODULES = {
    "Conversation": "execution",
    "ErreurAtelier": "socle.erreurs",
    "ModeleEnregistre": "modeles.enregistrement",
    "ModeleFaux": "modeles.faux",
    "ModeleScripte": "modeles.script",
    "RequeteNonEnregistree": "modeles.enregistrement",
    "TourEchoue": "execution",
    "appel": "modeles.demande",
    "barres": "affichage.diagrammes",
    "bilan": "cahier",
    "cascade": "affichage.cascade",
    "changer_de_modele": "affichage.panneau",
    "choisir_modele": "modeles",
    "courbe": "affichage.diagrammes",
    "cours_courant": "cours",
    "decoder": "socle.fichiers",
    "demarrer": "cahier",
    "discuter": "affichage.discussion",
    "donnees": "cours",
    "dossier_jetable": "socle.ecriture",
    "dossier_personnel": "socle.personnel",
    "ecrire_un_fichier": "socle.ecriture",
    "lancer_pytest": "execution.essais",
    "modele_rejoue": "cahier",
    "nouveau_projet": "creation.projet",
    "actualiser_le_projet": "creation.projet",
    "progression": "cahier",
    "quiz": "exercices",
    "service_reel": "cahier",
    "servir": "execution.serveur",
    "tableau": "affichage",
    "valider": "exercices",
}
__all__ = sorted(_MODULES)


def __getattr__(nom: str) -> Any:
    if nom not in _MODULES:
        raise AttributeError(f"Le paquet atelier n'a rien qui s'appelle {nom!r}.")
    # ADK se charge ici, avant `demarrer` : le ramasse-miettes attend la fin de l'import.
    actif = gc.isenabled()
    gc.disable()
    try:
        return getattr(import_module(f"{__name__}.{_MODULES[nom]}"), nom)
    finally:
        if actif:
            gc.enable()


def __dir__() -> list[str]:
    return __all__
