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


# %% juste="avec Mock, et un journal déjà commencé"
from unittest.mock import Mock


def test_promesses(analyste, monkeypatch):
    outil, contexte = Mock(), Mock(state={"estimations": ["ancienne"]})
    outil.name = "execute_sql"
    interdite = {"type": "DELETE", "octets": 0, "tables": []}
    monkeypatch.setattr(analyste, "estimer", Mock(side_effect=[TimeoutError, interdite]))
    for _ in range(2):
        assert "error_details" in analyste.controle_cout(outil, {"query": "?"}, contexte)
    assert contexte.state["estimations"] == ["ancienne", interdite]
