"""Ce que `atelier diagnostic` contrôle en plus, dans les données de ce cours."""

from .regles._banque import questions


def controler() -> str:
    return f"{len(questions())} questions"
