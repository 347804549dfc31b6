"""Un plafond de jetons par session, pour tous les agents d'une application."""

from google.adk.agents.callback_context import CallbackContext
from google.adk.models import LlmRequest, LlmResponse
from google.adk.plugins import BasePlugin
from google.genai import types

SEANCE_FINIE = "Cette séance a épuisé son budget. Ouvrez-en une autre : votre niveau est gardé."


class PlafondJetons(BasePlugin):
    """Répond à la place du modèle dès que la session a consommé `maximum` jetons."""

    def __init__(self, maximum: int) -> None:
        super().__init__(name="plafond_jetons")
        self.maximum = maximum

    async def before_model_callback(
        self, *, callback_context: CallbackContext, llm_request: LlmRequest
    ) -> LlmResponse | None:
        usages = [evenement.usage_metadata for evenement in callback_context.session.events]
        if sum(usage.total_token_count or 0 for usage in usages if usage) >= self.maximum:
            return LlmResponse(content=types.ModelContent(SEANCE_FINIE))
        return None
