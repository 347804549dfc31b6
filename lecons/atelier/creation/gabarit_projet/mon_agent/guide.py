"""Laissé libre, un petit modèle annonce un appel sans le faire, ou invente. On l'oblige à choisir.

Ces deux callbacks ne nomment aucun de vos outils : ils valent pour ceux que vous ajoutez.
"""

from google.adk.agents.callback_context import CallbackContext
from google.adk.models import LlmRequest, LlmResponse
from google.adk.tools import FunctionTool

from .encadrement import arreter_les_nombres_inventes, exiger_un_appel


def repondre_sans_outil(texte: str) -> str:
    """Répond à un salut, à un merci, ou à une demande qu'aucun autre outil ne traite."""
    return texte


def guider(callback_context: CallbackContext, llm_request: LlmRequest) -> None:
    """Devant un message, le modèle doit appeler un outil. Devant un résultat, il est libre."""
    if not llm_request.tools_dict:
        return
    llm_request.append_tools([FunctionTool(repondre_sans_outil)])
    if not any(partie.function_response for partie in llm_request.contents[-1].parts or []):
        exiger_un_appel(llm_request, *llm_request.tools_dict)


def relire(callback_context: CallbackContext, llm_response: LlmResponse) -> None:
    """Un appel à `repondre_sans_outil` devient du texte. Un nombre sans source est arrêté."""
    for partie in (llm_response.content.parts if llm_response.content else None) or []:
        if (appel := partie.function_call) and appel.name == repondre_sans_outil.__name__:
            partie.function_call, partie.text = None, str((appel.args or {}).get("texte", ""))
    arreter_les_nombres_inventes(callback_context, llm_response)
