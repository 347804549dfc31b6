"""Ouvrir un dossier, et copier ses trois sources dans l'état."""

from collections.abc import Callable
from pathlib import Path

from google.adk.agents import Agent, BaseAgent
from google.adk.agents.callback_context import CallbackContext
from google.adk.models import BaseLlm
from google.adk.tools import ToolContext
from google.genai import types

from .dossiers import DOSSIERS, SOURCES, charger_dossier, identifier

CLES_DU_DOSSIER = [
    *(f"{prefixe}_{source}" for prefixe in ("donnees", "resume") for source in SOURCES),
    *("fournisseur", "score_risque", "note_risque", "version_note", "relecture", "decision"),
]


def ouvrir_dossier(
    callback_context: CallbackContext, repertoire: Path = DOSSIERS
) -> types.Content | None:
    """Efface l'évaluation précédente et reconnaît le fournisseur ; sinon, répond pourquoi."""
    etat, message = callback_context.state, callback_context.user_content
    etat.update({cle: None for cle in CLES_DU_DOSSIER if etat.get(cle) is not None})
    parties = (message.parts if message else None) or []
    try:
        nom = identifier(" ".join(partie.text or "" for partie in parties), repertoire)
        charger_dossier(nom, repertoire)
    except ValueError as erreur:
        return types.ModelContent(str(erreur))
    etat["fournisseur"] = nom
    etat["temp:repertoire"] = str(repertoire)  # pour les collecteurs, le temps de ce tour
    return None


def collecter(source: str, contexte: ToolContext) -> dict:
    """Copie une source du dossier dans l'état, et la renvoie."""
    nom = contexte.state["fournisseur"]
    repertoire = Path(contexte.state.get("temp:repertoire", DOSSIERS))
    contenu = charger_dossier(nom, repertoire).get(source)
    contexte.state[f"donnees_{source}"] = contenu
    if not isinstance(contenu, dict):
        return {"erreur": f"La source {source} manque dans {nom}.json."}
    return {source: contenu}


def consulter_registre(tool_context: ToolContext) -> dict:
    """Lit la fiche du fournisseur au registre du commerce."""
    return collecter("registre", tool_context)


def consulter_finances(tool_context: ToolContext) -> dict:
    """Lit les comptes du fournisseur."""
    return collecter("finances", tool_context)


def consulter_reputation(tool_context: ToolContext) -> dict:
    """Lit les sanctions, les litiges et les actualités du fournisseur."""
    return collecter("reputation", tool_context)


def creer_collecteur(source: str, outil: Callable, modele: BaseLlm) -> Agent:
    return Agent(
        name=f"collecteur_{source}",
        model=modele,
        instruction=f"Appelle {outil.__name__}, puis résume son résultat en une phrase.",
        tools=[outil],
        output_key=f"resume_{source}",
        include_contents="none",
    )


def creer_collecteurs(modele: BaseLlm) -> list[BaseAgent]:
    return [
        creer_collecteur("registre", consulter_registre, modele),
        creer_collecteur("finances", consulter_finances, modele),
        creer_collecteur("reputation", consulter_reputation, modele),
    ]


def completer_collecte(callback_context: CallbackContext) -> None:
    """Lit les sources qu'un collecteur a omises : se taire ne doit pas changer le score."""
    for source in SOURCES:
        if callback_context.state.get(f"donnees_{source}") is None:
            collecter(source, callback_context)
