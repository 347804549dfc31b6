"""Une conversation qui dure : quand la résumer, et ce que le résumé doit garder."""

from google.adk.apps.app import EventsCompactionConfig
from google.adk.apps.llm_event_summarizer import LlmEventSummarizer
from google.adk.models import BaseLlm

GABARIT = """Résume cette conversation en français, en quelques phrases.
Garde les numéros de commande, les montants et ce qui reste à faire.

{conversation_history}"""


def creer_la_compaction(modele: BaseLlm, seuil: int = 4000) -> EventsCompactionConfig:
    """Dès qu'une requête atteint `seuil` jetons, résume tout, sauf les 4 derniers événements."""
    return EventsCompactionConfig(
        token_threshold=seuil,
        event_retention_size=4,
        summarizer=LlmEventSummarizer(modele, prompt_template=GABARIT),
    )
