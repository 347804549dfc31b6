"""Attendre la fin d'un quota ou d'une surcharge, et le dire."""

import asyncio
import math
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from atelier.modeles import echecs

ESSAIS = 4
DELAI_MAXIMAL = 90  # secondes ; au-delà, mieux vaut rendre la main

_annonce: ContextVar[Callable[[str], None]] = ContextVar(
    "annonce", default=lambda avis: print(avis, flush=True)
)


@contextmanager
def annoncer_par(afficher: Callable[[str], None]) -> Iterator[None]:
    """Dans ce bloc, une attente s'annonce par `afficher` plutôt que sous la cellule."""
    jeton = _annonce.set(afficher)
    try:
        yield
    finally:
        _annonce.reset(jeton)


async def patienter(erreur: BaseException, essai: int) -> bool:
    """Attend et renvoie vrai si un nouvel essai a ses chances ; `essai` est celui qui a échoué."""
    code = echecs.statut(erreur)
    if (
        essai >= ESSAIS
        or code not in (429, 500, 502, 503, 504, 529)
        or echecs.quota_durable(erreur)
    ):
        return False
    delai = echecs.delai_demande(erreur)
    if delai is None:
        delai = 2**essai * (5 if code == 429 else 1)
    if delai > DELAI_MAXIMAL:
        return False
    cause = "Quota atteint" if code == 429 else "Service indisponible"
    _annonce.get()(
        f"{cause} (erreur {code}) : essai {essai + 1} sur {ESSAIS} dans {math.ceil(delai)} s."
    )
    await asyncio.sleep(delai)
    return True
