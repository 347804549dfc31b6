"""Rembourser une commande : une seule fois, et avec l'accord d'un responsable.

Aucun argent ne circule : une ligne dans un registre SQLite tient lieu de virement.
"""

import json
import sqlite3
from collections.abc import Callable
from contextlib import closing
from pathlib import Path
from typing import Any

from google.adk.tools import ToolContext

from .commandes import COMMANDES

CONSIGNE = """Quand un conseiller demande un remboursement, appelle rembourser une seule fois.
Un responsable doit l'approuver : ne dis jamais qu'il est fait avant que l'outil le confirme."""

_TABLE = """CREATE TABLE IF NOT EXISTS remboursements (
    numero TEXT PRIMARY KEY, centimes INTEGER, demandeur TEXT, responsable TEXT, cle TEXT,
    date TEXT DEFAULT CURRENT_TIMESTAMP
)"""


def lire_le_registre(dossier: Path) -> list[dict[str, Any]]:
    """Les remboursements faits, du plus ancien au plus récent. Les dates sont en temps universel."""
    if not (dossier / "remboursements.db").exists():
        return []
    with closing(_ouvrir(dossier)) as base:
        return [
            dict(ligne) for ligne in base.execute("SELECT * FROM remboursements ORDER BY rowid")
        ]


def creer_les_outils(dossier: Path) -> list[Callable[..., dict[str, Any]]]:
    """L'outil `rembourser`, dont le registre est dans ce dossier."""

    def rembourser(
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
            if any(ligne["numero"] == numero for ligne in lire_le_registre(dossier)):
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
        return _inscrire(dossier, numero, centimes, responsable, tool_context)

    return [rembourser]


def _est_valable(montant: Any, prix: int) -> bool:
    return type(montant) in (int, float) and 0 < montant <= prix and round(montant, 2) == montant


def _en_euros(centimes: int) -> str:
    return f"{centimes // 100},{centimes % 100:02} €"


def _inscrire(
    dossier: Path, numero: str, centimes: int, responsable: str, contexte: ToolContext
) -> dict[str, Any]:
    """Rejoué après une panne, le même appel retrouve sa ligne ; un autre appel est refusé."""
    # Certains modèles numérotent leurs appels : l'identifiant seul ne serait pas unique.
    cle = json.dumps([contexte.user_id, contexte.session.id, contexte.function_call_id])
    with closing(_ouvrir(dossier)) as base, base:
        base.execute(
            "INSERT OR IGNORE INTO remboursements (numero, centimes, demandeur, responsable, cle) "
            "VALUES (?, ?, ?, ?, ?)",
            (numero, centimes, contexte.user_id, responsable, cle),
        )
        ligne = base.execute("SELECT * FROM remboursements WHERE numero = ?", (numero,)).fetchone()
    if ligne["cle"] != cle:
        return {"erreur": f"La commande {numero} a déjà été remboursée."}
    return {
        "statut": "remboursé",
        "numero": numero,
        "montant": ligne["centimes"] / 100,
        "responsable": ligne["responsable"],
    }


def _ouvrir(dossier: Path) -> sqlite3.Connection:
    dossier.mkdir(parents=True, exist_ok=True)
    base = sqlite3.connect(dossier / "remboursements.db")
    base.row_factory = sqlite3.Row
    base.execute(_TABLE)
    return base
