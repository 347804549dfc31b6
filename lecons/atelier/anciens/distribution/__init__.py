"""Les anciens modules d'`atelier.distribution`."""
