"""Dire une chose qui n'empêche pas le tour."""

from functools import cache


@cache
def avertir(avis: str) -> None:
    """Le dit une seule fois par notebook."""
    print(avis, flush=True)
