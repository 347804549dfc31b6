"""Un outil approuvé ne part qu'une fois, et sa demande garde ce qu'il a répondu."""

import logging
from collections.abc import Callable
from typing import Any, TypeVar

from google.adk.plugins import BasePlugin
from google.adk.tools import BaseTool, ToolContext
from sqlalchemy import select
from sqlalchemy.ext.asyncio import AsyncConnection, AsyncEngine

from .approbations import COMPTE_RETIRE, Etat, issue_de, passer
from .fichiers import PieceRefusee
from .nettoyage import nettoyer
from .tables import comptes, demandes

journal = logging.getLogger(__name__)
Outil = TypeVar("Outil", bound=Callable[..., Any] | BaseTool)

LANCEMENTS_MAX = 3  # un outil qui fait tomber le service n'est pas relancé sans fin
INTERROMPU = {
    "erreur": "L'outil a été interrompu avant de répondre. Un responsable doit vérifier s'il a agi.",
    "incertain": True,
}
PAS_LANCE = {"erreur": "L'outil n'a pas pu être lancé : rien n'a été fait. Refaites la demande."}


def idempotent(outil: Outil) -> Outil:
    """Déclare que, rejoué avec le même `function_call_id`, cet outil ne fait rien de plus.

    Après une panne, le service le relance alors, au lieu de demander ce qu'il a fait.
    """
    vars(outil)["idempotent"] = True
    return outil


def est_idempotent(outil: BaseTool) -> bool:
    return any(hasattr(objet, "idempotent") for objet in (outil, getattr(outil, "func", None)))


def demande_approuvee(contexte: ToolContext) -> str | None:
    """Son identifiant, que `tours.py` joint à l'accord."""
    confirmation = contexte.tool_confirmation
    if confirmation and confirmation.confirmed and isinstance(confirmation.payload, dict):
        return confirmation.payload.get("demande")
    return None


class UneSeuleFois(BasePlugin):
    """Écrit en base avant l'outil, puis après : une panne entre les deux laisse l'état `lancee`."""

    def __init__(self, base: AsyncEngine) -> None:
        super().__init__(name="une_seule_fois")
        self.base = base

    async def before_tool_callback(
        self, *, tool: BaseTool, tool_args: dict[str, Any], tool_context: ToolContext
    ) -> dict[str, Any] | None:
        """Renvoyer un résultat retient l'outil."""
        if not (appel := demande_approuvee(tool_context)):
            return None
        celle_ci = demandes.c.appel == appel
        async with self.base.begin() as transaction:
            lue = await transaction.execute(select(demandes).where(celle_ci).with_for_update())
            demande = lue.one()
            if demande.etat not in (Etat.APPROUVEE, Etat.LANCEE):
                return demande.resultat
            empreinte = select(comptes.c.empreinte).where(comptes.c.nom == demande.demandeur)
            if not await transaction.scalar(empreinte):
                return INTERROMPU if demande.lancements else COMPTE_RETIRE
            if demande.lancements >= (LANCEMENTS_MAX if est_idempotent(tool) else 1):
                return INTERROMPU
            lancements = demande.lancements + 1
            await passer(transaction, celle_ci, [demande.etat], Etat.LANCEE, lancements=lancements)
        return None

    async def on_tool_error_callback(
        self,
        *,
        tool: BaseTool,
        tool_args: dict[str, Any],
        tool_context: ToolContext,
        error: Exception,
    ) -> dict[str, Any] | None:
        if demande_approuvee(tool_context):
            # Il a pu lever son exception après avoir agi. Son texte peut contenir un secret.
            journal.error("L'outil approuvé %s a levé une exception", tool.name, exc_info=error)
            return INTERROMPU
        return {"erreur": str(error)} if isinstance(error, PieceRefusee) else None

    async def after_tool_callback(
        self, *, tool: BaseTool, tool_args: dict[str, Any], tool_context: ToolContext, result: Any
    ) -> None:
        if not (appel := demande_approuvee(tool_context)):
            return
        resultat = nettoyer(result)
        if not isinstance(resultat, dict):
            resultat = {"résultat": resultat}
        issue, celle_ci = issue_de(resultat), demandes.c.appel == appel
        async with self.base.begin() as transaction:
            relancee = await transaction.scalar(select(demandes.c.lancements > 1).where(celle_ci))
            if relancee and issue is Etat.ECHOUEE:  # le premier lancement, lui, a pu réussir
                issue = Etat.INCONNUE
            # Une réplique que l'on croyait morte peut encore apporter le vrai résultat.
            ouverte = [Etat.APPROUVEE, Etat.LANCEE, Etat.INCONNUE]
            await passer(transaction, celle_ci, ouverte, issue, resultat=resultat)


async def clore_la_transmission(transaction: AsyncConnection, appel: str) -> None:
    """Le tour qui portait la décision est fini : la demande ne reste pas entre deux états."""
    celle_ci = demandes.c.appel == appel
    await passer(transaction, celle_ci, [Etat.APPROUVEE], Etat.ECHOUEE, resultat=PAS_LANCE)
    await passer(transaction, celle_ci, [Etat.LANCEE], Etat.INCONNUE, resultat=INTERROMPU)
    await transaction.execute(demandes.update().where(celle_ci).values(a_transmettre=False))
