"""Un relais TCP sur la boucle locale, qui retarde chaque octet comme le ferait un hub lointain."""

import asyncio
import threading
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from urllib.parse import urlsplit


@dataclass
class Liaison:
    adresse: str
    aller_retour: float  # en secondes ; se change en cours de route


async def _transmettre(lecteur, ecrivain, liaison):
    """Dans l'ordre, et sans brider le débit : les retards ne s'additionnent pas."""
    horloge, en_route = asyncio.get_running_loop().time, asyncio.Queue()

    async def lire():
        with suppress(OSError):
            while octets := await lecteur.read(1 << 16):
                en_route.put_nowait((horloge() + liaison.aller_retour / 2, octets))
        en_route.put_nowait(None)

    async def ecrire():
        try:
            while paquet := await en_route.get():
                await asyncio.sleep(paquet[0] - horloge())
                ecrivain.write(paquet[1])
                await ecrivain.drain()
        except OSError:
            pass
        finally:
            ecrivain.close()

    await asyncio.gather(lire(), ecrire())


@contextmanager
def liaison_lente(adresse, aller_retour=0.15):
    """Rend une `Liaison`, dont l'adresse mène à `adresse`, un serveur de 127.0.0.1."""
    cible, liaison, prete = urlsplit(adresse), Liaison("", aller_retour), threading.Event()
    assert cible.hostname == "127.0.0.1"
    fin = threading.Event()

    async def relayer(du_client, au_client):
        with suppress(OSError, asyncio.CancelledError):
            du_serveur, au_serveur = await asyncio.open_connection(cible.hostname, cible.port)
            await asyncio.gather(
                _transmettre(du_client, au_serveur, liaison),
                _transmettre(du_serveur, au_client, liaison),
            )
        au_client.close()

    async def servir():
        relais = await asyncio.start_server(relayer, "127.0.0.1", 0)
        liaison.adresse = f"http://127.0.0.1:{relais.sockets[0].getsockname()[1]}"
        prete.set()
        await asyncio.to_thread(fin.wait)
        relais.close()

    fil = threading.Thread(target=asyncio.run, args=[servir()], daemon=True)
    fil.start()
    prete.wait()
    try:
        yield liaison
    finally:
        fin.set()
        fil.join()
