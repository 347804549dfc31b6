"""Un événement est relu à chaque tour : il ne doit rien garder qu'une base ou un modèle refuserait."""

import json
import re
from typing import Any

from google.adk.agents.invocation_context import InvocationContext
from google.adk.events import Event
from google.adk.plugins import BasePlugin
from pydantic import BaseModel

# Le caractère nul, que refuse PostgreSQL, et les moitiés d'emoji, que refuse UTF-8.
INTERDITS = re.compile(r"[\x00\ud800-\udfff]")


def nettoyer(valeur: Any) -> Any:
    """La même valeur, en JSON strict : ni caractère interdit, ni NaN, ni objet."""
    if isinstance(valeur, str):
        return INTERDITS.sub("\ufffd", valeur)
    if isinstance(valeur, BaseModel):
        return nettoyer(valeur.model_dump())
    if isinstance(valeur, dict):
        return {nettoyer(str(cle)): nettoyer(element) for cle, element in valeur.items()}
    if isinstance(valeur, list | tuple | set):
        return [nettoyer(element) for element in valeur]
    try:
        json.dumps(valeur, allow_nan=False)
    except (TypeError, ValueError):
        return nettoyer(str(valeur))
    return valeur


def nom_d_outil(nom: str | None) -> str:
    """Un nom inventé par le modèle, que son fournisseur acceptera de relire."""
    propre = re.sub(r"[^\w.:-]", "_", nom or "", flags=re.ASCII)[:128]
    return propre or "_"


class Nettoyage(BasePlugin):
    def __init__(self) -> None:
        super().__init__(name="nettoyage")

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
