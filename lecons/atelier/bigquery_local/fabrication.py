"""Fabrique les données synthétiques : la base DuckDB, et son extrait SQLite."""

import re
import sqlite3
from collections.abc import Callable
from contextlib import closing
from pathlib import Path

import duckdb

from .tables import COLONNES, LIGNES

TYPES_DUCKDB = {
    "INTEGER": "BIGINT",
    "FLOAT": "DOUBLE",
    "STRING": "TEXT",
    "TIMESTAMP": "TIMESTAMPTZ",
    "GEOGRAPHY": "BLOB",  # le simulateur n'a pas de BYTES : ce type ne sert à rien d'autre
}
# Un GEOGRAPHY pèse 16 octets, plus 24 par sommet ; les nôtres sont des points.
POIDS = {"STRING": "sum(2 + strlen({}))", "GEOGRAPHY": "40 * count({})"}
TYPES_SQLITE = {"INTEGER": "INTEGER", "FLOAT": "REAL", "STRING": "TEXT", "TIMESTAMP": "TEXT"}
SANS_EXTENSION = {"autoinstall_known_extensions": False, "autoload_known_extensions": False}

# L'extrait garde les 2 000 premiers clients et tout ce qu'ils ont acheté.
EXTRAIT = {
    "distribution_centers": "true",
    "products": "id IN (SELECT product_id FROM order_items WHERE user_id <= 2000)",
    "users": "id <= 2000",
    "orders": "user_id <= 2000",
    "order_items": "user_id <= 2000",
}


def fabriquer(base: Path, extrait: Path, graine: int, annoncer: Callable[[str], None]) -> None:
    """Écrit les deux fichiers. `annoncer` reçoit le nom de chaque table quand son tour vient."""
    recette = Path(__file__).with_name("boutique.sql").read_text(encoding="utf-8")
    _, *morceaux = re.split(r"^-- étape: (\w+)$", recette, flags=re.MULTILINE)
    tailles = " ".join(f"WHEN '{table}' THEN {n}" for table, n in LIGNES.items())
    with duckdb.connect(base, config={**SANS_EXTENSION}) as connexion:
        connexion.execute(
            f"""SET TimeZone = 'UTC'; SET enable_progress_bar = false;
            CREATE TEMP MACRO graine() AS {graine:d}::BIGINT;
            CREATE TEMP MACRO lignes(nom) AS (CASE nom {tailles} END)::BIGINT;
            CREATE TABLE octets (nom TEXT, colonne TEXT, octets BIGINT)"""
        )
        for table, etape in zip(morceaux[::2], morceaux[1::2], strict=True):
            annoncer(table)
            if f"CREATE VIEW {table} " not in etape:
                connexion.execute(_creation(table, TYPES_DUCKDB))
            connexion.execute(etape)
            _peser(connexion, table)
        _extraire(connexion, extrait)


def _creation(table: str, types: dict[str, str]) -> str:
    colonnes = ", ".join(
        f"{nom} {types[genre]}" for nom, genre in COLONNES[table].items() if genre in types
    )
    return f"CREATE TABLE {table} ({colonnes})"


def _peser(connexion: duckdb.DuckDBPyConnection, table: str) -> None:
    """Note le poids de chaque colonne, au barème de BigQuery : un NULL ne pèse rien."""
    poids = ", ".join(
        POIDS.get(genre, "8 * count({})").format(nom) + f" AS {nom}"
        for nom, genre in COLONNES[table].items()
    )
    connexion.execute(
        f"INSERT INTO octets SELECT '{table}', * "
        f"FROM (UNPIVOT (SELECT {poids} FROM {table}) ON COLUMNS(*))"
    )


def _extraire(connexion: duckdb.DuckDBPyConnection, fichier: Path) -> None:
    with closing(sqlite3.connect(fichier)) as extrait, extrait:
        for table, condition in EXTRAIT.items():
            colonnes = [
                f"{nom}::TIMESTAMP::TEXT" if genre == "TIMESTAMP" else nom
                for nom, genre in COLONNES[table].items()
                if genre in TYPES_SQLITE
            ]
            lecture = f"SELECT {', '.join(colonnes)} FROM {table} WHERE {condition} ORDER BY 1"
            extrait.execute(_creation(table, TYPES_SQLITE))
            extrait.executemany(
                f"INSERT INTO {table} VALUES ({', '.join('?' * len(colonnes))})",
                connexion.execute(lecture).fetchall(),
            )
