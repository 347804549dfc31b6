"""Une conversation qui dure : quand la résumer, et comment demander ce résumé."""

from google.adk.apps.app import EventsCompactionConfig
from google.adk.apps.llm_event_summarizer import LlmEventSummarizer
from google.adk.models import BaseLlm

GABARIT = """Résume cette conversation en un court paragraphe, en français.

<conversation>
{conversation_history}
</conversation>

Résumé en français :"""


def creer_la_compaction(modele: BaseLlm, seuil: int = 4000) -> EventsCompactionConfig:
    """Dès qu'une requête atteint `seuil` jetons, résume tout, sauf les 4 derniers événements."""
    return EventsCompactionConfig(
        token_threshold=seuil,
        event_retention_size=4,
        summarizer=LlmEventSummarizer(modele, prompt_template=GABARIT),
    )
