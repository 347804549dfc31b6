"""Le jour où `DATABASE_URL` apparaît, ce que gardait le SQLite du dossier passe dans PostgreSQL."""

import hashlib
from collections.abc import Callable
from pathlib import Path
from typing import Any

from google.adk.sessions.schemas.v1 import Base, StorageSession
from sqlalchemy import URL, Connection, MetaData, Table, create_engine, event, func, inspect, select
from sqlalchemy.dialects.postgresql import insert

from .ancien_dossier import SAUVEGARDE
from .sessions import BaseInaccessible
from .tables import TABLES, comptes, reglages

SQLITE = "sessions.db"
CONNUES = {**Base.metadata.tables, **TABLES.tables}


def refuser_un_dossier_recopie(dossier: Path) -> None:
    """Sans cela, un `DATABASE_URL` oublié rouvrirait un service vide, qui referait les paiements."""
    if (dossier / SAUVEGARDE / SQLITE).exists():
        raise BaseInaccessible(
            f"Les données de {dossier} sont passées dans PostgreSQL : remettez DATABASE_URL. "
            f"Pour les retrouver comme elles étaient ce jour-là, déplacez {SAUVEGARDE}/{SQLITE} "
            "dans ce dossier."
        )


def a_des_lignes(base: Connection, table: Table) -> bool:
    return inspect(base).has_table(table.name) and bool(
        base.scalar(select(1).select_from(table).limit(1))
    )


def recopier(cible: Connection, dossier: Path, mettre_a_jour: Callable[[Connection], Any]) -> bool:
    """Faux si le dossier n'a pas de service. `mettre_a_jour` reçoit celui-ci avant la copie."""
    if not (fichier := dossier / SQLITE).exists():
        return False
    moteur = create_engine(URL.create("sqlite", database=str(fichier)))
    try:
        with moteur.connect() as source:
            avec_des_comptes = a_des_lignes(source, comptes)
            if not (
                avec_des_comptes or a_des_lignes(source, CONNUES[StorageSession.__tablename__])
            ):
                return False
            source.exec_driver_sql("BEGIN IMMEDIATE")
            mettre_a_jour(source)
            source.commit()
            with fichier.open("rb") as octets:
                marque = f"copie de {hashlib.file_digest(octets, 'sha256').hexdigest()}"
            if cible.scalar(select(reglages.c.nom).where(reglages.c.nom == marque)):
                return True  # une panne a empêché de ranger le fichier
            if avec_des_comptes and a_des_lignes(cible, comptes):
                raise BaseInaccessible(
                    f"{fichier} et la base de DATABASE_URL ont chacun leurs comptes : rien n'est "
                    "copié. Pour reprendre ce fichier, donnez une base vide. Pour vous en passer, "
                    "sortez-le de son dossier."
                )
            for table in lire_les_tables(source):
                recopier_une_table(source, cible, CONNUES.get(table.name, table))
            cible.execute(insert(reglages), {"nom": marque, "valeur": ""})
            # `migrer` la réinscrira, après avoir repris les sessions qu'une version 0.2 a écrites.
            cible.execute(reglages.delete().where(reglages.c.nom == "application"))
            return True
    finally:
        moteur.dispose()


def lire_les_tables(source: Connection) -> list[Table]:
    """Toutes, celles de l'agent comprises, dans l'ordre où leurs clés permettent de les remplir."""
    tables = MetaData()

    @event.listens_for(tables, "column_reflect")
    def prendre_un_type_commun(_inspecteur: Any, _table: Table, colonne: Any) -> None:
        colonne["type"] = colonne["type"].as_generic()

    tables.reflect(source)
    return tables.sorted_tables


def recopier_une_table(source: Connection, cible: Connection, table: Table) -> None:
    table.create(cible, checkfirst=True)
    for lot in source.execute(select(table)).mappings().partitions(20):
        cible.execute(insert(table).on_conflict_do_nothing(), [dict(ligne) for ligne in lot])
    if (numero := table.autoincrement_column) is not None:
        nom = cible.dialect.identifier_preparer.format_table(table)
        suite = func.pg_get_serial_sequence(nom, numero.name)
        cible.execute(select(func.setval(suite, func.max(numero))))
