import pytest

from tests.agents.courrier.service_d_essai import preparer


@pytest.fixture(params=["sqlite", pytest.param("postgresql", marks=pytest.mark.lent)])
def dossier(request, tmp_path, monkeypatch):
    """Celui d'un service qui a ses comptes, sur chacune des deux bases."""
    adresse = request.getfixturevalue("postgresql") if request.param == "postgresql" else ""
    preparer(tmp_path, monkeypatch, adresse)
    return tmp_path
