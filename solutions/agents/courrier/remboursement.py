"""Rembourser une commande : une seule fois, et avec l'accord d'un responsable.

Aucun argent ne circule : une ligne dans la base du service tient lieu de virement.
"""

import json
import sqlite3
from collections.abc import Callable
from contextlib import closing
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from google.adk.tools import ToolContext
from sqlalchemy import Column, Integer, MetaData, Table, Text, insert, select
from sqlalchemy.ext.asyncio import AsyncEngine

from atelier.service.base import base_d_un_outil, en_exclusivite, en_lecture, sur_la_base
from atelier.service.execution import idempotent

from .commandes import COMMANDES

CONSIGNE = """Quand un conseiller demande un remboursement, appelle rembourser une seule fois.
Un responsable doit l'approuver : ne dis jamais qu'il est fait avant que l'outil le confirme."""

REGISTRE = Table(
    "courrier_remboursements",
    MetaData(),
    Column("numero", Text, primary_key=True),  # un seul remboursement par commande
    Column("centimes", Integer),
    Column("demandeur", Text),
    Column("responsable", Text),
    Column("cle", Text),
    Column("date", Text),
)


async def preparer_le_registre(base: AsyncEngine, dossier: Path) -> None:
    """Crée sa table, et y reprend le fichier où la version 0.2 le tenait."""
    async with en_exclusivite(base) as transaction:
        await transaction.run_sync(REGISTRE.create, checkfirst=True)
        if not (ancien := dossier / "remboursements.db").exists():
            return
        inscrits = set(await transaction.scalars(select(REGISTRE.c.numero)))
        with closing(sqlite3.connect(ancien)) as fichier:
            fichier.row_factory = sqlite3.Row
            for ligne in fichier.execute("SELECT * FROM remboursements"):
                if ligne["numero"] not in inscrits:
                    await transaction.execute(insert(REGISTRE), dict(ligne))


async def _lire(base: AsyncEngine, dossier: Path) -> list[dict[str, Any]]:
    await preparer_le_registre(base, dossier)
    async with en_lecture(base) as connexion:
        lignes = await connexion.execute(select(REGISTRE).order_by(REGISTRE.c.date))
        return [ligne._asdict() for ligne in lignes]


def lire_le_registre(dossier: Path) -> list[dict[str, Any]]:
    """Les remboursements faits, du plus ancien au plus récent. Les dates sont en temps universel."""
    return sur_la_base(dossier, lambda base: _lire(base, dossier))


def creer_les_outils(dossier: Path) -> list[Callable[..., Any]]:
    """L'outil `rembourser`. Son registre est dans la base du service, ou à défaut dans ce dossier."""

    @idempotent
    async def rembourser(
        numero: str, tool_context: ToolContext, montant: float | None = None
    ) -> dict[str, Any]:
        """Rembourse une commande, après l'accord d'un responsable.

        numero : comme C-301. montant : en euros ; ne le donne pas pour rembourser tout le prix.
        """
        numero = str(numero).strip().upper()
        if numero not in COMMANDES:
            return {"erreur": f"La commande {numero} n'existe pas."}
        commande: dict[str, Any] = COMMANDES[numero]
        montant = commande["prix"] if montant is None else montant
        if not _est_valable(montant, commande["prix"]):
            return {
                "erreur": f"Le montant doit être un nombre d'euros entre 0,01 et {commande['prix']}, "
                f"le prix de la commande {numero}, avec deux décimales au plus."
            }
        centimes = round(montant * 100)

        confirmation = tool_context.tool_confirmation
        if confirmation is None:
            async with base_d_un_outil(dossier) as base:
                registre = await _lire(base, dossier)
            if any(ligne["numero"] == numero for ligne in registre):
                return {"erreur": f"La commande {numero} a déjà été remboursée."}
            tool_context.request_confirmation(
                hint=f"Rembourser {_en_euros(centimes)} sur la commande {numero} "
                f"({commande['article']}, {commande['prix']} €).",
                payload={"responsable": ""},
            )
            tool_context.actions.skip_summarization = True
            return {"statut": "en attente d'un responsable", "numero": numero}

        signature = confirmation.payload if isinstance(confirmation.payload, dict) else {}
        responsable = signature.get("responsable")
        if not confirmation.confirmed:
            return {"statut": "refusé", "numero": numero, "responsable": responsable}
        if not isinstance(responsable, str) or responsable.strip() in ("", tool_context.user_id):
            return {
                "erreur": "Rien n'est remboursé : l'accord doit porter le nom d'un responsable, "
                "qui ne soit pas le demandeur. Refaites la demande."
            }
        # Certains modèles numérotent leurs appels : l'identifiant seul ne serait pas unique.
        appel = [tool_context.user_id, tool_context.session.id, tool_context.function_call_id]
        virement = {
            "numero": numero,
            "centimes": centimes,
            "demandeur": tool_context.user_id,
            "responsable": responsable,
            "cle": json.dumps(appel),
            "date": f"{datetime.now(UTC):%Y-%m-%d %H:%M:%S.%f}",
        }
        async with base_d_un_outil(dossier) as base:
            return await _inscrire(base, dossier, virement)

    return [rembourser]


def _est_valable(montant: Any, prix: int) -> bool:
    return type(montant) in (int, float) and 0 < montant <= prix and round(montant, 2) == montant


def _en_euros(centimes: int) -> str:
    return f"{centimes // 100},{centimes % 100:02} €"


async def _inscrire(base: AsyncEngine, dossier: Path, virement: dict[str, Any]) -> dict[str, Any]:
    """Rejoué après une panne, le même appel retrouve sa ligne ; un autre appel est refusé."""
    await preparer_le_registre(base, dossier)
    numero = virement["numero"]
    async with en_exclusivite(base) as transaction:
        lue = await transaction.execute(select(REGISTRE).filter_by(numero=numero))
        if ancien := lue.first():
            if ancien.cle != virement["cle"]:
                return {"erreur": f"La commande {numero} a déjà été remboursée."}
            virement = ancien._asdict()
        else:
            await transaction.execute(insert(REGISTRE), virement)
    return {
        "statut": "remboursé",
        "numero": numero,
        "montant": virement["centimes"] / 100,
        "responsable": virement["responsable"],
    }
