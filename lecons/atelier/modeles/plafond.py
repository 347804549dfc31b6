"""Le plafond d'appels à un vrai modèle : il arrête une boucle qui s'emballe."""

import itertools

from atelier.socle.erreurs import ErreurAtelier
from atelier.socle.reglages import reglage

REGLAGE = "ATELIER_MAX_APPELS"
PAR_DEFAUT = 200

# Un compte par processus, donc par notebook, quel que soit le nombre d'agents et de Runner.
_appels = itertools.count(1)


def maximum() -> int:
    return lire_limite(REGLAGE, PAR_DEFAUT)


def lire_limite(nom: str, defaut: int) -> int:
    valeur = reglage(nom, str(defaut))
    if not (valeur.isdecimal() and len(valeur) < 10 and int(valeur) > 0):
        raise ErreurAtelier(f"{nom} doit être un entier positif, par exemple {defaut}.")
    return int(valeur)


def compter() -> None:
    """Compte l'appel qui va partir, ou le refuse."""
    if next(_appels) > (limite := maximum()):
        raise ErreurAtelier(
            f"Le plafond de {limite} appels au modèle est atteint : vérifiez qu'aucun agent ne "
            "tourne en rond, puis réexécutez la cellule « demarrer » (ou relancez le serveur), "
            f"ou augmentez {REGLAGE} dans .env."
        )


def remettre_a_zero() -> None:
    global _appels
    _appels = itertools.count(1)
