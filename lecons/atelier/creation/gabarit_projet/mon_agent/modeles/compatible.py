"""Un serveur compatible OpenAI : la classe `OpenAILlm` d'ADK, et ce qui lui manque."""

import json
from collections.abc import AsyncGenerator
from typing import Any
from urllib.parse import urlsplit

import openai
from google.adk.integrations.openai import OpenAILlm
from google.adk.models.base_llm import BaseLlm
from google.adk.models.llm_request import LlmRequest
from google.adk.models.llm_response import LlmResponse
from google.genai import types
from pydantic import SecretStr

from .complements import completer


class ModeleCompatible(BaseLlm):
    adresse: str
    cle: SecretStr

    async def generate_content_async(
        self, llm_request: LlmRequest, stream: bool = False
    ) -> AsyncGenerator[LlmResponse, None]:
        requete = llm_request.model_copy(update={"contents": _alterner(llm_request.contents)})
        try:
            async with self._client(requete.config) as client:
                modele = OpenAILlm(model=self.model, client=client)
                async for reponse in modele.generate_content_async(requete, stream):
                    yield reponse
        except openai.APIConnectionError as erreur:
            raise ConnectionError(
                "Le serveur du modèle ne répond pas : vérifiez qu'il tourne, et OPENAI_BASE_URL."
            ) from erreur
        except openai.AuthenticationError:
            # Sans sa cause, où le serveur peut citer la clé.
            raise PermissionError("Le serveur du modèle refuse OPENAI_API_KEY.") from None

    def _client(self, config: types.GenerateContentConfig) -> openai.AsyncOpenAI:
        # Un proxy d'entreprise ne saurait pas joindre un port de cette machine.
        distant = urlsplit(self.adresse).hostname not in ("localhost", "127.0.0.1", "::1")
        client = openai.AsyncOpenAI(
            base_url=self.adresse,
            api_key=self.cle.get_secret_value(),
            http_client=openai.DefaultAsyncHttpxClient(trust_env=distant),
        )
        envoyer = client.chat.completions.create

        async def envoyer_en_entier(**corps: Any) -> Any:
            for message in corps["messages"]:
                if message["role"] == "tool" and message["content"]:
                    message["content"] = _avec_accents(message["content"])
                for appel in message.get("tool_calls", []):
                    appel["function"]["arguments"] = _avec_accents(appel["function"]["arguments"])
            connus = set(corps)
            completer(corps, config)
            corps = {nom: valeur for nom, valeur in corps.items() if valeur is not None}
            ajouts = {nom: corps.pop(nom) for nom in corps.keys() - connus}
            return await envoyer(**corps, extra_body=ajouts)

        client.chat.completions.create = envoyer_en_entier  # type: ignore[method-assign]
        return client


def _alterner(contenus: list[types.Content]) -> list[types.Content]:
    """Un serveur strict veut que l'utilisateur commence, et que les rôles alternent ensuite.

    Or un résumé ouvre la requête sur un tour du modèle, et un `LoopAgent` peut la finir ainsi.
    """
    suite: list[types.Content] = []
    for contenu in contenus:
        avant, role = _role(suite[-1]) if suite else None, _role(contenu)
        parties = contenu.parts or []
        if avant == role:
            parties = [*(suite.pop().parts or []), *parties]
        elif (avant, role) == (None, "model"):
            suite.append(types.UserContent("Reprenons notre conversation."))
        elif (avant, role) == ("outil", "user"):
            suite.append(types.ModelContent("Bien reçu."))
        suite.append(types.Content(role=contenu.role, parts=parties))
    if not suite or _role(suite[-1]) == "model":
        suite.append(types.UserContent("Continue, en suivant ta consigne."))
    return suite


def _role(contenu: types.Content) -> str:
    """ADK range le résultat d'un outil sous le rôle `user` ; le serveur, lui, les distingue."""
    if any(partie.function_response for partie in contenu.parts or []):
        return "outil"
    return contenu.role or "user"


def _avec_accents(texte_json: str) -> str:
    """ADK écrit « quantit\\u00e9 », et un petit modèle le recopie tel quel."""
    return json.dumps(json.loads(texte_json), ensure_ascii=False)
