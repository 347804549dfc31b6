# %% faux="fait descendre sous le niveau 1, votre test passe"
def test_descente():
    assert ajuster_niveau(3, [False, False]) == (2, [])
    assert ajuster_niveau(3, [False]) == (3, [False])


# %% faux="Sur la vraie règle, votre code lève AssertionError"
def test_descente():
    assert ajuster_niveau(1, [False, False]) == (1, [])


# %% faux="vide la série après une erreur isolée"
def test_descente():
    for niveau in range(1, 6):
        assert ajuster_niveau(niveau, [False])[0] == niveau
        nouveau, serie = ajuster_niveau(niveau, [False, False])
        assert nouveau == max(1, niveau - 1) and bool(serie) == (niveau == 1)


# %% faux="0 cas sur 1"
def test_descente():
    assert ajuster_niveau(3, [False, False]) == 2


# %% juste="paramétré"
import pytest


@pytest.mark.parametrize(
    ("niveau", "serie", "attendu"),
    [(2, [False, False], (1, [])), (4, [False], (4, [False])), (1, [False] * 3, (1, [False] * 2))],
)
def test_descente(niveau, serie, attendu):
    assert ajuster_niveau(niveau, serie) == attendu


# %% juste="une classe, et un test par situation"
class TestDescente:
    def test_deux_erreurs(self):
        assert ajuster_niveau(5, [False, False]) == (4, [])

    def test_erreur_isolee(self):
        assert ajuster_niveau(3, [False, True]) == (3, [False, True])

    def test_plancher(self):
        assert ajuster_niveau(1, [False, False]) == (1, [False, False])


# %% faux="vide la série au niveau 1"
def test_descente():
    assert ajuster_niveau(3, [False, False]) == (2, [])
    assert ajuster_niveau(2, [False, False]) == (1, [])
    assert ajuster_niveau(5, [False, False]) == (4, [])
    assert ajuster_niveau(3, [True, False, False]) == (2, [])
    assert ajuster_niveau(1, [False, False])[0] == 1
    assert ajuster_niveau(3, [False]) == (3, [False])
    assert ajuster_niveau(3, [True, False]) == (3, [True, False])
    assert ajuster_niveau(3, [False, True]) == (3, [False, True])
    assert ajuster_niveau(3, [False, True, False]) == (3, [True, False])


# %% juste="fixture et arguments nommés"
import pytest


@pytest.fixture
def regle():
    return lambda n, s: ajuster_niveau(niveau=n, serie=s)


def test_descente(regle):
    assert regle(3, [False, False]) == (2, [])
    assert regle(2, [False, False]) == (1, [])
    assert regle(5, [False, False]) == (4, [])
    assert regle(3, [True, False, False]) == (2, [])
    assert regle(1, [False, False]) == (1, [False, False])
    assert regle(3, [False]) == (3, [False])
    assert regle(3, [True, False]) == (3, [True, False])
    assert regle(3, [False, True]) == (3, [False, True])
    assert regle(3, [False, True, False]) == (3, [True, False])


# %% faux="dès la première erreur, sauf au niveau 1"
def test_descente():
    assert ajuster_niveau(3, [False, False]) == (2, [])
    assert ajuster_niveau(1, [True, False]) == (1, [True, False])
    assert ajuster_niveau(1, [False, False]) == (1, [False, False])
