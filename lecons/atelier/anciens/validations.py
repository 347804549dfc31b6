"""Devenu `cours.validations`."""

from atelier.anciens._renvoi import renvoyer

__path__ = renvoyer("atelier.validations", "validations")
