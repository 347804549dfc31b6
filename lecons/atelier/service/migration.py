"""Mettre la base à jour, en une transaction : ni une panne ni une autre réplique n'en voit la moitié."""

import secrets
from functools import partial
from pathlib import Path

from google.adk.sessions.schemas import v1 as tables_d_adk
from sqlalchemy import Connection, insert, inspect, select
from sqlalchemy.ext.asyncio import AsyncEngine

from . import ancien_dossier, vers_postgresql
from .base import en_exclusivite
from .sessions import BaseInaccessible
from .tables import reglages

MIGRATIONS = Path(__file__).with_name("migrations")


def creer_les_tables(transaction: Connection) -> None:
    from alembic import command, config, util  # long à importer, pour qui ne démarre rien

    # ADK crée ses tables, puis note leur version : interrompu entre les deux, il ne les lit plus.
    if not inspect(transaction).has_table("adk_internal_metadata"):
        tables_d_adk.Base.metadata.create_all(transaction)
        version = {"key": "schema_version", "value": "1"}
        transaction.execute(insert(tables_d_adk.StorageMetadata), version)
    alembic = config.Config(attributes={"transaction": transaction})
    alembic.set_main_option("script_location", str(MIGRATIONS).replace("%", "%%"))
    try:
        command.upgrade(alembic, "head")
    except util.CommandError as erreur:
        raise BaseInaccessible(
            "Cette base a été écrite par une version plus récente du service : mettez-le à jour."
        ) from erreur


def mettre_a_jour(transaction: Connection, application: str | None) -> None:
    creer_les_tables(transaction)
    servie = transaction.scalar(select(reglages.c.valeur).where(reglages.c.nom == "application"))
    if application and servie not in (None, application):
        raise BaseInaccessible(
            f"Cette base sert déjà l'application « {servie} », avec ses comptes. "
            f"Donnez à « {application} » une autre base, ou rendez-lui ce nom."
        )


async def migrer(base: AsyncEngine, dossier: Path, application: str | None = None) -> None:
    """Sans le nom de l'`application`, s'en tient à ce qu'il faut pour gérer les comptes."""
    preparer = partial(mettre_a_jour, application=application)
    a_ranger = list(ancien_dossier.COMPTES)
    async with en_exclusivite(base) as transaction:
        await transaction.run_sync(preparer)
        if base.name == "sqlite":
            vers_postgresql.refuser_un_dossier_recopie(dossier)
        elif await transaction.run_sync(vers_postgresql.recopier, dossier, preparer):
            a_ranger.append(vers_postgresql.SQLITE)
        connus = set(await transaction.scalars(select(reglages.c.nom)))
        if "secret" not in connus:
            secret = ancien_dossier.lire_le_secret(dossier) or secrets.token_urlsafe(48)
            await transaction.execute(insert(reglages), {"nom": "secret", "valeur": secret})
        await ancien_dossier.reprendre_les_comptes(transaction, dossier)
        if application:
            await ancien_dossier.reprendre_les_fichiers(transaction, dossier, application)
            a_ranger.append("fichiers")
        if application and "application" not in connus:
            await ancien_dossier.reprendre_les_sessions(transaction, application)
            ligne = {"nom": "application", "valeur": application}
            await transaction.execute(insert(reglages), ligne)
    async with en_exclusivite(base):  # une autre réplique est peut-être en train de les lire
        ancien_dossier.ranger(dossier, a_ranger)
