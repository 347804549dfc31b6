import pytest

from solutions.agents.fournisseurs import agent


@pytest.fixture
def dossiers(tmp_path, monkeypatch):
    """Un dossier de fournisseurs vide, à la place de celui du cours."""
    monkeypatch.setattr(agent, "DOSSIERS", tmp_path)
    return tmp_path
