"""Le cours et la leçon de ce processus.

Une cellule appelle `valider("…")` ou `ModeleFaux()` sans dire de quel cours elle vient : ces points
d'entrée le demandent ici, puis le passent au reste du moteur.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path

from atelier.cours.catalogue import Lecon
from atelier.cours.dossier import Cours
from atelier.socle.emplacements import racine

_charger = cache(Cours)
_lecon: tuple[Cours, Lecon] | None = None


def cours_courant() -> Cours:
    """Celui de la leçon ouverte ; sinon, celui du dossier du cours."""
    return _lecon[0] if _lecon else _charger(racine())


def lecon_courante() -> Lecon | None:
    return _lecon[1] if _lecon else None


def ouvrir_la_lecon(cours: Cours, lecon: Lecon) -> None:
    global _lecon
    _lecon = cours, lecon


@contextmanager
def dans_la_lecon(cours: Cours, lecon: Lecon | None) -> Iterator[None]:
    """Ouvre la leçon, s'il y en a une, le temps d'un bloc."""
    global _lecon
    avant = _lecon
    if lecon:
        ouvrir_la_lecon(cours, lecon)
    try:
        yield
    finally:
        _lecon = avant


def donnees(*chemin: str) -> Path:
    """Un fichier ou un dossier de `donnees/`."""
    return cours_courant().donnees(*chemin)
