"""Les options d'une notation : voir `atelier noter --help`."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Options:
    classe: Path | None = None
    bareme: Path | None = None
    lecons: Sequence[str] = ()
    graine: str | None = None
    delai: float = 5
    ouvriers: int = 0
    fork: bool = True
    elaguer: bool = True  # sauter les démonstrations déclarées
    refaire: bool = False
    partiel: bool = False
