"""L'application web : un `Runner`, et autour de lui les routes, la page et les protections."""

import asyncio
import logging
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from pathlib import Path

from fastapi import FastAPI, HTTPException, Request
from fastapi.responses import FileResponse
from google.adk.apps import App
from google.adk.runners import Runner
from sqlalchemy import select

from . import connexion, conversations, decisions, messages
from .artefacts import Artefacts
from .base import en_lecture
from .execution import UneSeuleFois
from .jetons import lire_le_secret
from .migration import migrer
from .nettoyage import Nettoyage
from .protections import proteger
from .sessions import ouvrir_les_sessions
from .tables import reglages
from .tours import Tours
from .traces import exporter_les_traces
from .veille import veiller

journal = logging.getLogger(__name__)
PAGE = Path(__file__).with_name("page")
# Les types sont écrits ici : sous Windows, Python lit les siens dans le registre, parfois faux.
TYPES = {
    ".html": "text/html",
    ".css": "text/css",
    ".js": "text/javascript",
    ".svg": "image/svg+xml",
}


async def sante(requete: Request) -> dict:
    """Interroge vraiment la base : un processus qui tourne sans elle ne sert à rien."""
    try:
        async with asyncio.timeout(5), en_lecture(requete.app.state.base) as lecture:
            await lecture.execute(select(reglages.c.nom))
    except Exception as erreur:
        journal.exception("La base de données ne répond pas")
        raise HTTPException(503, "La base de données ne répond pas.") from erreur
    return {"etat": "ok"}


def servir_la_page(nom: str = "index.html") -> FileResponse:
    for fichier in PAGE.iterdir():
        if fichier.name == nom and fichier.suffix in TYPES:
            return FileResponse(fichier, media_type=TYPES[fichier.suffix])
    raise HTTPException(404, "Cette page n'existe pas.")


@asynccontextmanager
async def cycle_de_vie(application: FastAPI) -> AsyncIterator[None]:
    service, arret = application.state, asyncio.Event()
    async with service.runner.session_service, service.runner:
        await migrer(service.base, service.dossier, service.runner.app_name)
        service.secret = await lire_le_secret(service.base)
        traces = exporter_les_traces(service.runner.app_name)
        veille = asyncio.create_task(veiller(service.tours, arret))
        yield
        await service.tours.terminer()
        arret.set()
        await veille
    if traces:
        await asyncio.to_thread(traces.shutdown)


def creer_application(app: App, dossier: Path, exemples: Sequence[str] = ()) -> FastAPI:
    """Sert `app`. Tout va dans la base : celle de `DATABASE_URL`, ou un fichier SQLite de `dossier`.

    La page propose les `exemples` de messages en boutons.
    """
    application = FastAPI(title=app.name, lifespan=cycle_de_vie, openapi_url=None)
    service = application.state
    service.dossier = dossier
    service.exemples = list(exemples)
    sessions = ouvrir_les_sessions(dossier)
    service.base = sessions.db_engine
    # Les nôtres d'abord : un plugin qui répond dispense ADK d'appeler les suivants.
    plugins = [UneSeuleFois(service.base), Nettoyage(), *app.plugins]
    service.runner = Runner(
        app=app.model_copy(update={"plugins": plugins}),
        session_service=sessions,
        artifact_service=Artefacts(service.base),
    )
    service.tours = Tours(service.runner, service.base)

    proteger(application)
    application.include_router(connexion.routes)
    application.include_router(conversations.routes)
    application.include_router(messages.routes)
    application.include_router(decisions.routes)
    application.get("/sante")(sante)
    application.get("/")(servir_la_page)
    application.get("/page/{nom}")(servir_la_page)
    return application
