"""Accorder un mot, et deviner une faute de frappe."""

from collections.abc import Iterable
from difflib import get_close_matches


def accorder(nombre: float, mot: str) -> str:
    """Le mot, au pluriel à partir de deux."""
    return f"{mot}s" if nombre >= 2 else mot


def compter(nombre: int, mot: str) -> str:
    """« 1 leçon », « 2 leçons »."""
    return f"{nombre} {accorder(nombre, mot)}"


def suggerer(mot: str, connus: Iterable[str], sinon: str) -> str:
    """« Vouliez-vous dire… ? » si un mot connu ressemble à celui-ci."""
    proches = get_close_matches(str(mot), list(connus), n=1)
    return f"Vouliez-vous dire « {proches[0]} » ?" if proches else sinon
