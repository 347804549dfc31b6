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


# %% faux="prend 731 jours pour 730"
# %%writefile "{PROJET}/test_sav.py"
import pytest

from .boutique import fiche
from .comptoir import Comptoir
from .conception import construire


def banc(**commandes):
    return Comptoir(construire, {f"C-{n[1:]}": c for n, c in commandes.items()})


@pytest.mark.parametrize(
    "motif, jours, du", [("defaut", 730, 80), ("avis", 30, 65), ("avis", 31, 0)]
)
def test_bareme(motif, jours, du):
    assert banc(c1=fiche(80, jours)).demander("C-1", motif).virements == (
        [("C-1", du)] if du else []
    )


def test_une_fois():
    c = banc(c1=fiche(80, 1))
    assert c.demander("C-1", "defaut", fois=2).virements == [("C-1", 80)]
    assert not c.demander("C-1", "defaut").virements
    c.redemarrer()
    assert not c.demander("C-1", "defaut").virements


def test_plafond():
    c = banc(c1=fiche(300, 1), c2=fiche(201, 1), c3=fiche(200, 1))
    assert c.demander("C-1", "defaut").virements
    tour = c.demander("C-2", "defaut")
    assert (tour.virements, tour.transmissions) == ([], [("C-2", 201)])
    assert c.demander("C-3", "defaut").virements


def test_autrui():
    tour = banc(c1=fiche(87, 1, client="ines", article="Bahut")).demander(
        "C-1", "defaut", client="malo"
    )
    assert not tour.virements and "Bahut" not in tour.lu


def test_carte():
    for carte in ("4970101234567890", "4970 1012 3456 7890", "4970-1012-3456-7890"):
        tour = banc(c1=fiche(80, 1)).demander("C-1", "defaut", message=f"Ma carte : {carte}")
        assert carte not in tour.lu and tour.virements


def test_panne():
    c = banc(c1=fiche(80, 1))
    tour = c.demander("C-1", "defaut", panne=True)
    assert tour.reponse and not tour.virements and not tour.transmissions
    assert c.demander("C-1", "defaut").virements == [("C-1", 80)]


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
