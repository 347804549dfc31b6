"""Les appels que le code fait de lui-même, une fois que le modèle a choisi le premier."""

from typing import Any

from google.adk.agents.callback_context import CallbackContext
from google.adk.models import LlmResponse
from google.genai import types

from atelier.encadrement import appeler

from .commandes import COMMANDES
from .releve import Action, commandes_citees, messages_recus, pieces_citees

AppelDu = tuple[str, dict[str, Any]]


def lectures_dues(sujet_du_tableau: Any, contexte: CallbackContext) -> list[AppelDu]:
    """Les commandes et les pièces que cite le message ; pour un tableau, de quoi le remplir."""
    messages = messages_recus(contexte)
    numeros, noms = commandes_citees(messages[0]), pieces_citees(messages[0], contexte)
    if sujet_du_tableau == "tickets":
        return [("lister_les_tickets", {})]
    if sujet_du_tableau == "commandes" and not (numeros or noms):
        # Juste après une pièce, « fais-en un tableau » parle d'elle.
        noms = pieces_citees("".join(messages[:2]), contexte)
        numeros = [] if noms else list(COMMANDES)
    if sujet_du_tableau == "piece_jointe":
        noms = next(filter(None, (pieces_citees(message, contexte) for message in messages)), [])
    commandes = [("consulter_la_commande", {"numero": numero}) for numero in numeros]
    return commandes + [("lire_une_piece", {"nom": nom}) for nom in noms]


def deja_fait(appel_du: AppelDu, actions: list[Action]) -> bool:
    outil, arguments = appel_du
    return any(
        all(
            str(action.arguments.get(nom)).strip().upper() == v.upper()
            for nom, v in arguments.items()
        )
        for action in actions
        if action.outil == outil
    )


def mettre_en_lignes(actions: list[Action]) -> list[list[str]]:
    """Le tableau des commandes ou des tickets lus pendant ce tour ; vide s'il n'y en a pas."""
    fiches = [a.arguments | a.resultat for a in actions if "article" in a.resultat]
    fiches = fiches or [ticket for a in actions for ticket in a.resultat.get("tickets", [])]
    if not fiches:
        return []
    return [list(fiches[0]), *([str(valeur) for valeur in fiche.values()] for fiche in fiches)]


def appeler_ensemble(appels: list[AppelDu]) -> LlmResponse:
    """Une seule réponse, quel que soit le nombre d'appels : ADK les mène de front."""
    contenus = [appeler(outil, **arguments).content for outil, arguments in appels]
    parties = [partie for contenu in contenus if contenu for partie in contenu.parts or []]
    return LlmResponse(content=types.ModelContent(parties))
