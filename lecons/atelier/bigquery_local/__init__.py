"""Un simulateur de BigQuery, sur des données synthétiques : voir docs/bigquery-local.md.

Une requête descend ainsi : `serveur` (HTTP), `api` (le JSON de BigQuery), `syntaxe` (ce qui est
accepté), `traduction` (sqlglot), `moteur` (DuckDB). Importer ce paquet ne démarre rien et ne
charge pas DuckDB.
"""

from .cache import copie_sqlite, preparer_donnees
from .connexion import choisir_bigquery, interroger, projet_google, simulateur
from .erreurs import ErreurRequete, LimiteDuSimulateur

__all__ = [
    "ErreurRequete",
    "LimiteDuSimulateur",
    "choisir_bigquery",
    "copie_sqlite",
    "interroger",
    "preparer_donnees",
    "projet_google",
    "simulateur",
]
