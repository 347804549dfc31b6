"""Les vrais modèles."""

from google.adk.models.base_llm import BaseLlm
from google.adk.models.google_llm import Gemini
from google.genai import types

from atelier.reglages import ErreurAtelier, reglage


def modele_reel(nom: str) -> BaseLlm:
    cle = reglage("GOOGLE_API_KEY")
    if not cle:
        raise ErreurAtelier(f"MODEL={nom} demande une clé : ajoutez GOOGLE_API_KEY à .env.")
    relances = types.HttpRetryOptions(attempts=5, initial_delay=2)
    return Gemini(model=nom, retry_options=relances, client_kwargs={"api_key": cle})
