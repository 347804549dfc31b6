"""Un cours, chargé d'un dossier. Le moteur ne connaît de lui que ce que cet objet en dit."""

from atelier.cours.catalogue import Exercice, Lecon, QuestionOuverte
from atelier.cours.courant import cours_courant, donnees
from atelier.cours.dossier import Cours

__all__ = ["Cours", "Exercice", "Lecon", "QuestionOuverte", "cours_courant", "donnees"]
