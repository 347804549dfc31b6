"""Le réglage `MODEL` choisit le modèle : voir `.env.example`."""

import os
from collections.abc import Mapping

from google.adk.models.base_llm import BaseLlm
from google.genai import types
from pydantic import SecretStr

from .. import ReglageRefuse
from .faux import ModeleFaux


def choisir_modele(reglages: Mapping[str, str] = os.environ) -> BaseLlm:
    """Sans `MODEL`, le faux modèle, même si une clé est présente : personne ne paie par accident."""
    nom = reglages.get("MODEL", "").strip()

    def exiger(reglage: str) -> str:
        if not (valeur := reglages.get(reglage, "").strip()):
            raise ReglageRefuse(f"MODEL={nom} demande aussi {reglage} : écrivez-le dans .env.")
        return valeur

    if nom in ("", "faux"):
        return ModeleFaux()
    if nom.endswith(("-", "/", "…")) or " " in nom:
        raise ReglageRefuse(
            f"MODEL={nom} : écrivez dans .env le nom entier du modèle, sans espace."
        )
    if nom.startswith("gemini-"):
        from google.adk.models.google_llm import Gemini

        return Gemini(
            model=nom,
            client_kwargs={"api_key": exiger("GOOGLE_API_KEY")},
            retry_options=types.HttpRetryOptions(attempts=3),
        )
    if nom.startswith("openai/"):
        from .compatible import ModeleCompatible

        if not exiger("OPENAI_BASE_URL").startswith(("http://", "https://")):
            raise ReglageRefuse("OPENAI_BASE_URL doit commencer par http:// ou https://.")
        return ModeleCompatible(
            model=nom.removeprefix("openai/"),
            adresse=exiger("OPENAI_BASE_URL"),
            cle=SecretStr(reglages.get("OPENAI_API_KEY", "").strip() or "sans-cle"),
        )
    raise ReglageRefuse(
        f"MODEL={nom} ne désigne aucun modèle de ce projet : écrivez faux, gemini-… ou openai/… "
        "dans son fichier .env. Un modèle local se joint par openai/… : voir .env.example."
    )
