"""Le plafond d'appels à un vrai modèle : il arrête une boucle qui s'emballe."""

import math
import time

from atelier.service.contexte import BASE_DU_SERVICE
from atelier.socle.erreurs import ErreurAtelier
from atelier.socle.reglages import reglage

REGLAGE = "ATELIER_MAX_APPELS"
PAR_DEFAUT = 200

# Un compte par processus, donc par notebook, quel que soit le nombre d'agents et de Runner.
_dates: list[float] = []
# Un appel compte une heure, car `adk web` doit durer. Dans un notebook, il compte jusqu'à `demarrer`.
_periode: float = 3600


def maximum() -> int:
    return lire_limite(REGLAGE, PAR_DEFAUT)


def lire_limite(nom: str, defaut: int) -> int:
    valeur = reglage(nom, str(defaut))
    if not (valeur.isdecimal() and len(valeur) < 10 and int(valeur) > 0):
        raise ErreurAtelier(f"{nom} doit être un entier positif, par exemple {defaut}.")
    return int(valeur)


def compter() -> None:
    """Compte l'appel qui va partir, ou le refuse. Le service web a son budget, par personne."""
    if BASE_DU_SERVICE.get():
        return
    maintenant = time.monotonic()
    _dates[:] = [date for date in _dates if date > maintenant - _periode]
    if len(_dates) < (limite := maximum()):
        _dates.append(maintenant)
        return
    if _periode == math.inf:
        suite = "réexécutez la cellule « demarrer »"
    else:
        suite = f"attendez {math.ceil((_dates[0] + _periode - maintenant) / 60)} min"
    raise ErreurAtelier(
        f"Le plafond de {limite} appels au modèle est atteint : vérifiez qu'aucun agent ne "
        f"tourne en rond, puis {suite}, ou augmentez {REGLAGE} dans .env."
    )


def remettre_a_zero() -> None:
    """Ouvre le compte d'un notebook."""
    global _periode
    _dates.clear()
    _periode = math.inf
