"""Une conversation qui dure : quand la résumer, et comment demander ce résumé."""

import re
from collections.abc import AsyncGenerator

from google.adk.apps.app import EventsCompactionConfig
from google.adk.apps.llm_event_summarizer import LlmEventSummarizer
from google.adk.models import BaseLlm, LlmRequest, LlmResponse
from google.genai import types

GABARIT = """Résume cette conversation en un court paragraphe, en français.

<conversation>
{conversation_history}
</conversation>

Résumé en français :"""


def est_un_resume(texte: str, requete: str) -> bool:
    """Il est plus court que la conversation, et en cite une commande ; à défaut, trois mots longs."""

    def communs(motif: str) -> set[str]:
        ecrits, lus, imposes = (
            set(re.findall(motif, t.lower())) for t in (texte, requete, GABARIT)
        )
        return ecrits & lus - imposes

    if re.search(r"\bc-\d+", requete.lower()):
        en_parle = bool(communs(r"\bc-\d+"))
    else:
        en_parle = len(communs(r"\w{6,}")) >= 3
    return en_parle and 40 <= len(texte) < len(requete)


class Relecteur(BaseLlm):
    """ADK met à la place de l'historique tout ce qu'on lui répond. Sans réponse, il le garde."""

    redacteur: BaseLlm

    async def generate_content_async(
        self, llm_request: LlmRequest, stream: bool = False
    ) -> AsyncGenerator[LlmResponse, None]:
        requete = "".join(p.text or "" for c in llm_request.contents for p in c.parts or [])
        async for reponse in self.redacteur.generate_content_async(llm_request):
            parties = (reponse.content and reponse.content.parts) or []
            texte = "".join(p.text or "" for p in parties if not p.thought).strip()
            entiere = reponse.finish_reason in (None, types.FinishReason.STOP)
            if entiere and not reponse.error_code and est_un_resume(texte, requete):
                partie = types.Part(text=texte.encode(errors="replace").decode())
                contenu = types.Content(role="model", parts=[partie])
                yield LlmResponse(content=contenu, usage_metadata=reponse.usage_metadata)


def creer_la_compaction(modele: BaseLlm, seuil: int = 4000) -> EventsCompactionConfig:
    """Dès qu'une requête atteint `seuil` jetons, résume tout, sauf les 4 derniers événements."""
    relecteur = Relecteur(model=modele.model, redacteur=modele)
    return EventsCompactionConfig(
        token_threshold=seuil,
        event_retention_size=4,
        summarizer=LlmEventSummarizer(relecteur, prompt_template=GABARIT),
    )
