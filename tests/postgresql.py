"""La fixture `postgresql` donne l'adresse d'une base vide, sur un vrai serveur jetable."""

import asyncio
import os
import secrets

import asyncpg
import pytest

from scripts.postgresql import programmes, serveur_jetable


def interroger(adresse, sql):
    """Les lignes d'une requête, en tuples, lues sans passer par ADK."""

    async def lire():
        connexion = await asyncpg.connect(adresse)
        try:
            return [tuple(ligne) for ligne in await connexion.fetch(sql)]
        finally:
            await connexion.close()

    return asyncio.run(lire())


@pytest.fixture(scope="session")
def serveur_postgresql():
    if programmes() is None:
        absent = "PostgreSQL n'est pas installé (sous Debian : apt-get install postgresql)."
        if os.environ.get("CI") == "true":
            pytest.fail(f"{absent} Avec CI=true, ses tests ne se sautent pas.")
        pytest.skip(absent)
    with serveur_jetable() as adresse:
        yield adresse


@pytest.fixture
def postgresql(serveur_postgresql):
    base = f"essai_{secrets.token_hex(6)}"
    interroger(f"{serveur_postgresql}/postgres", f"CREATE DATABASE {base}")
    return f"{serveur_postgresql}/{base}"
