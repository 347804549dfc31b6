"""Régler le ramasse-miettes de Python, dans un processus qui va charger ADK."""

import atexit
import gc
from functools import cache


@cache
def espacer_les_collectes() -> None:
    """À n'appeler que dans un processus à nous : le noyau d'une leçon, ou la notation.

    ADK crée en se chargeant une foule d'objets qui ne meurent jamais. Réglé par défaut, le
    ramasse-miettes les reparcourt sans cesse, puis une dernière fois à l'arrêt du programme.
    """
    gc.set_threshold(50_000)
    atexit.register(gc.freeze)
