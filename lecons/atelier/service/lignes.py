"""Ce que la page voit d'un événement. L'état n'en fait pas partie, ni le résultat d'un outil ordinaire."""

import json
import re

from google.adk.events import Event
from google.genai import types

from . import incidents
from .approbations import CONFIRMATION
from .nettoyage import nettoyer

# Ce que SaveFilesAsArtifactsPlugin laisse dans le message, à la place d'un fichier.
PIECE_RANGEE = re.compile(r'\[Uploaded Artifact: "(.+)"\]')


def en_fil(evenements: list[Event], cartes: dict[str, dict]) -> list[dict]:
    """Toute une conversation. La carte d'une demande paraît là où elle naît, puis où on en décide."""
    lignes, decidees = [], set()
    for evenement in evenements:
        lignes += en_lignes(evenement)
        for question in evenement.get_function_calls():
            if question.id in cartes:
                lignes.append({"type": "demande", **cartes[question.id]})
        for retour in evenement.get_function_responses():
            # Après une panne, la même décision est transmise une seconde fois.
            if retour.id in cartes and retour.id not in decidees:
                decidees.add(retour.id)
                lignes.append({"type": "decision", **cartes[retour.id]})
    return lignes


def en_lignes(evenement: Event) -> list[dict]:
    if incident := (evenement.custom_metadata or {}).get(incidents.CLE):
        return [{"type": "erreur", "texte": incident}]
    parties = (evenement.content.parts or []) if evenement.content else []
    if evenement.author == "user":
        return [ligne for partie in parties if (ligne := ligne_de_la_personne(partie))]
    lignes = []
    texte = "".join(partie.text or "" for partie in parties if not partie.thought)
    signature = {"auteur": evenement.author, "modele": evenement.model_version}
    if evenement.partial:
        return [{"type": "morceau", "texte": texte, **signature}] if texte else []
    if not parties and est_la_sortie_finale(evenement):
        texte = en_texte(evenement.output)
    if texte.strip():
        lignes.append({"type": "reponse", "texte": texte, **signature})
    for appel in evenement.get_function_calls():
        if appel.name != CONFIRMATION:
            en_suspens = appel.id in (evenement.long_running_tool_ids or ())
            # Le nom seul : les arguments d'une demande d'accès OAuth contiennent un secret.
            lignes.append({"type": "attente" if en_suspens else "outil", "outil": appel.name})
    return lignes


def est_la_sortie_finale(evenement: Event) -> bool:
    """Celle d'un `Workflow` entier. Le chemin d'un de ses nœuds, lui, contient un « / »."""
    chemins = evenement.node_info.output_for or []
    return evenement.output is not None and any("/" not in chemin for chemin in chemins)


def en_texte(sortie: object) -> str:
    sortie = nettoyer(sortie)
    return sortie if isinstance(sortie, str) else json.dumps(sortie, ensure_ascii=False, indent=2)


def ligne_de_la_personne(partie: types.Part) -> dict | None:
    if partie.inline_data:
        return {"type": "piece", "nom": partie.inline_data.display_name}
    if not partie.text:
        return None
    if piece := PIECE_RANGEE.fullmatch(partie.text):
        return {"type": "piece", "nom": piece[1]}
    return {"type": "question", "texte": partie.text}
