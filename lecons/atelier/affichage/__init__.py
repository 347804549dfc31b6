"""Montrer : traces, tableaux, encarts. Les graphiques et la discussion se chargent à la demande."""

from atelier.affichage.traces import installer
from atelier.affichage.vue import Vue, encart, tableau

__all__ = ["Vue", "encart", "installer", "tableau"]
