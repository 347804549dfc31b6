"""Un appel à un serveur compatible OpenAI : la classe `OpenAILlm` d'ADK, et ce qui lui manque."""

import json
import ssl
from collections import defaultdict
from collections.abc import AsyncGenerator, AsyncIterator
from contextlib import aclosing
from functools import cache
from typing import Any, cast

import httpx2
from google.adk.integrations.openai import OpenAILlm
from google.adk.models.llm_request import LlmRequest
from google.adk.models.llm_response import LlmResponse
from google.genai import types
from openai import AsyncOpenAI, AsyncStream, DefaultAsyncHttpxClient
from openai.types.chat import ChatCompletion, ChatCompletionChunk
from pydantic import TypeAdapter

from atelier.modeles.acces import Acces
from atelier.modeles.avertissement import avertir
from atelier.modeles.complements import completer
from atelier.modeles.demande import parties_de
from atelier.modeles.faux import estimer_jetons
from atelier.modeles.reflexion import debut_certain, sans_reflexion
from atelier.socle.cles import masquer
from atelier.socle.erreurs import ErreurAtelier

Message = dict[str, Any]
_REGLAGES_OUBLIES = ("seed", "presence_penalty", "frequency_penalty")
_CONTEXTE_D_OLLAMA = 4096  # jetons, par défaut, sous 24 Gio de mémoire graphique


async def appeler(
    acces: Acces, nom: str, requete: LlmRequest, flux: bool, delai: float
) -> AsyncGenerator[LlmResponse, None]:
    # Un client par appel : il appartient à sa boucle d'événements, et le cours en a plusieurs.
    async with AsyncOpenAI(
        base_url=acces.url,
        api_key=acces.cle or "sans-cle",
        max_retries=0,
        timeout=delai,
        http_client=DefaultAsyncHttpxClient(verify=_contexte_ssl()),
    ) as client:
        intermediaire = _Intermediaire(client, requete.config)
        client.chat.completions.create = intermediaire.envoyer  # type: ignore[method-assign, assignment]
        modele = OpenAILlm(model=nom, client=client)
        preparee = _preparer(requete)
        modele._maybe_append_user_content(preparee)  # comme `Gemini` : le modèle a la parole
        async with aclosing(modele.generate_content_async(preparee, flux)) as reponses:
            async for reponse in reponses:
                if intermediaire.retoucher(reponse):
                    yield reponse


@cache
def _contexte_ssl() -> ssl.SSLContext:
    """Lire les certificats est presque tout le coût d'un client : on ne le fait qu'une fois."""
    return httpx2.create_ssl_context()


def _preparer(requete: LlmRequest) -> LlmRequest:
    """Une copie, sans les réflexions passées, et dont `OpenAILlm` comprend le schéma de sortie."""
    schema = requete.config.response_json_schema or requete.config.response_schema
    if isinstance(schema, types.Schema):
        schema = schema.json_schema.model_dump(mode="json", by_alias=True, exclude_none=True)
    elif schema and not isinstance(schema, dict):
        schema = TypeAdapter(cast(Any, schema)).json_schema()
    contenus = [
        contenu.model_copy(update={"parts": [p for p in contenu.parts or [] if not p.thought]})
        for contenu in requete.contents
    ]
    config = requete.config.model_copy(update={"response_schema": schema})
    return requete.model_copy(update={"contents": contenus, "config": config})


