import pytest

from tests.notation.classe import Classe


@pytest.fixture
def c(tmp_path, monkeypatch, capsys):
    """Une classe encore vide, dans le dossier courant."""
    monkeypatch.chdir(tmp_path)
    return Classe(tmp_path, capsys)
