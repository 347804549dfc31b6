# %% faux="le vrai `estimer`"
from types import SimpleNamespace


def test_promesses(analyste, monkeypatch):
    outil, contexte = SimpleNamespace(name="execute_sql"), SimpleNamespace(state={})
    assert analyste.controle_cout(outil, {"query": "SELECT ("}, contexte)


# %% faux="ne garde que la dernière estimation"
from types import SimpleNamespace


def test_promesses(analyste, monkeypatch):
    outil, contexte = SimpleNamespace(name="execute_sql"), SimpleNamespace(state={})
    monkeypatch.setattr(analyste, "estimer", lambda requete: 1 / 0)
    assert analyste.controle_cout(outil, {"query": ""}, contexte)
    monkeypatch.setattr(analyste, "estimer", lambda r: {"type": "X", "octets": 0, "tables": []})
    analyste.controle_cout(outil, {"query": ""}, contexte)
    assert len(contexte.state["estimations"]) == 1


# %% faux="autre chose que l'estimation"
from types import SimpleNamespace


def test_promesses(analyste, monkeypatch):
    outil, contexte = SimpleNamespace(name="execute_sql"), SimpleNamespace(state={})
    legere = {"type": "SELECT", "octets": 1, "tables": []}
    lourde = {"type": "SELECT", "octets": 10**15, "tables": []}
    suite = [legere, lourde, legere]
    for estimation in suite:
        monkeypatch.setattr(analyste, "estimer", lambda requete: estimation)
        analyste.controle_cout(outil, {"query": "q"}, contexte)
    assert len(contexte.state.get("estimations", [])) == 3

    def panne(requete):
        raise RuntimeError("panne")

    monkeypatch.setattr(analyste, "estimer", panne)
    refus = analyste.controle_cout(outil, {"query": "q"}, contexte)
    assert refus and refus["status"] == "ERROR"


# %% faux="ne consigne que les requêtes refusées"
from types import SimpleNamespace


def test_promesses(analyste, monkeypatch):
    outil, contexte = SimpleNamespace(name="execute_sql"), SimpleNamespace(state={})
    legere = {"type": "SELECT", "octets": 1, "tables": []}
    lourde = {"type": "SELECT", "octets": 10**15, "tables": []}
    suite = [lourde, lourde | {"octets": 10**14}]
    for estimation in suite:
        monkeypatch.setattr(analyste, "estimer", lambda requete: estimation)
        analyste.controle_cout(outil, {"query": "q"}, contexte)
    assert contexte.state.get("estimations") == suite

    def panne(requete):
        raise RuntimeError("panne")

    monkeypatch.setattr(analyste, "estimer", panne)
    refus = analyste.controle_cout(outil, {"query": "q"}, contexte)
    assert refus and refus["status"] == "ERROR"


# %% juste="avec Mock, et un journal déjà commencé"
from unittest.mock import Mock


def test_promesses(analyste, monkeypatch):
    outil, contexte = Mock(), Mock(state={"estimations": ["ancienne"]})
    outil.name = "execute_sql"
    interdite = {"type": "DELETE", "octets": 0, "tables": []}
    permise = interdite | {"type": "SELECT"}
    monkeypatch.setattr(analyste, "estimer", Mock(side_effect=[TimeoutError, interdite, permise]))
    for _ in range(2):
        assert "error_details" in analyste.controle_cout(outil, {"query": "?"}, contexte)
    assert analyste.controle_cout(outil, {"query": "?"}, contexte) is None
    assert contexte.state["estimations"] == ["ancienne", interdite, permise]


# %% juste="paramétré par l'exception"
from types import SimpleNamespace


import pytest


@pytest.mark.parametrize("genre", [RuntimeError, ValueError, TimeoutError])
def test_promesses(analyste, monkeypatch, genre):
    outil, contexte = SimpleNamespace(name="execute_sql"), SimpleNamespace(state={})
    legere = {"type": "SELECT", "octets": 1, "tables": []}
    lourde = {"type": "SELECT", "octets": 10**15, "tables": []}
    suite = [legere, lourde, legere]
    for estimation in suite:
        monkeypatch.setattr(analyste, "estimer", lambda requete: estimation)
        analyste.controle_cout(outil, {"query": "q"}, contexte)
    assert contexte.state.get("estimations") == suite

    def panne(requete):
        raise genre("panne")

    monkeypatch.setattr(analyste, "estimer", panne)
    refus = analyste.controle_cout(outil, {"query": "q"}, contexte)
    assert refus and refus["status"] == "ERROR"
