"""Les anciens modules d'`atelier.exercices`."""
