"""Une demande d'approbation est une ligne de la base, qui passe d'un état à l'autre.

    attente ─┬─ refusee
             └─ approuvee ── lancee ─┬─ faite
                                     ├─ echouee
                                     └─ inconnue ── un responsable constate : faite ou echouee

Chaque passage est un `UPDATE` qui nomme l'état de départ : de deux répliques, une seule le réussit.
"""

import time
from collections.abc import Sequence
from enum import StrEnum
from typing import Any

from google.adk.events import Event
from sqlalchemy import ColumnElement, Row, insert, select, update
from sqlalchemy.ext.asyncio import AsyncConnection

from .tables import demandes

CONFIRMATION = "adk_request_confirmation"
# Avec `require_confirmation`, ADK écrit lui-même le motif, en anglais et pour un développeur.
MOTIF_PAR_DEFAUT = "Please approve or reject the tool call"
COMPTE_RETIRE = {"erreur": "Le compte du demandeur a été retiré : rien n'a été fait."}


class Etat(StrEnum):
    ATTENTE = "attente"
    REFUSEE = "refusee"
    APPROUVEE = "approuvee"
    LANCEE = "lancee"
    FAITE = "faite"
    ECHOUEE = "echouee"
    INCONNUE = "inconnue"


ETATS_FINAUX = (Etat.REFUSEE, Etat.FAITE, Etat.ECHOUEE)
# Les façons courantes, pour un outil, de dire qu'il n'a pas fait son travail.
CLES_D_ERREUR = ("erreur", "erreurs", "error", "errors", "error_message", "isError")
CLES_DE_SUCCES = ("ok", "succes", "succès", "success", "résultat")
STATUTS_D_ECHEC = (
    *("erreur", "échec", "echec", "échoué", "echoue", "refusé", "refuse"),
    *("error", "failed", "failure", "rejected", "denied", "declined"),
)


def issue_de(resultat: dict[str, Any]) -> Etat:
    """Ce qu'un outil dit de son travail. ADK écrit ses propres échecs sous la clé `error`."""
    if resultat.get("incertain"):
        return Etat.INCONNUE
    statut = str(resultat.get("statut", resultat.get("status"))).lower()
    if statut in STATUTS_D_ECHEC or any(map(resultat.get, CLES_D_ERREUR)):
        return Etat.ECHOUEE
    if any(resultat.get(cle) is False for cle in CLES_DE_SUCCES):
        return Etat.ECHOUEE
    return Etat.FAITE


async def passer(
    transaction: AsyncConnection,
    lesquelles: ColumnElement[bool],
    de: Sequence[Etat],
    vers: Etat,
    **valeurs: Any,
) -> bool:
    """Faux si aucune de ces demandes n'était dans l'un des états de départ."""
    fin = time.time() if vers in ETATS_FINAUX else None
    ordre = update(demandes).where(lesquelles, demandes.c.etat.in_(de))
    return (await transaction.execute(ordre.values(etat=vers, fin=fin, **valeurs))).rowcount > 0


async def annuler(
    transaction: AsyncConnection, lesquelles: ColumnElement[bool], raison: dict[str, str]
) -> None:
    """Clôt celles dont l'outil n'est pas encore parti."""
    for de, vers in [(Etat.ATTENTE, Etat.REFUSEE), (Etat.APPROUVEE, Etat.ECHOUEE)]:
        await passer(transaction, lesquelles, [de], vers, resultat=raison, a_transmettre=False)


def demandes_de(evenements: Sequence[Event], demandeur: str, session: str) -> list[dict[str, Any]]:
    """Une ligne pour chaque appel qu'ADK a retenu dans ces événements."""
    # ADK écrit une demande en deux événements, et ne sait pas la reprendre s'il en manque un.
    retenus = {appel for e in evenements for appel in e.actions.requested_tool_confirmations}
    lignes = []
    for evenement in evenements:
        for question in evenement.get_function_calls():
            suspendu = question.id in (evenement.long_running_tool_ids or ())
            if not (question.name == CONFIRMATION and suspendu and question.args):
                continue
            origine = question.args["originalFunctionCall"]
            motif = question.args["toolConfirmation"].get("hint") or ""
            if origine["id"] in retenus:
                ligne = {
                    "appel": question.id,
                    "demandeur": demandeur,
                    "session": session,
                    "outil": origine["name"],
                    "arguments": origine.get("args") or {},
                    "motif": "" if motif.startswith(MOTIF_PAR_DEFAUT) else motif,
                    "date": evenement.timestamp,
                    "etat": Etat.ATTENTE,
                }
                lignes.append(ligne)
    return lignes


async def inscrire(
    transaction: AsyncConnection, evenements: Sequence[Event], demandeur: str, session: str
) -> list[dict[str, Any]]:
    """Donne sa ligne à chaque demande de ces événements qui n'en a pas, et renvoie ces lignes."""
    if not (lignes := demandes_de(evenements, demandeur, session)):
        return []
    siennes = select(demandes.c.appel).filter_by(demandeur=demandeur, session=session)
    inscrites = set(await transaction.scalars(siennes))
    if nouvelles := [ligne for ligne in lignes if ligne["appel"] not in inscrites]:
        await transaction.execute(insert(demandes), nouvelles)
    return nouvelles


def en_carte(demande: Row) -> dict[str, Any]:
    """Ce que voient d'une demande, à l'identique, son auteur et les responsables."""
    carte = demande._asdict()
    del carte["a_transmettre"], carte["lancements"]
    decision = {"responsable": demande.responsable, "accord": demande.accord}
    return carte | {"decision": decision if demande.responsable else None}
