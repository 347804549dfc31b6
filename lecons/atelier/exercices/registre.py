"""Le registre des validations : chaque module de `validations/` s'y inscrit en se chargeant."""

from collections.abc import Callable, Coroutine
from dataclasses import dataclass
from importlib import import_module
from typing import Any

from atelier.exercices import catalogue
from atelier.exercices.epreuve import Epreuve

Controle = Callable[[Epreuve], Coroutine[Any, Any, None]]


@dataclass(frozen=True)
class Validation:
    controle: Controle
    delai: float
    partiel: int


_VALIDATIONS: dict[str, Validation] = {}


def validation(
    identifiant: str, delai: float = 4, partiel: int = 0
) -> Callable[[Controle], Controle]:
    """Inscrit la validation d'un exercice.

    `delai` borne son temps de calcul, en secondes. Un exercice se note tout ou rien, sauf si
    `partiel` donne son nombre de cas : chacun vaut alors sa part des points.
    """

    def inscrire(controle: Controle) -> Controle:
        _VALIDATIONS[identifiant] = Validation(controle, delai, partiel)
        return controle

    return inscrire


def trouver(identifiant: str) -> Validation:
    import_module(f"atelier.validations.lecon_{catalogue.exercice(identifiant).lecon}")
    return _VALIDATIONS[identifiant]
