"""Le paquet du cours : il choisit le modèle, affiche et vérifie. Le reste est de l'ADK ordinaire."""

import atexit
import gc
from importlib import import_module
from typing import Any

# ADK crée en se chargeant une foule d'objets qui ne meurent jamais. Réglé par défaut, le
# ramasse-miettes les reparcourt sans cesse, puis une dernière fois à l'arrêt du programme.
gc.set_threshold(50_000)
atexit.register(gc.freeze)

# Chaque nom se charge à sa première utilisation : `import atelier` n'importe pas ADK.
_MODULES = {
    "Conversation": "execution",
    "ModeleFaux": "modeles.faux",
    "ModeleScripte": "modeles.script",
    "TourEchoue": "execution",
    "appel": "modeles.demande",
    "barres": "affichage.graphiques",
    "bilan": "cahier",
    "cascade": "affichage.cascade",
    "choisir_modele": "modeles",
    "courbe": "affichage.graphiques",
    "demarrer": "cahier",
    "discuter": "affichage.discussion",
    "donnees": "reglages",
    "dossier_personnel": "reglages",
    "lancer_pytest": "execution.essais",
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
    return getattr(import_module(f"{__name__}.{_MODULES[nom]}"), nom)


def __dir__() -> list[str]:
    return __all__
