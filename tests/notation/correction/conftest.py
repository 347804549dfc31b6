import pytest

from tests.notation.correction.devoir import Devoir


@pytest.fixture(scope="session")
def devoir(tmp_path_factory):
    return Devoir(tmp_path_factory.mktemp("devoir"))


@pytest.fixture
def c(c, devoir):
    """Trois étudiants fictifs, à qui reste une question ouverte de 3 points sur 4."""
    c.deposer(
        {
            "Zoé Roux.ipynb": devoir.copie("Le modèle peut **désobéir**."),
            "Noé Blanc.ipynb": devoir.copie("Parce que.", juste=False),
            "Inès Petit.ipynb": devoir.copie(None),
        }
    ).noter("copies", "--cours", str(devoir.cours.racine))
    return c
