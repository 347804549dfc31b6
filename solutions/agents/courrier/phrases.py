"""Dire le résultat d'un outil. Écrite par le code, la phrase n'annonce que ce qui a eu lieu."""

from textwrap import shorten

from .releve import Action


def raconter(action: Action) -> str:
    numero = str(action.arguments.get("numero", "")).strip().upper()
    match action.resultat:
        case {"error": "This tool call is rejected."}:  # ADK n'a pas d'autre marque d'un refus
            return "La demande est refusée : rien n'est fait."
        case {"erreur": erreur} | {"error": erreur}:
            return str(erreur).split("Execution Error: ", 1)[-1]  # sans le préambule d'ADK
        case {"categorie": categorie}:
            return f"Courriel classé dans « {categorie} »."
        case {"article": article, "prix": prix, "statut": statut}:
            return f"La commande {numero} ({article}, {prix} €) est {statut}."
        case {"statut": "remboursé", "montant": montant, "responsable": responsable}:
            euros = f"{montant:.2f}".replace(".", ",").removesuffix(",00")
            accord = f"{euros} €, avec l'accord de {responsable}"
            return f"Le remboursement de la commande {numero} est fait : {accord}."
        case {"statut": "remboursé"}:
            return f"Le remboursement de la commande {numero} est fait."
        case {"statut": "refusé", "responsable": str(responsable)} if responsable:
            return f"Le remboursement de la commande {numero} est refusé par {responsable}."
        case {"statut": statut} if action.outil == "rembourser":
            return f"Le remboursement de la commande {numero} est {statut}."
        case {"texte": texte}:
            extrait = shorten(texte, 300, placeholder=" […]")
            return f"La pièce {action.arguments.get('nom')} dit : « {extrait} »"
        case {"fichier": fichier}:
            return f"Le tableau est enregistré sous le nom {fichier}."
        case {"commande": commande, "objet": objet}:
            return f"Ticket {numero}, commande {commande} : {objet}."
        case {"tickets": tickets, "complet": complet}:
            liste = ", ".join(f"{t['numero']} ({t['commande']}, {t['objet']})" for t in tickets)
            reserve = "" if complet else " La liste n'est pas complète."
            return f"Vos tickets : {liste or 'aucun'}.{reserve}"
        case {"expedition": expedition, "piece": piece, "deja_faite": deja_faite}:
            etat = "était déjà enregistrée" if deja_faite else "est enregistrée"
            return f"L'expédition {expedition} ({piece}) {etat}."
    return ""
