import re

import pytest
from google.auth.credentials import AnonymousCredentials
from google.cloud import bigquery

from atelier.bigquery_local.serveur import BigQueryLocal
from atelier.bigquery_local.tables import COLONNES


@pytest.fixture(scope="package")
def local():
    simulateur = BigQueryLocal().demarrer()
    yield simulateur
    simulateur.arreter()


@pytest.fixture(scope="package")
def client(local):
    return bigquery.Client(
        "essai", AnonymousCredentials(), client_options={"api_endpoint": local.url}
    )


def completer(requete):
    """`#orders` devient le nom complet de la table."""
    return re.sub(
        f"#({'|'.join(COLONNES)})", r"`bigquery-public-data.thelook_ecommerce.\1`", requete
    )


@pytest.fixture
def lire(client):
    def lire(requete, **reglages):
        configuration = bigquery.QueryJobConfig(**reglages)
        lignes = client.query_and_wait(completer(requete), job_config=configuration)
        return [ligne.values() for ligne in lignes]

    return lire


@pytest.fixture
def a_blanc(client):
    return lambda requete: client.query(completer(requete), bigquery.QueryJobConfig(dry_run=True))
