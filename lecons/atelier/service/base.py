"""La base de données, seule mémoire du service : y lire, y écrire, avec ou sans serveur."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import asynccontextmanager
from pathlib import Path
from typing import TypeVar

from sqlalchemy import func, select
from sqlalchemy.ext.asyncio import AsyncConnection, AsyncEngine

from .contexte import BASE_DU_SERVICE
from .sessions import ouvrir_les_sessions

Retour = TypeVar("Retour")
VERROU = 2025_0025  # un numéro quelconque, le même pour toutes les répliques


@asynccontextmanager
async def en_lecture(base: AsyncEngine) -> AsyncIterator[AsyncConnection]:
    """Pour écrire, prenez `base.begin()` : sous SQLite, ADK lui fait attendre les autres écrivains."""
    async with base.connect() as connexion:
        yield await connexion.execution_options(read_only=True)


@asynccontextmanager
async def en_exclusivite(base: AsyncEngine) -> AsyncIterator[AsyncConnection]:
    """Une transaction qui passe seule : les autres de ce genre l'attendent, dans tout processus."""
    async with base.begin() as transaction:
        if base.name == "postgresql":
            await transaction.execute(select(func.pg_advisory_xact_lock(VERROU)))
        yield transaction


def sur_la_base(
    dossier: Path, travail: Callable[[AsyncEngine], Awaitable[Retour]], adresse: str | None = None
) -> Retour:
    """Ouvre la base, fait ce travail et la referme. S'appelle sans `await`, même d'un notebook."""

    async def faire() -> Retour:
        async with ouvrir_les_sessions(dossier, adresse) as sessions:
            return await travail(sessions.db_engine)

    with ThreadPoolExecutor(1) as fil:
        return fil.submit(asyncio.run, faire()).result()


@asynccontextmanager
async def base_d_un_outil(dossier: Path) -> AsyncIterator[AsyncEngine]:
    """Celle du service qui l'appelle. Sous `adk web` ou dans un test, le SQLite de ce dossier."""
    if base := BASE_DU_SERVICE.get():
        yield base
    else:
        async with ouvrir_les_sessions(dossier, adresse="") as sessions:
            yield sessions.db_engine
