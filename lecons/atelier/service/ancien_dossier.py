"""Reprendre ce que la version 0.2 gardait dans des fichiers, ou relisait dans les événements.

Une ligne déjà en base n'est jamais remplacée : une reprise interrompue se refait.
"""

import json
import secrets
import shutil
from pathlib import Path
from typing import Any

from google.adk.artifacts import FileArtifactService
from google.adk.events import Event
from google.adk.sessions.schemas.v1 import StorageEvent, StorageSession, StorageUserState
from sqlalchemy import Text, cast, exists, insert, select
from sqlalchemy.ext.asyncio import AsyncConnection, AsyncSession

from .approbations import (
    COMPTE_RETIRE,
    CONFIRMATION,
    ETATS_FINAUX,
    Etat,
    annuler,
    demandes_de,
    issue_de,
)
from .artefacts import designer, en_colonnes
from .nettoyage import nettoyer
from .reservations import la_conversation
from .tables import comptes, conversations, demandes, fichiers

SAUVEGARDE = "avant_migration"
COMPTES = ("comptes.json", "comptes.verrou", "secret.txt", "secret.verrou")


def lire_le_secret(dossier: Path) -> str:
    fichier = dossier / "secret.txt"
    return fichier.read_text(encoding="utf-8").strip() if fichier.exists() else ""


async def reprendre_les_comptes(transaction: AsyncConnection, dossier: Path) -> None:
    if not (fichier := dossier / "comptes.json").exists():
        return
    # Un nom qui a des données et plus de compte est celui d'une personne retirée.
    retire = {"responsable": False, "empreinte": None, "serie": secrets.token_hex(16)}
    noms = await transaction.scalars(select(StorageUserState.user_id))
    lignes = {nom: {"nom": nom, **retire} for nom in noms}
    lignes |= {compte["nom"]: compte for compte in json.loads(fichier.read_bytes())}
    for nom in lignes.keys() - set(await transaction.scalars(select(comptes.c.nom))):
        await transaction.execute(insert(comptes), lignes[nom])
    if transaction.engine.name == "sqlite":
        (dossier / "sessions.db").chmod(0o600)  # elle garde maintenant les empreintes


async def reprendre_les_fichiers(
    transaction: AsyncConnection, dossier: Path, application: str
) -> None:
    for personne in (dossier / "fichiers" / "apps" / application / "users").glob("*/"):
        anciens = FileArtifactService(dossier / "fichiers")
        for session in [None, *(chemin.name for chemin in personne.glob("sessions/*/"))]:
            qui: dict[str, Any] = {"user_id": personne.name, "session_id": session}
            for nom in await anciens.list_artifact_keys(app_name=application, **qui):
                ou = {"app_name": application, "filename": nom, **qui}
                for fiche in await anciens.list_artifact_versions(**ou):
                    cle = designer(filename=nom, **qui) | {"version": fiche.version}
                    deja_la = await transaction.scalar(select(fichiers.c.nom).filter_by(**cle))
                    partie = await anciens.load_artifact(**ou, version=fiche.version)
                    if partie and not deja_la:
                        suite = {"date": fiche.create_time, "metadonnees": fiche.custom_metadata}
                        ligne = cle | en_colonnes(partie) | suite
                        await transaction.execute(insert(fichiers), ligne)


async def reprendre_les_sessions(transaction: AsyncConnection, application: str) -> None:
    """Une ligne par conversation, et une par demande, même close."""
    cite_une_demande = cast(StorageEvent.event_data, Text).contains(CONFIRMATION)
    citees = await transaction.scalars(select(StorageEvent.session_id).where(cite_une_demande))
    a_relire = set(citees)
    reprise = exists().where(la_conversation(StorageSession.user_id, StorageSession.id))
    a_reprendre = select(StorageSession).filter_by(app_name=application).where(~reprise)
    async with AsyncSession(transaction) as adk:
        for session in await adk.scalars(a_reprendre):
            ligne = {
                "personne": session.user_id,
                "session": session.id,
                "titre": nettoyer(session.state.get("titre_de_la_conversation")),
                "date": session.get_update_timestamp(),
            }
            await transaction.execute(insert(conversations), ligne)
            if session.id not in a_relire:
                continue
            siens = select(StorageEvent).filter_by(storage_session=session)
            ranges = await adk.scalars(siens.order_by(StorageEvent.timestamp, StorageEvent.id))
            evenements = [evenement.to_event() for evenement in ranges]
            for demande in demandes_de(evenements, session.user_id, session.id):
                if decision := session.state.get(f"decision:{demande['appel']}"):
                    demande |= decision | suite_donnee(evenements, demande["appel"], decision)
                await transaction.execute(insert(demandes), nettoyer(demande))
    retires = select(comptes.c.nom).where(comptes.c.empreinte.is_(None))
    await annuler(transaction, demandes.c.demandeur.in_(retires), COMPTE_RETIRE)


def suite_donnee(evenements: list[Event], appel: str, decision: dict[str, Any]) -> dict[str, Any]:
    """L'état d'une demande décidée. Avant la décision, la réponse de l'outil n'est que provisoire."""
    [question] = [a for e in evenements for a in e.get_function_calls() if a.id == appel]
    origine = (question.args or {})["originalFunctionCall"]["id"]
    transmise = False
    for evenement in evenements:
        for retour in evenement.get_function_responses():
            transmise = transmise or retour.id == appel
            if transmise and retour.id == origine:
                resultat = (retour.response or {}) if decision["accord"] else None
                etat = Etat.REFUSEE if resultat is None else issue_de(resultat)
                fin = evenement.timestamp if etat in ETATS_FINAUX else None
                return {"etat": etat, "resultat": resultat, "fin": fin}
    if not decision["accord"]:
        return {"etat": Etat.REFUSEE, "a_transmettre": True, "fin": evenements[-1].timestamp}
    etat = Etat.LANCEE if transmise else Etat.APPROUVEE
    return {"etat": etat, "a_transmettre": True, "lancements": int(transmise)}


def ranger(dossier: Path, noms: list[str]) -> None:
    """Ce qui est en base passe dans un dossier de sauvegarde, que le service ne relit pas."""
    for nom in noms:
        if (dossier / nom).exists():
            cible = dossier / SAUVEGARDE / nom
            cible.parent.mkdir(exist_ok=True)
            if cible.exists():
                cible = cible.with_name(f"{nom}.{secrets.token_hex(4)}")
            (dossier / nom).rename(cible)


def effacer_de_la_sauvegarde(dossier: Path, personne: str) -> None:
    for siens in (dossier / SAUVEGARDE).glob(f"fichiers*/apps/*/users/{personne}"):
        shutil.rmtree(siens)
