"""`servir` : un port libre, un nom par serveur, et un arrêt net."""

import asyncio
import os
import socket
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import asynccontextmanager

import httpx
import pytest
from starlette.applications import Starlette
from starlette.responses import PlainTextResponse
from starlette.routing import Route

from atelier.execution.serveur import servir
from atelier.socle.erreurs import ErreurAtelier


def dire(texte):
    return Starlette(routes=[Route("/", lambda _: PlainTextResponse(str(texte)))])


def lire(serveur):
    return httpx.get(serveur.url, trust_env=False, timeout=60).text


def test_l_application_connait_son_port_et_le_rend():
    with servir("essai", dire) as serveur:
        assert lire(serveur) == str(serveur.port) and serveur.url in repr(serveur)
    assert not serveur.actif and "arrêté" in repr(serveur)
    serveur.arreter()
    with socket.create_server(("127.0.0.1", serveur.port)):
        pass


def test_le_meme_nom_remplace_a_la_meme_adresse():
    premier = servir("essai", lambda _: dire("un"))
    assert lire(premier) == "un"
    with servir("essai", lambda _: dire("deux")) as second, servir("autre", dire) as autre:
        assert not premier.actif and lire(second) == "deux"
        assert premier.port == second.port != autre.port


def test_un_port_repris_entre_temps_est_evite():
    with servir("essai", dire) as premier:
        pass
    with socket.create_server(("127.0.0.1", premier.port)), servir("essai", dire) as second:
        assert lire(second) == str(second.port) != str(premier.port)


def test_l_arret_coupe_une_requete_et_ferme_l_application(caplog):
    recue, vie = threading.Event(), []

    async def sans_fin(_):
        recue.set()
        await asyncio.Event().wait()

    @asynccontextmanager
    async def cycle(_):
        yield
        vie.append("fermée")

    serveur = servir("essai", lambda _: Starlette(routes=[Route("/", sans_fin)], lifespan=cycle))
    with ThreadPoolExecutor(1) as fil:
        reponse = fil.submit(lire, serveur)
        assert recue.wait(60)
        serveur.arreter()
        assert isinstance(reponse.exception(), httpx.TransportError)
    assert vie == ["fermée"] and not serveur.actif and caplog.messages == []


def test_un_demarrage_rate_est_dit():
    @asynccontextmanager
    async def cycle(_):
        raise ValueError("base absente")
        yield

    with pytest.raises(ErreurAtelier, match="« essai » n'a pas démarré"):
        servir("essai", lambda _: Starlette(lifespan=cycle))


@pytest.mark.parametrize(
    ("fabrique", "message"), [(dire("x"), "lambda port"), (lambda _: None, "renvoie None")]
)
def test_une_mauvaise_fabrique_est_expliquee(fabrique, message):
    with pytest.raises(ErreurAtelier, match=message):
        servir("essai", fabrique)


def test_un_proxy_d_entreprise_est_evite(monkeypatch):
    with servir("proxy", lambda _: dire("proxy")) as proxy:
        monkeypatch.setenv("http_proxy", proxy.url)
        monkeypatch.setenv("no_proxy", "")
        with servir("essai", lambda _: dire("direct")) as serveur:
            assert httpx.get(serveur.url, timeout=60).text == "direct"
            assert os.environ["http_proxy"] == proxy.url
