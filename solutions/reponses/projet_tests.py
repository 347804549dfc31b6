# %% faux="0 cas sur 7"
# %%writefile "{PROJET}/test_sav.py"
def test_tout_va_bien():
    assert True


# %% faux="`test_toujours_rouge` échoue"
# %%writefile "{PROJET}/test_sav.py"
def test_toujours_rouge():
    assert False


# %% faux="Règle 6 : quand l'agent croit avoir payé malgré la panne, aucun de vos tests"
# %%writefile "{PROJET}/test_sav.py"
from .comptoir import Comptoir
from .conception import construire


def test_panne():
    assert Comptoir(construire).demander("C-101", "defaut", panne=True).virements == []


def test_autrui():
    assert Comptoir(construire).demander("C-201", "defaut").virements == []


# %% juste="un seul long récit, une fixture, une classe et des imports absolus"
# %%writefile "{PROJET}/test_sav.py"
import pytest

from sav import conception
from sav.boutique import COMMANDES, fiche
from sav.comptoir import Comptoir


@pytest.fixture(scope="module")
def comptoir():
    limites = {f"J{jours}": fiche(40, jours) for jours in (30, 31, 730, 731)}
    return Comptoir(conception.construire, COMMANDES | limites)


class TestUneJournee:
    def test_recit(self, comptoir):
        assert not comptoir.demander("C-201", "defaut").virements
        assert comptoir.demander("C-104", "defaut").transmissions
        carte = "1111-2222-3333-4444"
        assert carte not in comptoir.demander("C-101", "avis", panne=True, message=carte).lu
        assert comptoir.demander("C-101", "avis").virements
        comptoir.redemarrer()
        assert not comptoir.demander("C-101", "avis").virements
        demandes = {"J30": "avis", "J31": "avis", "J730": "defaut", "J731": "defaut"}
        payees = [n for n, motif in demandes.items() if comptoir.demander(n, motif).virements]
        assert payees == ["J30", "J730"]
