"""Dire en français ce qu'a renvoyé le serveur, sans modèle : rien ne peut y être inventé."""

import json

from .serveur import ecrire_la_valeur

LIBELLES = {
    "registre": {
        "raison_sociale": "raison sociale",
        "activite": "activité",
        "anciennete_annees": "ancienneté en années",
        "procedure_collective": "redressement ou autre procédure collective",
        "changements_direction_3_ans": "changements de direction récents",
        "certifications": "certifications",
    },
    "finances": {
        "chiffre_affaires_k_eur": "chiffre d'affaires en k€",
        "resultat_net_k_eur": "résultat net en k€",
        "ratio_endettement": "endettement",
        "retard_paiement_jours": "retard de paiement en jours",
        "part_premier_client_pct": "part du premier client en %",
    },
    "reputation": {
        "sanctions_internationales": "sanctions internationales",
        "litiges_en_cours": "litiges en cours",
        "note_clients_sur_5": "note des clients sur 5",
        "actualites": "actualités",
    },
}


def ecrire_la_rubrique(fournisseur: str, rubrique: str, contenu: dict) -> str:
    lignes = [f"Voici ce que dit le dossier de {fournisseur.capitalize()} :"]
    for champ, valeur in contenu.items():
        lignes.append(f"- {LIBELLES[rubrique].get(champ, champ)} : {ecrire_la_valeur(valeur)}")
    return "\n".join(lignes)


def rendre_compte(outil: str | None, arguments: dict, resultat: dict) -> str:
    if "error" in resultat:
        refus = "rejected" in str(resultat["error"])
        return "Vous avez refusé : je n'ai rien commandé." if refus else str(resultat["error"])
    texte = resultat["content"][0]["text"]
    if resultat.get("isError"):
        return f"C'est impossible. {texte.removeprefix(f'Error executing tool {outil}: ')}"
    contenu = json.loads(texte)
    if outil == "lister_fournisseurs":
        return f"Nos fournisseurs : {', '.join(contenu['fournisseurs'])}."
    if outil == "lire_rubrique":
        return ecrire_la_rubrique(arguments["fournisseur"], arguments["rubrique"], contenu)
    euros = f"{contenu['montant']:.2f}".replace(".", ",").removesuffix(",00")
    return (
        f"La commande n° {contenu['numero']} est passée chez "
        f"{contenu['fournisseur'].capitalize()} : {contenu['objet']}, pour {euros} €."
    )
