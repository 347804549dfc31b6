"""Une ligne du diagnostic."""

from dataclasses import dataclass
from typing import Literal

REINSTALLER = "Refaites l'installation du cours, comme l'indique son README.md."


@dataclass(frozen=True)
class Constat:
    """Hors de l'état « ok », le texte donne la cause, puis le remède."""

    etat: Literal["ok", "attention", "erreur"]
    texte: str
