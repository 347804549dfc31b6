"""Un faux modèle, pour essayer vos outils et la page sans clé. Il ne comprend pas le français."""

import json
from collections.abc import AsyncGenerator

from google.adk.models.base_llm import BaseLlm
from google.adk.models.llm_request import LlmRequest
from google.adk.models.llm_response import LlmResponse
from google.genai import types


class ModeleFaux(BaseLlm):
    """Au message `outil {"argument": "valeur"}`, il appelle cet outil, puis en recopie le résultat."""

    model: str = "faux"

    async def generate_content_async(
        self, llm_request: LlmRequest, stream: bool = False
    ) -> AsyncGenerator[LlmResponse, None]:
        yield LlmResponse(
            model_version=self.model,
            content=types.ModelContent(_repondre(llm_request)),
            usage_metadata=types.GenerateContentResponseUsageMetadata(
                prompt_token_count=0, candidates_token_count=0
            ),
        )


def _repondre(requete: LlmRequest) -> types.Part:
    parties = (requete.contents[-1].parts if requete.contents else None) or []
    resultats = [p.function_response.response for p in parties if p.function_response]
    if resultats:
        texte = ", ".join(json.dumps(r, ensure_ascii=False, default=str) for r in resultats)
        return types.Part(text=f"Faux modèle : l'outil a répondu {texte}")

    outils = _outils(requete)
    nom, _, suite = " ".join(p.text or "" for p in parties).strip().partition(" ")
    try:
        arguments = json.loads(suite or "{}")
    except ValueError:
        arguments = None
    if nom in outils and isinstance(arguments, dict) and arguments.keys() <= set(outils[nom]):
        return types.Part.from_function_call(name=nom, args=arguments)

    exemples = [
        f"{outil} {json.dumps(dict.fromkeys(parametres, '…'), ensure_ascii=False)}"
        for outil, parametres in outils.items()
    ]
    aide = (
        "Faux modèle : je ne comprends pas ce message. Pour un vrai modèle, réglez MODEL dans .env. "
        "Je sais seulement appeler un outil, si vous écrivez son nom puis ses arguments en JSON :"
    )
    return types.Part(text="\n\n".join([aide, *(exemples or ["(cet agent n'a aucun outil)"])]))


def _outils(requete: LlmRequest) -> dict[str, list[str]]:
    """Les outils que l'agent déclare, et les noms de leurs paramètres."""
    outils = {}
    for groupe in requete.config.tools or []:
        for outil in getattr(groupe, "function_declarations", None) or []:
            schema = outil.parameters_json_schema or dict(outil.parameters or {})
            outils[outil.name] = list(schema.get("properties") or {})
    outils.pop("repondre_sans_outil", None)  # `guide.py` l'ajoute pour les vrais modèles
    return outils
