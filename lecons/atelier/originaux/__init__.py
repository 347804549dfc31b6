"""Retrouver un fichier du cours tel qu'il a été publié, quoi qu'on y ait écrit depuis."""
