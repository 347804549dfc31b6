"""Enregistrer un vrai modèle, puis le rejouer : voir docs/enregistrements.md."""

from atelier.modeles.enregistrement.modele import ModeleEnregistre, RequeteNonEnregistree

__all__ = ["ModeleEnregistre", "RequeteNonEnregistree"]
