"""Un événement est relu à chaque tour : il ne doit rien garder qu'une base ou un modèle refuserait."""

import math
import re
import secrets
from typing import Any

from google.adk.agents.callback_context import CallbackContext
from google.adk.agents.invocation_context import InvocationContext
from google.adk.events import Event
from google.adk.models import LlmRequest, LlmResponse
from google.adk.plugins import BasePlugin
from pydantic_core import to_jsonable_python

from .incidents import resultats_sans_suite

EXTRAIT = 2000  # en caractères
# Le caractère nul, que refuse PostgreSQL, et les moitiés d'emoji, que refuse UTF-8.
INTERDITS = re.compile(r"[\x00\ud800-\udfff]")


def nettoyer(valeur: Any) -> Any:
    """La même valeur, en JSON strict : ni caractère interdit, ni NaN, ni objet."""
    if isinstance(valeur, str):
        return INTERDITS.sub("\ufffd", valeur)
    if isinstance(valeur, dict):
        return {nettoyer(str(cle)): nettoyer(element) for cle, element in valeur.items()}
    if isinstance(valeur, list | tuple):
        return [nettoyer(element) for element in valeur]
    if isinstance(valeur, float):
        return valeur if math.isfinite(valeur) else str(valeur)
    if valeur is None or isinstance(valeur, int):
        return valeur
    return nettoyer(to_jsonable_python(valeur, bytes_mode="base64", fallback=str))


def nom_d_outil(nom: str | None) -> str:
    """Un nom inventé par le modèle, que son fournisseur acceptera de relire."""
    propre = re.sub(r"[^\w.:-]", "_", nom or "", flags=re.ASCII)[:128]
    return propre or "_"


class Nettoyage(BasePlugin):
    def __init__(self) -> None:
        super().__init__(name="nettoyage")

    async def before_model_callback(
        self, *, callback_context: CallbackContext, llm_request: LlmRequest
    ) -> None:
        """Un résultat trop long pour le modèle ferait échouer tous les tours suivants."""
        suspects = resultats_sans_suite(callback_context.session.events)
        for partie in (p for contenu in llm_request.contents for p in contenu.parts or []):
            retour = partie.function_response
            if retour and retour.response in suspects and len(str(retour.response)) > EXTRAIT:
                extrait = {"début du résultat": str(retour.response)[:EXTRAIT]}
                partie.function_response = retour.model_copy(update={"response": extrait})

    async def after_model_callback(
        self, *, callback_context: CallbackContext, llm_response: LlmResponse
    ) -> None:
        """Certains modèles renumérotent leurs appels à chaque réponse : ADK les confondrait."""
        if llm_response.partial or not (appels := llm_response.get_function_calls()):
            return
        pris = {a.id for e in callback_context.session.events for a in e.get_function_calls()}
        for appel in appels:
            if appel.id and appel.id in pris:
                appel.id = f"call_{secrets.token_hex(12)}"
            pris.add(appel.id)

    async def on_event_callback(
        self, *, invocation_context: InvocationContext, event: Event
    ) -> None:
        for partie in (event.content and event.content.parts) or []:
            partie.text = nettoyer(partie.text)
            if appel := partie.function_call:
                appel.args = nettoyer(appel.args)
                if not event.partial:
                    appel.name = nom_d_outil(appel.name)
            if retour := partie.function_response:
                retour.response = nettoyer(retour.response)
