"""La fabrication des données de la boutique, rapportée à l'import d'ADK."""

import os
import statistics
import subprocess
import sys
import tempfile
import time

RAPPORT_MAX = 5
REPETITIONS = 3
IMPORT_ADK = "from google.adk import Agent, Runner"
PREPARER = "from atelier.bigquery_local import preparer_donnees; preparer_donnees()"
INTERROGER = (
    "from atelier.bigquery_local import interroger;"
    "interroger('SELECT AVG(sale_price) FROM `bigquery-public-data.thelook_ecommerce.order_items`')"
)


def _chronometrer(code: str, cache: str) -> float:
    """Un processus neuf à chaque mesure : le démarrage de Python et les imports sont comptés."""
    debut = time.perf_counter()
    environnement = os.environ | {"ATELIER_CACHE": cache}
    subprocess.run([sys.executable, "-c", code], env=environnement, check=True, capture_output=True)
    return time.perf_counter() - debut


def main() -> bool:
    mesures = []
    for _ in range(REPETITIONS):  # En alternance : une charge passagère pèse sur tous.
        with tempfile.TemporaryDirectory() as cache:
            mesures.append([_chronometrer(c, cache) for c in (IMPORT_ADK, PREPARER, INTERROGER)])
    adk, fabrication, requete = map(statistics.median, zip(*mesures, strict=True))
    print(f"Médiane de {REPETITIONS} processus neufs :")
    for nom, duree, cible in (
        ("import d'ADK", adk, ""),
        ("fabrication des sept tables", fabrication, f" (cible : moins de {RAPPORT_MAX})"),
        ("première requête sur un cache chaud", requete, ""),
    ):
        print(f"  {nom:<37}{duree:5.2f} s  × {duree / adk:.1f}{cible}".replace(".", ","))
    return fabrication < RAPPORT_MAX * adk
