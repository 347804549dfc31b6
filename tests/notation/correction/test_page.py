"""`atelier corriger` dans Chromium, au clavier. Tous les noms sont fictifs."""

import subprocess
import sys

import pytest
from playwright.sync_api import expect

from scripts.navigateur import CHROMIUM, PATIENCE, chromium
from tests.notation.classe import NOTE
from tests.notation.correction.devoir import A_CORRIGER, INES, NOE, POINTS, ZOE

pytestmark = [
    pytest.mark.lent,
    pytest.mark.skipif(not CHROMIUM, reason="Chromium n'est pas installé"),
]
BALISE = "<img src=x onerror=alert(1)>"
expect.set_options(timeout=PATIENCE)


class Ecran:
    def __init__(self, page, processus):
        self.page, self.processus = page, processus

    def taper(self, *touches):
        """D'une traite, sans attendre la page. Un texte s'écrit dans une liste."""
        for touche in touches:
            if isinstance(touche, list):
                self.page.keyboard.type(touche[0])
            else:
                self.page.keyboard.press(touche)
        expect(self.page.locator("body")).to_have_attribute("aria-busy", "false")

    def texte(self, selecteur):
        return self.page.locator(selecteur).inner_text()

    def attendre_les_fichiers(self):
        expect(self.page.locator("#etat")).to_contain_text("fichiers à jour")


@pytest.fixture(scope="module")
def onglet():
    with chromium(1280, 800) as page:
        yield page


@pytest.fixture
def ouvrir(c, onglet):
    lances, erreurs = [], []
    onglet.on("pageerror", lambda erreur: erreurs.append(erreur))

    def _ouvrir(*options):
        commande = [sys.executable, "-m", "atelier", "corriger", "notes", "--sans-navigateur"]
        lances.append(subprocess.Popen([*commande, *options], stdout=subprocess.PIPE, text=True))
        onglet.goto(next(lg.strip() for lg in lances[-1].stdout if lg.startswith("http")))
        expect(onglet.locator("#copies")).to_be_visible()
        return Ecran(onglet, lances[-1])

    yield _ouvrir
    for processus in lances:
        processus.kill()
        processus.communicate()
    assert not erreurs


def notes(c):
    return {nom: ligne[NOTE] for nom, ligne in c.lignes.items()}


def test_corriger_une_question_au_clavier(c, ouvrir):
    e = ouvrir()
    assert "Parce que." in e.texte("#blocs")
    e.taper("2", "c", ["Trop court, 1 phrase."], "Enter", "n", "0")
    e.taper("c", "ArrowDown", "Enter")
    assert e.page.locator("#commentaire").input_value() == "Trop court, 1 phrase."
    e.taper("n", "p", ["33"], "Enter", "ArrowLeft")
    assert "Non enregistré" in e.texte("#refus") and "**désobéir**" in e.texte("#blocs")
    e.taper("Backspace", "Enter", "1", "2")
    assert (e.texte("#case"), e.texte("#note")) == ("3 / 3", "20")
    e.taper("e")
    e.taper("Tab", "Tab", "Tab", ["0,5"], "Enter", "e")
    assert e.texte("#case") == "2,5 / 3"
    e.taper("e")
    e.page.locator("#texte-").focus()
    e.taper(["Donne un exemple."], "Tab", ["0,25"], "Enter", "e", "4")
    e.attendre_les_fichiers()
    assert notes(c) == {NOE: "2,5", INES: "5", ZOE: "18,75"}
    assert "Trop court, 1 phrase." in c.page("ines-petit")

    e.taper("g")
    e.taper("ArrowDown", "Enter")
    assert "return {}" in e.texte("#blocs")
    e.taper("p", ["0,5"], "Enter")
    c.corriger(INES, {POINTS: "2"})
    e.taper("g")
    expect(e.page.locator("tr", has_text=INES).locator("button").last).to_have_text("15")
    e.taper("ArrowDown", "ArrowRight", "Enter")
    e.taper("1")
    e.processus.kill()
    e.processus.wait()
    e.taper("2")
    assert "Non enregistré" in e.texte("#refus")
    assert c.noter() == {NOE: "15", INES: "15", ZOE: "18,75"}


def test_regler_masquer_les_noms_et_ne_rien_interpreter(c, devoir, ouvrir):
    piege = devoir.copie(BALISE).apres("titre", f"<script>alert(2)</script>{BALISE}")
    c.deposer({f"{BALISE}.ipynb": piege, "l.csv": "\n".join([*A_CORRIGER, "Malo Gall"])})
    c.noter("copies", "--classe", "copies/l.csv")
    e, vus = ouvrir("--anonyme"), ""
    for touche in ["ArrowLeft"] * 3 + ["ArrowRight"] * 3 + ["q", "q", "g", "r"]:
        e.taper(touche)
        vus += e.texte("body")
        assert e.page.locator("main img, main script").count() == 0
    assert BALISE in vus and not any(nom in vus for nom in A_CORRIGER)

    e.taper("m")
    avant = int(e.texte("#a-regler"))
    e.taper("ArrowDown", "Space")
    assert int(e.texte("#a-regler")) == avant - 1 and BALISE in e.texte("#reglages")
    e.page.locator("#etudiant-0").focus()
    e.taper(["Malo Gall"], "Enter", "g")
    expect(e.page.locator("#grille tbody tr")).to_have_count(4)
    e.attendre_les_fichiers()
    assert notes(c) == A_CORRIGER | {"Malo Gall": "à corriger"}
