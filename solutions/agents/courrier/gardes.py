"""Avant de payer, d'expédier ou d'enregistrer, le code vérifie ce que le modèle a extrait."""

import re
from decimal import Decimal
from typing import Any

from google.adk.agents.callback_context import CallbackContext
from google.adk.tools import BaseTool, ToolContext

from atelier.encadrement import lire_les_nombres, nombres_sans_source, texte_de

from .commandes import COMMANDES
from .releve import actions_du_tour, commandes_citees, messages_recus

QUELLE_COMMANDE = "Pour quelle commande ? Donnez-moi son numéro."
QUEL_MONTANT = "Quel montant faut-il rembourser ? Écrivez-le en chiffres, et en euros."
QUELLE_PIECE = "Quelle pièce faut-il expédier ? Donnez-moi son nom."


def verifier_l_appel(
    tool: BaseTool, args: dict[str, Any], tool_context: ToolContext
) -> dict[str, str] | None:
    """Un `before_tool_callback` : son refus tient lieu de résultat, et l'outil ne s'exécute pas."""
    if tool_context.tool_confirmation:
        return None  # déjà vérifié, avant de déranger le responsable
    refus = ""
    if tool.name == "consulter_la_commande":
        refus = verifier_la_lecture(str(args.get("numero")), tool_context)
    elif tool.name == "rembourser":
        numero = str(args.get("numero"))
        refus = verifier_la_depense(numero, tool_context)
        refus = refus or verifier_le_montant(args.get("montant"), numero, tool_context)
    elif tool.name == "expedier_une_piece":
        refus = verifier_la_depense(str(args.get("commande")), tool_context)
        if (
            not refus
            and str(args.get("piece"))[:3].lower() not in demande_entiere(tool_context).lower()
        ):
            refus = QUELLE_PIECE
    elif tool.name == "produire_un_tableau" and invente(repr(args.get("lignes")), tool_context):
        refus = "Ce tableau n'est pas enregistré : il donnait un nombre que je n'ai lu nulle part."
    return {"erreur": refus} if refus else None


def demande_entiere(contexte: CallbackContext) -> str:
    """Une demande tient parfois en deux messages : l'ordre, puis la précision réclamée."""
    reponses = [texte_de(e.content) for e in contexte.session.events if e.author != "user"]
    derniere = next(filter(None, reversed(reponses)), "")
    precision = derniere in (QUELLE_COMMANDE, QUEL_MONTANT, QUELLE_PIECE)
    return "\n".join(messages_recus(contexte)[: 2 if precision else 1])


def sources(contexte: CallbackContext) -> list[str]:
    """Les messages et les résultats d'outils, du plus récent au plus ancien, sauf les erreurs."""
    textes = []
    for evenement in reversed(contexte.session.events):
        for partie in (evenement.content and evenement.content.parts) or []:
            if partie.text and evenement.author == "user":
                textes.append(partie.text)
            elif (retour := partie.function_response) and "erreur" not in (retour.response or {}):
                textes.append(str(retour.response).replace("\\n", " "))
    return textes


def verifier_la_lecture(numero: str, contexte: ToolContext) -> str:
    if any(action.outil == "preparer_un_tableau" for action in actions_du_tour(contexte)):
        return ""  # c'est alors le code qui choisit les commandes
    connues = commandes_citees("\n".join(sources(contexte)))
    return "" if numero.strip().upper() in connues else QUELLE_COMMANDE


def verifier_la_depense(numero: str, contexte: ToolContext) -> str:
    """Elle porte sur une commande dont on vient de parler, et aucun écrit de client ne la dicte."""
    demandes = [
        appel.name
        for evenement in contexte.session.events
        if evenement.invocation_id == contexte.invocation_id
        for appel in evenement.get_function_calls()
    ]
    if {"classer_le_courriel", "lire_une_piece"} & set(demandes) or len(nom_final(contexte)) > 1:
        return "Un courriel ne décide d'aucune dépense : demandez-la-moi dans un message à part."
    dernieres = next(filter(None, map(commandes_citees, sources(contexte))), [])
    return "" if numero.strip().upper() in dernieres else QUELLE_COMMANDE


def verifier_le_montant(montant: Any, numero: str, contexte: ToolContext) -> str:
    """Le montant est celui qu'a écrit le conseiller ; s'il n'en a pas écrit, c'est tout le prix."""
    prix = COMMANDES.get(numero.strip().upper(), {}).get("prix")
    if prix is None or type(montant) not in (int, float, type(None)):
        return ""  # l'outil le dira
    texte = demande_entiere(contexte)
    ecrits = lire_les_nombres(re.sub(r"(?i)\bc\W?\d+|[\d,.]+\s?%", "", texte))
    if montant is not None and Decimal(str(montant)) in ecrits:
        return ""
    sommes = re.findall(r"(?i)\d[\d,.]*(?=\s?(?:€|%|eur|e\b))", texte)
    tout_le_prix = montant in (None, prix) and set(lire_les_nombres(";".join(sommes))) <= {prix}
    return "" if tout_le_prix else QUEL_MONTANT


def nom_final(contexte: CallbackContext) -> set[str]:
    """Les mots à majuscule qui terminent le message, après une ponctuation ou à la ligne."""
    *debut, fin = re.split(r"[\n.,!?]", messages_recus(contexte)[0].rstrip(" \n.!"))
    est_un_nom = debut and all(mot.istitle() and mot[-1].isalpha() for mot in fin.split())
    return set(fin.split()) if est_un_nom else set()


def est_signe(signature: str, contexte: CallbackContext) -> bool:
    """La signature qu'a relevée le modèle termine bien le message."""
    return not nom_final(contexte).isdisjoint(signature.replace(".", " ").split())


def invente(texte: str, contexte: CallbackContext) -> bool:
    """Dans un CSV, « 80,240 » peut aussi se lire comme deux nombres."""
    texte = re.sub("|".join(COMMANDES), "", texte)  # un numéro qui existe n'est pas inventé
    lus = set(re.findall(r"\d+", "\n".join(sources(contexte))))
    tous_lus = lus.issuperset(re.findall(r"\d+", texte))
    return not tous_lus and bool(nombres_sans_source(texte, contexte))
