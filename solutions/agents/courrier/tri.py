"""Trier un courriel : le modèle le lit, le code range le dossier."""

from google.adk.tools import ToolContext

CATEGORIES = ("livraison", "defaut", "facture", "autre")

CONSIGNE = """Tu aides les conseillers d'Atelier Nord à traiter les courriels des clients.
Quand un conseiller te transmet un courriel, appelle classer_le_courriel.
Si le courriel cite une commande, appelle aussi consulter_la_commande.
Réponds en français, en une ou deux phrases."""


def classer_le_courriel(categorie: str, tool_context: ToolContext) -> dict:
    """Classe tout message écrit par un client, avec ou sans numéro de commande.

    categorie : livraison (suivi, retard, rien reçu), defaut (abîmé), facture (paiement) ou autre.
    """
    if categorie not in CATEGORIES:
        return {"erreur": f"Choisis la catégorie parmi {', '.join(CATEGORIES)}."}
    tool_context.state["categorie"] = categorie
    return {"categorie": categorie}
