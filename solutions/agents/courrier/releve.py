"""Ce que le code relève dans la session : les appels du tour, les numéros et les pièces cités."""

import re
from typing import Any, NamedTuple

from google.adk.agents.callback_context import CallbackContext

from atelier.encadrement import texte_de

from .commandes import COMMANDES


class Action(NamedTuple):
    outil: str
    arguments: dict[str, Any]
    resultat: dict[str, Any]


def actions_du_tour(contexte: CallbackContext) -> list[Action]:
    """Après une décision, l'appel date d'un tour passé, et son résultat de celui-ci."""
    arguments = {}
    actions: dict[str | None, Action] = {}
    for evenement in contexte.session.events:
        for demande in evenement.get_function_calls():
            arguments[demande.id] = demande.args or {}
        if evenement.author == "user":
            actions = {}
            continue
        for retour in evenement.get_function_responses():
            donnes = arguments.get(retour.id, {})
            actions[retour.id] = Action(retour.name or "", donnes, retour.response or {})
    return list(actions.values())


def messages_recus(contexte: CallbackContext) -> list[str]:
    """Ceux du conseiller, du plus récent au plus ancien."""
    textes = [texte_de(e.content) for e in reversed(contexte.session.events) if e.author == "user"]
    return [texte for texte in textes if texte] or [""]


def commandes_citees(texte: str) -> list[str]:
    """« C-302 », « c302 », ou « 302 » si cette commande existe et que ce n'est pas une somme."""
    numeros = []
    for lettre, chiffres in re.findall(r"(?i)\b(c\W?)?(\d+)\b(?![,.]\d| ?€| ?euro)", texte):
        if lettre or f"C-{chiffres}" in COMMANDES:
            numeros.append(f"C-{chiffres}")
    return list(dict.fromkeys(numeros))


def pieces_citees(texte: str, contexte: CallbackContext) -> list[str]:
    """Les pièces jointes à ce message, et celles des précédents dont il donne le nom."""
    recus = "\n".join(reversed(messages_recus(contexte)))
    noms = re.findall(r'\[Uploaded Artifact: "(.+?)"\]', recus)
    return [nom for nom in dict.fromkeys(noms) if nom in texte]


def pieces_refusees(texte: str) -> list[str]:
    return re.findall(r"\[Pièce refusée : (.+?)\](?=\[|$)", texte, re.MULTILINE)
