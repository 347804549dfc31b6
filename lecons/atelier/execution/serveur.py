"""Servir une application ASGI sur la boucle locale, le temps d'un notebook.

Le serveur est un fil du noyau, et non un processus : il ne peut pas lui survivre.
"""

import asyncio
import os
import socket
import threading
from collections.abc import Callable
from contextlib import suppress
from typing import Any

import uvicorn

from atelier.socle.erreurs import ErreurAtelier
from atelier.socle.proxy import contourner_le_proxy

HOTE = "127.0.0.1"
ATTENTE = 60  # secondes, pour démarrer comme pour s'arrêter

_serveurs: dict[str, "Serveur"] = {}


def servir(nom: str, fabrique: Callable[[int], Any]) -> "Serveur":
    """Sert l'application `fabrique(port)` sur un port libre, et rend la main quand elle répond.

    Un serveur du même nom est d'abord arrêté. Le nouveau reprend son port, s'il est resté libre.
    """
    contourner_le_proxy()
    ancien = _serveurs.get(nom)
    if ancien:
        ancien.arreter()
    prise = _reserver(ancien.port if ancien else 0)
    try:
        _serveurs[nom] = Serveur(nom, _construire(fabrique, prise.getsockname()[1]), prise)
    except BaseException:
        prise.close()
        raise
    return _serveurs[nom]


class Serveur:
    """Un serveur lancé par `servir`. Dans un bloc `with`, il s'arrête à la sortie du bloc."""

    def __init__(self, nom: str, application: Any, prise: socket.socket) -> None:
        self.nom, self.port = nom, prise.getsockname()[1]
        self.url = f"http://{HOTE}:{self.port}"
        self._moteur = _Moteur(uvicorn.Config(application, log_config=None, ws="none"))
        self._fil = threading.Thread(target=self._moteur.tourner, args=[prise], daemon=True)
        self._fil.start()
        if not (self._moteur.fixe.wait(ATTENTE) and self._moteur.started):
            self._moteur.should_exit = True
            raise ErreurAtelier(
                f"Le serveur « {nom} » n'a pas démarré : corrigez l'erreur que son application "
                "signale au démarrage, puis relancez la cellule."
            ) from self._moteur.erreur

    @property
    def actif(self) -> bool:
        return self._fil.is_alive()

    def arreter(self) -> None:
        """Coupe les connexions sans attendre les requêtes en cours, et libère le port."""
        self._moteur.couper()
        self._fil.join(ATTENTE)

    def __enter__(self) -> "Serveur":
        return self

    def __exit__(self, *_: object) -> None:
        self.arreter()

    def __repr__(self) -> str:
        return f"Serveur « {self.nom} » : {self.url if self.actif else 'arrêté'}"


class _Moteur(uvicorn.Server):
    """Uvicorn, qui dit quand il est prêt et s'arrête sans délai de grâce."""

    def __init__(self, config: uvicorn.Config) -> None:
        super().__init__(config)
        self.fixe = threading.Event()  # il a démarré, ou ne démarrera pas
        self.erreur: BaseException | None = None
        self._fin = asyncio.Event()
        self._boucle: asyncio.AbstractEventLoop | None = None

    def tourner(self, prise: socket.socket) -> None:
        try:
            asyncio.run(self.serve([prise]))
        except (Exception, SystemExit) as erreur:
            self.erreur = erreur
        finally:
            prise.close()
            self.fixe.set()

    def couper(self) -> None:
        if self._boucle:
            with suppress(RuntimeError):  # déjà arrêté
                self._boucle.call_soon_threadsafe(self._fin.set)

    async def main_loop(self) -> None:
        self._boucle = asyncio.get_running_loop()
        self.fixe.set()
        await self._fin.wait()

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        for ecoute in self.servers:
            ecoute.close()
        for connexion in list(self.server_state.connections):
            connexion.transport.abort()
        await asyncio.sleep(0)  # chaque requête apprend que sa connexion est coupée
        for requete in self.server_state.tasks:
            requete.cancel()
        await self.lifespan.shutdown()


def _reserver(port: int) -> socket.socket:
    # Sans TCP_NODELAY, chaque réponse écrite en deux fois attendrait 40 ms ; asyncio ne le met
    # que sur une prise qui se déclare TCP.
    prise = socket.socket(socket.AF_INET, socket.SOCK_STREAM, socket.IPPROTO_TCP)
    if os.name == "posix":
        prise.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
    try:
        prise.bind((HOTE, port))
        prise.listen()
    except OSError as erreur:
        prise.close()
        if port:
            return _reserver(0)
        raise ErreurAtelier(
            f"Impossible d'ouvrir un port sur {HOTE} ({erreur.strerror}) : autorisez Python à "
            "écouter sur la boucle locale."
        ) from erreur
    return prise


def _construire(fabrique: Callable[[int], Any], port: int) -> Any:
    if not callable(fabrique) or hasattr(fabrique, "routes"):
        raise ErreurAtelier(
            "servir attend une fonction qui reçoit le port et construit l'application : "
            'servir("nom", lambda port: application).'
        )
    application = fabrique(port)
    if not callable(application):
        raise ErreurAtelier(
            f"La fonction passée à servir renvoie {application!r} : il faut une application ASGI."
        )

    async def sans_bruit(scope: Any, recevoir: Any, envoyer: Any) -> None:
        # Une requête annulée par `arreter` n'est pas une erreur à afficher dans le notebook.
        with suppress(asyncio.CancelledError):
            await application(scope, recevoir, envoyer)

    return sans_bruit
