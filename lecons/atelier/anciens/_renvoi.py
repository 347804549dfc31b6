"""Renvoyer un ancien paquet du moteur, et tous ses modules, à un paquet du cours."""

import sys
from importlib.machinery import ModuleSpec
from importlib.util import find_spec
from types import ModuleType

from atelier.cours import cours_courant
from atelier.cours.dossier import REPRIS


class _Renvoi:
    """Trouve et charge, pour `import` : l'ancien nom désigne le module même, et non une copie."""

    def __init__(self, ancien: str, nouveau: str) -> None:
        self._ancien, self._nouveau = ancien, nouveau

    def find_spec(self, nom: str, *_: object) -> ModuleSpec | None:
        parent, _point, module = nom.rpartition(".")
        if parent != self._ancien or not find_spec(f"{self._paquet().__name__}.{module}"):
            return None
        return ModuleSpec(nom, self)  # type: ignore[arg-type]

    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, module: ModuleType) -> None:
        paquet = self._paquet().__name__.partition(".")[2]
        feuille = module.__name__.rpartition(".")[2]
        sys.modules[module.__name__] = cours_courant().importer(f"{paquet}.{feuille}")

    def _paquet(self) -> ModuleType:
        cours = cours_courant()
        repris = (cours.code / REPRIS / self._nouveau).is_dir()
        return cours.importer(f"{REPRIS}.{self._nouveau}" if repris else self._nouveau)


def renvoyer(ancien: str, nouveau: str) -> list[str]:
    """Renvoie le `__path__` de l'ancien paquet : vide, car il n'a plus de fichiers à lui."""
    sys.meta_path.append(_Renvoi(ancien, nouveau))
    return []
