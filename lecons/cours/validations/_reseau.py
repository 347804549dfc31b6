"""Du vrai HTTP sans port : les validations des leçons 15 et 16 tournent aussi dans le bac à sable."""

import logging
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, contextmanager
from types import ModuleType
from typing import Any


class Liaison:
    """Porte les requêtes d'un client à une application ASGI, tant qu'elle n'est pas `coupee`.

    `http` est le module du client : `httpx` pour A2A, `httpx2` pour MCP.
    """

    def __init__(self, http: ModuleType, application: Any) -> None:
        self._http, self._transport = http, http.ASGITransport(application)
        self.coupee = False
        self.envois: list[str] = []

    def client(self, headers: Any = None, timeout: Any = None, auth: Any = None) -> Any:
        return self._http.AsyncClient(
            transport=self._http.MockTransport(self._porter), headers=headers, trust_env=False
        )

    async def _porter(self, requete: Any) -> Any:
        if self.coupee:
            raise self._http.ConnectError("connexion refusée", request=requete)
        self.envois.append(requete.content.decode())
        return await self._transport.handle_async_request(requete)


@asynccontextmanager
async def relier(http: ModuleType, application: Any) -> AsyncIterator[Liaison]:
    """Démarre une application Starlette, le temps d'un bloc."""
    with sans_journal():
        async with application.router.lifespan_context(application):
            yield Liaison(http, application)


@contextmanager
def sans_journal() -> Iterator[None]:
    """Une panne que la validation provoque elle-même n'a pas à s'afficher sous le verdict."""
    avant = logging.root.manager.disable
    logging.disable(logging.CRITICAL)
    try:
        yield
    finally:
        logging.disable(avant)
