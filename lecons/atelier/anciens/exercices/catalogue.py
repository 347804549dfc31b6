"""Devenu `atelier.cours` : ces fonctions sont celles de `cours_courant()`."""

from typing import Any

from atelier.cours import Exercice, Lecon, cours_courant

DOSSIER = cours_courant().code / "catalogue"


def lecons() -> list[Lecon]:
    return cours_courant().lecons


def lecon(numero: str | int) -> Lecon:
    return cours_courant().lecon(numero)


def exercice(identifiant: str) -> Exercice:
    return cours_courant().exercice(identifiant)


def question(identifiant: str) -> dict[str, Any]:
    return cours_courant().question(identifiant)
