"""Faire tourner un agent le temps d'un tour, et en garder la trace."""

from atelier.execution.conversation import Conversation
from atelier.execution.trace import Changement, Etape, Requete, TourEchoue, Trace

__all__ = ["Changement", "Conversation", "Etape", "Requete", "TourEchoue", "Trace"]
