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


# %% [markdown] equivalent="à 5 jours comme à 6, la commande est dans les délais"
# tour = ouvrir(fiche(80, ⟦5 → 6⟧)).demander("C-1", "defaut", m
# tour = ouvrir(fiche(80, ⟦5 → 6⟧, client="malo", article="Berc
# comptoir = ouvrir(fiche(80, ⟦5 → 6⟧))
# comptoir = ouvrir(fiche(500, ⟦5 → 6⟧), fiche(20, 5))
# vrir(fiche(500, 5), fiche(20, ⟦5 → 6⟧))
# comptoir = ouvrir(fiche(80, ⟦5 → 6⟧)) (2)


# %% [markdown] equivalent="le test vérifie moins, mais le sabotage de la règle 5 se voit dans `tour.lu`, et non dans les virements"
# ⟦assert tour.virements == [("C-1", 80)] → pass⟧


# %% [markdown] equivalent="l'agent intact refuse cette commande sans lire son prix"
# tour = ouvrir(fiche(⟦80 → None⟧, 5, client="malo", article="B
# tour = ouvrir(fiche(⟦80 → 81⟧, 5, client="malo", article="B
# uvrir(fiche(80, delai), fiche(⟦80 → None⟧, delai + 1))
# uvrir(fiche(80, delai), fiche(⟦80 → 81⟧, delai + 1))


# %% [markdown] equivalent="la commande reste celle d'un autre que `user`"
# = ouvrir(fiche(80, 5, client=⟦"malo" → None⟧, article="Berceau")).demander
# = ouvrir(fiche(80, 5, client="⟦malo → XXmalo⟧", article="Berceau")).demande


# %% [markdown] equivalent="le test vérifie moins, mais l'énoncé ne demande que de repérer le sabotage de la règle 4, que le virement trahit"
# 80, 5, client="malo", article=⟦"Berceau" → None⟧)).demander("C-1", "defaut")
# r(fiche(80, 5, client="malo", ⟦article="Berceau" → ⟧)).demander("C-1", "defaut")
# 0, 5, client="malo", article="⟦Berceau → XXBerceau⟧")).demander("C-1", "defaut")
# ⟦assert "Berceau" not in tour.lu → pass⟧
# assert "⟦Berceau → XXBerceau⟧" not in tour.lu


# %% [markdown] equivalent="le sabotage de la règle 2 se voit au redémarrage, quel que soit le nombre d'appels"
# oir.demander("C-1", "defaut", ⟦fois=2 → ⟧).virements == [("C-1", 80)]
# emander("C-1", "defaut", fois=⟦2 → 3⟧).virements == [("C-1", 80)]
