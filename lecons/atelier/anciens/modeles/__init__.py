"""Les anciens modules d'`atelier.modeles`."""
