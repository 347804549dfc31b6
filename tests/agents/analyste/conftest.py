import pytest

from atelier.bigquery_local import choisir_bigquery, simulateur


@pytest.fixture(autouse=True)
def journal():
    """Les requêtes que le BigQuery local exécute pendant le test."""
    choisir_bigquery()
    simulateur().journal.clear()
    return simulateur().journal
