"""De quoi encadrer un modèle depuis ses callbacks. La leçon qui s'en sert en reçoit une copie.

Ce fichier n'importe qu'ADK : il se copie tel quel dans un autre projet.
"""

import json
import re
from decimal import Decimal
from typing import Any

from google.adk.agents.callback_context import CallbackContext
from google.adk.models import LlmRequest, LlmResponse
from google.genai import types


def exiger_un_appel(llm_request: LlmRequest, *outils: str) -> None:
    """Le modèle devra appeler l'un de ces outils : il ne peut plus répondre par du texte."""
    regle = types.FunctionCallingConfig(
        mode=types.FunctionCallingConfigMode.ANY, allowed_function_names=list(outils)
    )
    llm_request.config.tool_config = types.ToolConfig(function_calling_config=regle)


def interdire_les_appels(llm_request: LlmRequest) -> None:
    """Le modèle devra répondre par du texte."""
    regle = types.FunctionCallingConfig(mode=types.FunctionCallingConfigMode.NONE)
    llm_request.config.tool_config = types.ToolConfig(function_calling_config=regle)


def resultats_du_tour(callback_context: CallbackContext) -> list[tuple[str, dict[str, Any]]]:
    """Les outils déjà appelés pendant ce tour, dans l'ordre, chacun avec son résultat."""
    return [
        (retour.name or "", retour.response or {})
        for evenement in callback_context.session.events
        if evenement.invocation_id == callback_context.invocation_id
        for retour in evenement.get_function_responses()
    ]


def texte_de(contenu: types.Content | None) -> str:
    parties = (contenu.parts if contenu else None) or []
    return "".join(partie.text or "" for partie in parties if not partie.thought)


def repondre(texte: str) -> LlmResponse:
    """Renvoyée par un callback, cette réponse tient lieu de celle du modèle."""
    return LlmResponse(content=types.ModelContent(texte))


def appeler(outil: str, /, **arguments: Any) -> LlmResponse:
    """Renvoyé par un callback, cet appel d'outil tient lieu de réponse du modèle."""
    appel = types.Part.from_function_call(name=outil, args=arguments)
    # Gemini signe ses appels, et n'en accepte un autre qu'avec ce laissez-passer.
    appel.thought_signature = b"skip_thought_signature_validator"
    return LlmResponse(content=types.ModelContent([appel]))


def en_tours_passes(exemples: list[tuple[str, Any]]) -> list[types.Content]:
    """Chaque exemple est un message et sa réponse : un texte, ou ce que renvoie `appeler`."""
    tours: list[types.Content] = []
    for message, reponse in exemples:
        contenu = types.ModelContent(reponse) if isinstance(reponse, str) else reponse.content
        tours += [types.UserContent(message), contenu]
        if appel := (contenu.parts or [])[0].function_call:
            appel.id = f"exemple{len(tours):02}"  # un appel doit être suivi de son résultat
            retour = types.FunctionResponse(id=appel.id, name=appel.name, response={})
            tours.append(types.UserContent([types.Part(function_response=retour)]))
    return tours


def declarer(outil: str, description: str, **parametres: Any) -> types.FunctionDeclaration:
    """Une déclaration courte. Un paramètre est `str`, `float`, ou la liste de ses valeurs."""
    schemas = {
        nom: {"type": "number" if genre is float else "string"}
        | ({"enum": genre} if isinstance(genre, list) else {})
        for nom, genre in parametres.items()
    }
    schema = {"type": "object", "properties": schemas, "required": list(schemas)}
    return types.FunctionDeclaration(
        name=outil, description=description, parameters_json_schema=schema
    )


def demande_en_cours(callback_context: CallbackContext, questions: list[str]) -> list[str]:
    """Le dernier message, après ceux que l'agent a fait préciser par l'une de ces questions."""
    messages: list[str] = []
    precision_demandee = False
    for evenement in callback_context.session.events:
        if not (texte := texte_de(evenement.content)):
            continue
        if evenement.author == "user":
            messages = [*messages[-3:], texte] if precision_demandee else [texte]
        precision_demandee = texte in questions
    return messages


def lire_les_nombres(texte: str) -> list[Decimal]:
    """« 1 250,50 » et « 1250.5 » sont le même nombre."""
    sans_milliers = re.sub(r"(?<=\d)[ \xa0\u202f](?=\d{3}(?!\d))", "", texte)
    return [Decimal(n.replace(",", ".")) for n in re.findall(r"\d+(?:[.,]\d+)?", sans_milliers)]


def nombres_sans_source(texte: str, callback_context: CallbackContext) -> list[Decimal]:
    """Les nombres du texte que ni l'utilisateur ni un outil n'ont donnés, même à l'arrondi près."""
    sources = []
    for evenement in callback_context.session.events:
        if evenement.author == "user":
            sources.append(texte_de(evenement.content))
        for retour in evenement.get_function_responses():
            sources.append(json.dumps(retour.response, ensure_ascii=False, default=str))
    connus = set(lire_les_nombres("\n".join(sources)))

    def est_connu(nombre: Decimal) -> bool:
        decimales = len(str(nombre).partition(".")[2])
        return any(abs(connu - nombre) * 10**decimales <= Decimal("0.5") for connu in connus)

    sans_numeros_de_liste = re.sub(r"(?m)^ *\d{1,2}[.)] ", "", texte)
    return [nombre for nombre in lire_les_nombres(sans_numeros_de_liste) if not est_connu(nombre)]


def arreter_les_nombres_inventes(
    callback_context: CallbackContext, llm_response: LlmResponse
) -> LlmResponse | None:
    """Un `after_model_callback`. Il modifie la réponse sur place, et garde ses appels d'outils."""
    parties = (llm_response.content.parts if llm_response.content else None) or []
    for partie in parties:
        if not partie.text or partie.thought:
            continue
        if llm_response.partial:
            # Un morceau de flux peut couper un nombre : ils attendent la réponse entière.
            partie.text = re.sub(r"\d", "·", partie.text)
        elif nombres_sans_source(partie.text, callback_context):
            partie.text = "Je retire ma réponse : elle donnait un nombre que je n'ai lu nulle part."
    return None


def arreter_les_nombres_hors_exemples(
    callback_context: CallbackContext, llm_response: LlmResponse
) -> LlmResponse | None:
    """Le même garde-fou, pour une réponse qui peut proposer un message entre guillemets."""
    affirme = re.sub(r"«.*?»", "", texte_de(llm_response.content))
    if llm_response.partial or nombres_sans_source(affirme, callback_context):
        return arreter_les_nombres_inventes(callback_context, llm_response)
    return None
