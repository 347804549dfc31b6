"""Récrire une requête pour qu'elle ne pose au modèle qu'une question, et qu'elle soit courte."""

from typing import Any

from google.adk.models import LlmRequest
from google.genai import types

from atelier.encadrement import texte_de


def consigne_de_l_agent(llm_request: LlmRequest) -> str:
    """Sans ce qu'ADK et ses outils y ajoutent en anglais, à partir de cette phrase."""
    return str(llm_request.config.system_instruction).partition("You are an agent.")[0].strip()


def declarations(llm_request: LlmRequest) -> dict[str, types.FunctionDeclaration]:
    groupes = [
        groupe for groupe in llm_request.config.tools or [] if isinstance(groupe, types.Tool)
    ]
    return {d.name or "": d for groupe in groupes for d in groupe.function_declarations or []}


def objet(**proprietes: Any) -> dict[str, Any]:
    return {"type": "object", "properties": proprietes, "required": list(proprietes)}


def choix(*valeurs: str) -> dict[str, Any]:
    return {"type": "string", "enum": list(valeurs)}


def declarer(llm_request: LlmRequest, nom: str, description: str, schema: dict[str, Any]) -> None:
    """Ajoute cet outil à ceux que voit le modèle, ou remplace sa déclaration."""
    outil = types.FunctionDeclaration(
        name=nom, description=description, parameters_json_schema=schema
    )
    outils = declarations(llm_request) | {nom: outil}
    llm_request.config.tools = [types.Tool(function_declarations=list(outils.values()))]


def abreger(llm_request: LlmRequest, echanges: int) -> None:
    """Garde ce tour en entier, et des derniers échanges le début de leur texte."""
    contenus = llm_request.contents
    debuts = [n for n, c in enumerate(contenus) if c.role == "user" and texte_de(c)] or [0]
    gardes: list[types.Content] = []
    for debut, fin in list(zip(debuts, debuts[1:], strict=False))[-echanges:]:
        reponse = texte_de(contenus[fin - 1]) if contenus[fin - 1].role == "model" else ""
        gardes.append(types.UserContent(texte_de(contenus[debut])[:600]))
        gardes.append(types.ModelContent(reponse[:160] or "…"))
    llm_request.contents = gardes + contenus[debuts[-1] :]


def alleger(llm_request: LlmRequest, *cles: str) -> None:
    """Retire ces clés des résultats d'outils que lit le modèle. La session, elle, les garde."""
    llm_request.contents = [contenu.model_copy(deep=True) for contenu in llm_request.contents]
    for contenu in llm_request.contents:
        for partie in contenu.parts or []:
            if retour := partie.function_response:
                resultat = retour.response or {}
                retour.response = {c: v for c, v in resultat.items() if c not in cles and v != ""}


def remplacer(contenu: types.Content, texte: str) -> None:
    """Sur place : la réponse garde ainsi son décompte de jetons."""
    contenu.parts = [types.Part(text=texte)]
