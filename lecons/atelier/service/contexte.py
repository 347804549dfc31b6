"""Ce qu'un modèle peut savoir du tour qui l'appelle."""

from contextvars import ContextVar

# Vrai quand le service décompte déjà ces appels du budget d'une personne.
SOUS_BUDGET = ContextVar("sous_budget", default=False)
