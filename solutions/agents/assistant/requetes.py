"""Récrire une requête pour qu'elle ne pose au modèle qu'une question, et qu'elle soit courte."""

from typing import Any

from google.adk.models import LlmRequest
from google.genai import types

from atelier.encadrement import texte_de


def consigne_de_l_agent(llm_request: LlmRequest) -> str:
    """Sans ce qu'ADK et ses outils y ajoutent en anglais, à partir de cette phrase."""
    return str(llm_request.config.system_instruction).partition("You are an agent.")[0].strip()


def declarations(llm_request: LlmRequest) -> dict[str, types.FunctionDeclaration]:
    groupes = [groupe for groupe in llm_request.config.tools or [] if isinstance(groupe, types.Tool)]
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


def abreger(llm_request: LlmRequest, echanges: int, sans: str = "") -> None:
    """Garde ce tour, moins l'outil `sans`, et des derniers échanges le début de leur texte."""
    contenus = llm_request.contents
    debuts = [n for n, c in enumerate(contenus) if c.role == "user" and texte_de(c)] or [0]
    gardes: list[types.Content] = []
    for debut, fin in list(zip(debuts, debuts[1:], strict=False))[-echanges:]:
        reponse = texte_de(contenus[fin - 1]) if contenus[fin - 1].role == "model" else ""
        gardes.append(types.UserContent(texte_de(contenus[debut])[:600]))
        gardes.append(types.ModelContent(reponse[:160] or "…"))
    for contenu in contenus[debuts[-1] :]:
        outils = [p.function_call or p.function_response for p in contenu.parts or []]
        if {outil.name for outil in outils if outil} != {sans}:
            gardes.append(contenu)
    llm_request.contents = gardes


def remplacer(contenu: types.Content, texte: str) -> None:
    """Sur place : la réponse garde ainsi son décompte de jetons."""
    contenu.parts = [types.Part(text=texte)]
