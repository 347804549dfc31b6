import socket

import pytest

from atelier.bac_a_sable import essayer


@pytest.fixture(params=["bubblewrap", "landlock"])
def mecanisme(request, monkeypatch):
    if raison := essayer(request.param):
        pytest.skip(f"{request.param} : {raison}")
    monkeypatch.setenv("ATELIER_BAC_A_SABLE", request.param)
    return request.param


@pytest.fixture
def travail(tmp_path):
    (tmp_path / "travail").mkdir()
    return tmp_path / "travail"


@pytest.fixture
def secret(tmp_path):
    (tmp_path / ".env").write_text("GOOGLE_API_KEY=factice")
    return tmp_path / ".env"


@pytest.fixture
def port():
    with socket.create_server(("127.0.0.1", 0)) as serveur:
        yield serveur.getsockname()[1]
