"""Devenu `atelier.socle.fichier_env`."""

from atelier.socle.fichier_env import analyser, lire_valeur, mal_nomme
