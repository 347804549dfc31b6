"""Devenu `cours.projet`."""

from atelier.anciens._renvoi import renvoyer

__path__ = renvoyer("atelier.projet", "projet")