class _Intermediaire:
    """Se place entre `OpenAILlm` et le client, le temps d'un appel."""

    def __init__(self, client: AsyncOpenAI, config: types.GenerateContentConfig) -> None:
        self.client, self.config = client, config
        self.arguments: dict[int, str] = defaultdict(str)  # de chaque appel d'outil, en JSON
        self.recu = self.montre = ""
        self.jetons_estimes = 0

    async def envoyer(self, **corps: Any) -> ChatCompletion | AsyncIterator[ChatCompletionChunk]:
        corps |= {nom: getattr(self.config, nom) for nom in _REGLAGES_OUBLIES}
        corps["messages"] = _alterner([_avec_accents(message) for message in corps["messages"]])
        completer(corps, self.config)
        self.jetons_estimes = estimer_jetons(str([corps["messages"], corps["tools"]]))
        reponse = await self.client.post(
            "/chat/completions",
            body={nom: valeur for nom, valeur in corps.items() if valeur is not None},
            cast_to=ChatCompletion,
            stream=bool(corps.get("stream")),
            stream_cls=AsyncStream[ChatCompletionChunk],
        )
        if isinstance(reponse, AsyncStream):
            return self._lire_le_flux(reponse)
        if not isinstance(reponse, ChatCompletion):
            raise ErreurAtelier(
                "Le serveur répond, mais pas comme un serveur compatible OpenAI : vérifiez le port "
                "et le chemin d'OPENAI_BASE_URL, qui finit d'ordinaire par /v1."
            )
        for choix in reponse.choices or []:
            self._lire(choix.message)
        self._surveiller_le_contexte(reponse)
        return reponse

    async def _lire_le_flux(
        self, flux: AsyncStream[ChatCompletionChunk]
    ) -> AsyncIterator[ChatCompletionChunk]:
        async for morceau in flux:
            for choix in morceau.choices or []:
                self._lire(choix.delta)
            self._surveiller_le_contexte(morceau)
            yield morceau

    def _surveiller_le_contexte(self, reponse: ChatCompletion | ChatCompletionChunk) -> None:
        """Ollama coupe une requête trop longue sans le dire, et ne compte que ce qu'il a gardé."""
        ollama = reponse.system_fingerprint == "fp_ollama" or self.client.base_url.port == 11434
        if not (ollama and reponse.usage):
            return
        comptes = reponse.usage.total_tokens or 0
        if comptes <= _CONTEXTE_D_OLLAMA < max(comptes, self.jetons_estimes) * 1.25:
            avertir(
                f"La conversation approche ou dépasse {_CONTEXTE_D_OLLAMA} jetons, le contexte par "
                "défaut d'Ollama, qui en oublie alors le début sans le dire. Si ce n'est pas déjà "
                "fait, relancez-le par « OLLAMA_CONTEXT_LENGTH=16384 ollama serve »."
            )

    def _lire(self, message: Any) -> None:
        if isinstance(message.content, list):  # Mistral : des blocs « thinking » et « text »
            textes = [bloc["text"] for bloc in message.content if bloc.get("type") == "text"]
            message.content = "".join(textes)
        for rang, appel in enumerate(message.tool_calls or []):
            if appel.id and masquer(appel.id) != appel.id:
                appel.id = f"call_{appel.id}"  # ceux de llama.cpp ont la forme d'une clé de Mistral
            if appel.function and isinstance(appel.function.arguments, dict):
                appel.function.arguments = json.dumps(appel.function.arguments)
            if appel.function and appel.function.arguments:
                self.arguments[getattr(appel, "index", rang)] += appel.function.arguments

    def retoucher(self, reponse: LlmResponse) -> bool:
        """Ôte la réflexion ; renvoie faux pour un morceau de flux dont il ne reste rien."""
        parties = parties_de(reponse.content)
        if parties and (texte := parties[0].text):
            entiere = sans_reflexion(texte).lstrip("\n")
            parties[0].text = self._suite(texte) if reponse.partial else entiere
            if not parties[0].text:
                del parties[0]
        if not reponse.partial and not all(map(_est_un_objet, self.arguments.values())):
            # ADK appellerait l'outil sans aucun argument.
            reponse.content = None
            coupee = reponse.finish_reason == types.FinishReason.MAX_TOKENS
            reponse.error_code = "MAX_TOKENS" if coupee else "MALFORMED_FUNCTION_CALL"
        return bool(parties) or not reponse.partial

    def _suite(self, morceau: str) -> str:
        self.recu += morceau
        avant, self.montre = self.montre, debut_certain(self.recu)
        return self.montre.removeprefix(avant)


def _est_un_objet(texte: str) -> bool:
    try:
        return isinstance(json.loads(texte), dict | None)
    except ValueError:
        return False


def _avec_accents(message: Message) -> Message:
    """ADK écrit « soci\\u00e9t\\u00e9 », et un petit modèle le recopie tel quel."""

    def reecrire(texte: str) -> str:
        lisible = json.dumps(json.loads(texte), ensure_ascii=False)
        return lisible.encode(errors="backslashreplace").decode()  # un demi-caractère reste échappé

    if message["role"] == "tool" and message["content"]:
        message["content"] = reecrire(message["content"])
    for appel in message.get("tool_calls", []):
        appel["function"]["arguments"] = reecrire(appel["function"]["arguments"])
    return message


def _alterner(messages: list[Message]) -> list[Message]:
    """Pour les gabarits de Mistral et de Gemma, l'utilisateur commence, puis les rôles alternent."""
    suite: list[Message] = []
    for message in messages:
        roles = (suite[-1]["role"] if suite else "", message["role"])
        if roles in (("user", "user"), ("assistant", "assistant")):
            avant = suite.pop()
            contenu = _joindre(avant.get("content"), message.get("content"))
            appels = avant.get("tool_calls", []) + message.get("tool_calls", [])
            message = message | {"content": contenu} | ({"tool_calls": appels} if appels else {})
        elif roles == ("tool", "user"):
            suite.append({"role": "assistant", "content": "Bien reçu."})
        elif roles in (("", "assistant"), ("system", "assistant")):  # un résumé, par exemple
            suite.append({"role": "user", "content": "Reprenons notre conversation."})
        suite.append(message)
    return suite


def _joindre(*contenus: str | list[Message] | None) -> str | list[Message]:
    blocs: list[Message] = []
    for contenu in filter(None, contenus):
        blocs += [{"type": "text", "text": contenu}] if isinstance(contenu, str) else contenu
    if all(bloc["type"] == "text" for bloc in blocs):
        return "\n\n".join(bloc["text"] for bloc in blocs)
    return blocs
