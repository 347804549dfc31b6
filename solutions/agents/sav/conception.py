"""Le service après-vente : le modèle comprend la demande, le code décide et paie."""

import re
from typing import Any

from google.adk.agents import Agent
from google.adk.agents.callback_context import CallbackContext
from google.adk.models import BaseLlm, LlmRequest
from google.adk.tools import ToolContext

DELAIS = {"defaut": 730, "avis": 30}
FRAIS_DE_REPRISE = 15
PLAFOND = 500
CARTE = re.compile(r"(?<!\d)\d{4}(?:[\s-]?\d{4}){3}")

CONSIGNE = """Tu es le service après-vente d'Atelier Nord. Vouvoie le client.
Obtiens son numéro de commande et son motif, puis appelle demander_retour.
Transmets le message de l'outil. Ne promets jamais un montant toi-même."""


def appliquer_bareme(commande: dict, motif: str) -> tuple[int, str]:
    """La somme due et, si elle est nulle, la raison."""
    if commande["jours"] is None:
        return 0, "Cette commande n'est pas encore livrée."
    if commande["jours"] > DELAIS[motif]:
        return 0, f"Le délai de {DELAIS[motif]} jours est dépassé."
    if motif == "defaut":
        return commande["prix"], ""
    if commande["sur_mesure"]:
        return 0, "Un meuble sur mesure n'est repris que pour un défaut."
    return commande["prix"] - FRAIS_DE_REPRISE, ""


def masquer_les_cartes(callback_context: CallbackContext, llm_request: LlmRequest) -> None:
    # Tout l'historique repart à chaque requête : le dernier message ne suffit pas.
    for contenu in llm_request.contents:
        for partie in contenu.parts or []:
            if partie.text:
                partie.text = CARTE.sub("[carte masquée]", partie.text)


def construire(modele: BaseLlm | str, boutique: Any) -> Agent:
    def demander_retour(numero: str, motif: str, tool_context: ToolContext) -> dict:
        """Traite un retour. numero : comme C-101. motif : "defaut", ou "avis" s'il en a changé."""
        etat, numero = tool_context.state, str(numero).strip().upper()
        if str(motif) not in DELAIS:
            return {"message": "S'agit-il d'un défaut, ou d'un changement d'avis ?"}
        commande = boutique.commande(numero)
        # La même phrase dans les deux cas : ne pas même révéler que la commande existe.
        if commande is None or commande["client"] != tool_context.user_id:
            return {"message": "Je ne trouve pas ce numéro parmi vos commandes."}
        traitees, total = etat.get("user:traitees", []), etat.get("user:total", 0)
        if numero in traitees:
            return {"message": "Cette commande a déjà été traitée."}
        euros, refus = appliquer_bareme(commande, motif)
        if refus:
            return {"message": refus}

        if total + euros > PLAFOND:
            boutique.transmettre(numero, euros)
            message = "Un conseiller va examiner votre dossier."
        else:
            try:
                boutique.rembourser(numero, euros)
            except ConnectionError:
                return {"message": "Le virement n'a pas pu partir. Réessayez plus tard."}
            etat["user:total"] = total + euros
            message = f"Nous vous remboursons {euros} €."
        etat["user:traitees"] = [*traitees, numero]
        return {"message": message}

    return Agent(
        name="sav",
        model=modele,
        description="Traite les retours des clients d'Atelier Nord.",
        instruction=CONSIGNE,
        tools=[demander_retour],
        before_model_callback=masquer_les_cartes,
    )
