"""Les sessions, dans une base de données : l'ouvrir, et y effacer une personne."""

import os
import re
import shutil
from contextlib import suppress
from pathlib import Path
from typing import Any

import asyncpg
from google.adk.artifacts import FileArtifactService
from google.adk.events import Event
from google.adk.runners import Runner
from google.adk.sessions import DatabaseSessionService, Session
from sqlalchemy import URL, event, text


class BaseInaccessible(RuntimeError):
    """Son message ne cite rien de l'adresse : mal écrite, elle a son mot de passe n'importe où."""


class SessionsOrdonnees(DatabaseSessionService):
    """ADK relit les événements par date : chacun doit être daté après le précédent."""

    async def append_event(self, session: Session, event: Event) -> Event:
        event.timestamp = max(event.timestamp, session.last_update_time + 1e-5)
        return await super().append_event(session, event)


def ouvrir_les_sessions(
    dossier: Path, adresse: str | None = None, schema: str = ""
) -> DatabaseSessionService:
    """PostgreSQL s'il y a une `adresse` (par défaut, DATABASE_URL) ; sinon, SQLite dans `dossier`.

    Sous PostgreSQL, `schema` range les tables d'ADK à l'écart de celles que la base a déjà.
    """
    if adresse is None:
        adresse = os.environ.get("DATABASE_URL", "")
    if adresse := adresse.strip().strip("\"'"):  # Docker garde les guillemets de .env
        adresse = verifier_l_adresse(adresse)
        return SessionsOrdonnees(
            "postgresql+asyncpg://", async_creator=lambda: se_connecter(adresse, schema)
        )
    dossier.mkdir(parents=True, exist_ok=True)
    fichier = dossier.resolve() / "sessions.db"
    fichier.touch(mode=0o600)
    url = URL.create("sqlite+aiosqlite", database=str(fichier)).render_as_string()
    # SQLite n'a qu'un écrivain à la fois : avec une seule connexion, chacun passe à son tour.
    service = SessionsOrdonnees(url, pool_size=1, max_overflow=0, connect_args={"timeout": 60})

    # Sans ce réglage, SQLite peut laisser dans son fichier le texte des lignes effacées.
    @event.listens_for(service.db_engine.sync_engine, "connect")
    def ecraser_ce_qui_est_efface(connexion: Any, _: Any) -> None:
        connexion.execute("PRAGMA secure_delete = ON")

    return service


def verifier_l_adresse(adresse: str) -> str:
    """L'adresse telle que la lit asyncpg, c'est-à-dire sans nom de pilote."""
    compte, hote = r"(?:[^@/?#\s]*@)?", r"(?:[\w.%-]+|\[[\da-fA-F:]+\])(?::\d{1,5})?"
    forme = rf"postgres(?:ql)?(?:\+\w+)?://({compte}{hote}(?:[/?][^@#\s]*)?)"
    if not (lue := re.fullmatch(forme, adresse)):
        raise BaseInaccessible(
            "DATABASE_URL doit avoir la forme postgresql://compte:mot_de_passe@hote:5432/base. "
            "Dans le mot de passe, écrivez %40 pour @, %2F pour /, %3F pour ? et %23 pour #. "
            "Sans ce réglage, les sessions vont dans un fichier SQLite."
        )
    return f"postgresql://{lue[1]}"


async def se_connecter(adresse: str, schema: str) -> asyncpg.Connection:
    """Une connexion à PostgreSQL, ou la raison de l'échec, en français."""
    nom = '"' + schema.replace('"', '""') + '"'
    reglages = {"search_path": nom} if schema else None
    connexion = None
    try:
        connexion = await asyncpg.connect(adresse, timeout=10, server_settings=reglages)
        if schema and await connexion.fetchval("SELECT current_schema()") is None:
            with suppress(asyncpg.UniqueViolationError):  # un autre vient de le créer
                await connexion.execute(f"CREATE SCHEMA IF NOT EXISTS {nom}")
        return connexion
    except asyncpg.InvalidAuthorizationSpecificationError:
        cause = "refuse ce compte : vérifiez son nom et son mot de passe"
    except asyncpg.InvalidCatalogNameError:
        cause = "n'a pas de base de ce nom : créez-la, ou corrigez la fin de l'adresse"
    except asyncpg.InsufficientPrivilegeError:
        cause = "refuse un droit à ce compte : donnez-lui CONNECT et CREATE sur la base"
    except OSError:
        cause = "est injoignable : démarrez-le, ou vérifiez l'hôte, le port et sslmode"
    except (asyncpg.PostgresError, asyncpg.InterfaceError, ValueError, OverflowError) as erreur:
        cause = f"refuse la connexion ({type(erreur).__name__}) : vérifiez le port et les options"
    if connexion:
        await connexion.close()
    raise BaseInaccessible(f"Le serveur PostgreSQL de DATABASE_URL {cause}.")


async def effacer_une_personne(runner: Runner, utilisateur: str) -> None:
    """Efface ses fichiers, ses sessions et son état `user:`. Interrompue, elle se relance."""
    service = runner.session_service
    if not utilisateur:  # avec None, list_sessions donnerait les sessions de tout le monde
        raise ValueError("Nommez la personne à effacer.")
    if not isinstance(service, DatabaseSessionService):
        raise TypeError("Rien n'est effacé : il faut un DatabaseSessionService à ce Runner.")
    qui = {"app_name": runner.app_name, "user_id": utilisateur}
    sessions = [session.id for session in (await service.list_sessions(**qui)).sessions]
    await effacer_les_fichiers(runner, utilisateur, sessions)
    for session in sessions:
        await service.delete_session(**qui, session_id=session)
    async with service.db_engine.begin() as base:
        ordre = "DELETE FROM user_states WHERE app_name = :app_name AND user_id = :user_id"
        await base.execute(text(ordre), qui)


async def effacer_les_fichiers(runner: Runner, utilisateur: str, sessions: list[str]) -> None:
    """Ceux de chaque session, puis ceux de la personne, que désigne la session `None`."""
    if (fichiers := runner.artifact_service) is None:
        return
    if isinstance(fichiers, FileArtifactService) and re.search(r"[/\\]", utilisateur):
        raise ValueError("Rien n'est effacé : ce nom est un chemin, peut-être celui d'un autre.")
    for session in [*sessions, None]:
        ou: dict[str, Any] = dict(app_name=runner.app_name, user_id=utilisateur, session_id=session)
        for nom in await fichiers.list_artifact_keys(**ou):
            await fichiers.delete_artifact(**ou, filename=nom)
    if isinstance(fichiers, FileArtifactService):
        # ADK ne liste pas les fichiers d'une session déjà supprimée. Il a refusé le nom « .. ».
        dossier = fichiers.root_dir / "apps" / runner.app_name / "users" / utilisateur
        for portee in (dossier / "sessions", dossier / "artifacts"):
            if portee.exists():
                shutil.rmtree(portee)
        with suppress(OSError):
            dossier.rmdir()
