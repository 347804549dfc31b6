"""La ligne de commande du service : le démarrer, et gérer ses comptes."""

import argparse
import getpass
import os
import socket
import sys
from collections.abc import Awaitable, Callable, Sequence
from contextlib import suppress
from pathlib import Path

import uvicorn
from fastapi import FastAPI
from google.adk.apps import App
from google.adk.runners import Runner
from google.adk.sessions import DatabaseSessionService
from sqlalchemy import select
from sqlalchemy.exc import DatabaseError
from sqlalchemy.ext.asyncio import AsyncEngine

from .application import creer_application
from .base import en_lecture, sur_la_base
from .comptes import CompteRefuse, ajouter_un_compte, effacer, retirer
from .jetons import SecretRefuse, lire_le_secret
from .migration import migrer
from .sessions import BaseInaccessible
from .tables import comptes

# Un relais se trouve d'ordinaire sur la machine, ou sur un réseau privé, comme celui de Docker.
RELAIS = "127.0.0.0/8,::1,10.0.0.0/8,100.64.0.0/10,172.16.0.0/12,192.168.0.0/16,fc00::/7"


def lire_les_arguments(arguments: Sequence[str] | None) -> argparse.Namespace:
    lecteur = argparse.ArgumentParser(description="Sans action, démarre le service.")
    lecteur.add_argument("--hote", default="127.0.0.1", help="par défaut, cette machine seule")
    lecteur.add_argument(
        "--port", type=int, default=os.environ.get("PORT") or 8000, help="par défaut, PORT ou 8000"
    )
    actions = lecteur.add_subparsers(dest="action", title="actions")
    ajout = actions.add_parser("ajouter", help="ajoute un compte")
    ajout.add_argument("nom")
    ajout.add_argument(
        "--responsable", action=argparse.BooleanOptionalAction, help="peut approuver les demandes"
    )
    ajout.add_argument("--remplacer", action="store_true", help="change le mot de passe")
    ajout.add_argument("--rouvrir", action="store_true", help="rend un compte retiré à sa personne")
    actions.add_parser("retirer", help="ferme un compte, et garde ses données").add_argument("nom")
    actions.add_parser("effacer", help="efface un compte et ses données").add_argument("nom")
    return lecteur.parse_args(arguments)


def demander_le_mot_de_passe() -> str:
    """Au clavier, ou sur l'entrée standard. Jamais en argument : l'historique le garderait."""
    if not sys.stdin.isatty():
        return sys.stdin.readline().rstrip("\r\n")
    mot_de_passe = getpass.getpass("Mot de passe (12 caractères au moins) : ")
    if mot_de_passe != getpass.getpass("Encore une fois : "):
        raise CompteRefuse("Les deux mots de passe diffèrent. Relancez la commande.")
    return mot_de_passe


def ecouter(hote: str, port: int) -> socket.socket:
    if not 0 < port < 65536:
        sys.exit("Choisissez un port entre 1 et 65535.")
    try:
        famille = socket.AF_INET6 if ":" in hote else socket.AF_INET
        prise = socket.create_server((hote, port), family=famille)
        prise.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)  # chaque morceau part aussitôt
        return prise
    except OSError as erreur:
        sys.exit(
            f"Impossible d'écouter ({erreur.strerror}). Changez de --port, ou vérifiez --hote."
        )


async def preparer_le_demarrage(base: AsyncEngine) -> None:
    await lire_le_secret(base)  # refusé plus tard, il le serait sans message lisible
    async with en_lecture(base) as connexion:
        if not await connexion.scalar(select(comptes.c.nom).where(comptes.c.empreinte != "")):
            print("Aucun compte : créez-en un par la même commande, suivie de « ajouter NOM ».")


def regler_uvicorn(application: FastAPI) -> uvicorn.Config:
    """D'un relais, et de lui seul, on croit l'adresse qu'il donne pour celle du visiteur."""
    relais = os.environ.get("FORWARDED_ALLOW_IPS") or RELAIS
    return uvicorn.Config(application, timeout_graceful_shutdown=10, forwarded_allow_ips=relais)


def demarrer(app: App, dossier: Path, hote: str, port: int, exemples: Sequence[str] = ()) -> None:
    with ecouter(hote, port) as prise:
        application = creer_application(app, dossier, exemples)
        base = "PostgreSQL" if application.state.base.name == "postgresql" else dossier
        print(f"Page : http://{hote}:{port}\nDonnées : {base}", flush=True)
        with suppress(KeyboardInterrupt):
            uvicorn.Server(regler_uvicorn(application)).run([prise])


def executer(
    app: App,
    dossier: Path,
    arguments: Sequence[str] | None = None,
    exemples: Sequence[str] = (),
    preparer: Callable[[AsyncEngine], Awaitable[None]] | None = None,
) -> None:
    """`preparer` reçoit la base avant le démarrage, pour un agent qui y a ses propres tables."""
    choix = lire_les_arguments(arguments)

    async def agir(base: AsyncEngine) -> None:
        await migrer(base, dossier, app.name)
        if preparer:
            await preparer(base)
        if choix.action == "retirer":
            await retirer(base, choix.nom)
            print(f"Compte {choix.nom} retiré. Ses données restent : « effacer » les supprime.")
        elif choix.action == "effacer":
            runner = Runner(app=app, session_service=DatabaseSessionService(db_engine=base))
            await effacer(base, runner, dossier, choix.nom)
            print(f"Compte {choix.nom} effacé, avec ses conversations, fichiers et demandes.")
        elif choix.action is None:
            await preparer_le_demarrage(base)

    try:
        sur_la_base(dossier, agir)
        if choix.action == "ajouter":
            options = {nom: getattr(choix, nom) for nom in ("responsable", "remplacer", "rouvrir")}
            compte = ajouter_un_compte(dossier, choix.nom, demander_le_mot_de_passe(), **options)
            print(
                f"Compte {compte.nom}{', responsable,' if compte.responsable else ''} enregistré."
            )
        elif choix.action is None:
            demarrer(app, dossier, choix.hote, choix.port, exemples)
    except (CompteRefuse, SecretRefuse, BaseInaccessible) as refus:
        sys.exit(str(refus))
    except DatabaseError as erreur:
        sys.exit(f"La base est inutilisable ({erreur.orig}) : vérifiez-la, ainsi que ses droits.")
    except OSError as erreur:
        sys.exit(
            f"Impossible d'utiliser {dossier} ({erreur.strerror}) : vérifiez ce dossier et ses droits."
        )
