"""Les décisions de la page, face à la feuille, aux notations et aux arrêts. Les noms sont fictifs."""

import json
import os
import re
import signal
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

from atelier.cli import main
from atelier.cours import cours_courant
from atelier.notation.rapports import pages, sorties
from scripts.devoir_fictif import EXERCICE, QUESTION
from tests.notation.classe import INHABITUELLE, MAQUILLEE, NOTE, chez
from tests.notation.copies import Cahier
from tests.notation.correction.devoir import A_CORRIGER, INES, NOE, POINTS, ZOE, Page, corriger
from tests.notation.doublure import A_RELIRE
from tests.notation.site_moodle import Devoir as DevoirMoodle


@pytest.fixture
def page(c, devoir):
    with corriger(c, devoir.cours) as page:
        yield page


def test_les_points_suivent_les_criteres(c, page):
    page.noter(ZOE, criteres="A B", commentaire="=Bien, <b>vraiment</b>")
    page.noter(NOE, criteres="B C")
    page.noter(INES, criteres="C")
    assert page.notes == c.noter() == {ZOE: "20", NOE: "2,5", INES: "5"}
    page.faire("changer_un_critere", colonne=QUESTION, lettre="B", texte="Testable.", points="0,5")
    page.faire("changer_un_critere", colonne=QUESTION, lettre="", texte="Exemple.", points="1.5")
    page.noter(INES, criteres="C D")
    assert page.notes == c.noter() == {ZOE: "17,5", NOE: "0", INES: "10"}
    assert "Testable. (0,5)" in c.page("zoe-roux") and "=Bien, &lt;b&gt;" in c.page("zoe-roux")
    assert "Testable." not in c.page("ines-petit") and "[critères]" not in str(c.lignes)
    assert page.lire("exercice", colonne=QUESTION)["commentaires"] == ["=Bien, <b>vraiment</b>"]
    assert "décochez" in page.faire("retirer_un_critere", 422, colonne=QUESTION, lettre="B")
    c.deposer({"b.csv": f"{QUESTION};6"}, ".").noter("--bareme", "b.csv")
    assert c.lignes[ZOE][f"{QUESTION} (/6)"] == "5"
    c.corriger(ZOE, {f"{QUESTION} (/6)": ""})
    assert c.noter()[ZOE] == "17,14" and "fixés" not in c.page("zoe-roux")


def test_un_commentaire_seul_ne_donne_pas_zero(c, page):
    page.noter(ZOE, commentaire="À relire.")
    page.noter(NOE, criteres="A")
    page.noter(NOE, criteres="")
    page.noter(INES, criteres="aucun")
    assert page.notes == c.noter() == A_CORRIGER | {INES: "5"}


def test_toute_note_calculee_se_change_devant_son_code(c, page):
    assert "return {}" in page.reponse(NOE, EXERCICE)["blocs"][0]["code"][0]
    page.noter(NOE, EXERCICE, points="0.5", commentaire="Presque.")
    page.noter(NOE, points="3")
    page.noter(ZOE, NOTE, points="ABS", commentaire="Vu.")
    page.noter(INES, "Total", points="2")
    assert page.notes == c.noter() == {ZOE: "ABS", NOE: "17,5", INES: "10"}
    assert c.lignes[ZOE]["Commentaire"] == "Vu." and "Presque." in c.page("noe-blanc")
    page.noter(NOE, EXERCICE, points="")
    assert page.notes[NOE] == c.noter()[NOE] == "15"


@pytest.mark.parametrize("points", ["33", "-1", "deux", "=1+1", "nan"])
def test_des_points_impossibles_sont_refuses(c, page, points):
    assert "entre 0 et 3" in page.noter(ZOE, points=points, statut=422)
    assert c.noter() == A_CORRIGER


def test_une_feuille_restee_ouverte_n_annule_pas_la_page(c, page):
    ouverte = c.ouvrir()
    page.noter(ZOE, criteres="A")
    page.noter(INES, points="1")
    page.seance.publier()
    c.corriger(NOE, {POINTS: "3"}, ouverte)
    c.corriger(INES, {POINTS: ""}, ouverte)
    assert not page.lire("etat")["a_jour"]
    page.seance.publier()
    assert page.notes == {ZOE: "15", NOE: "15", INES: "10"}
    page.noter(NOE, points="2")
    c.enregistrer(ouverte)
    assert c.noter() == {ZOE: "15", NOE: "10", INES: "10"}


def test_la_decision_la_plus_recente_l_emporte(c, page):
    page.noter(NOE, points="1")
    c.corriger(NOE, {POINTS: "2"})
    c.corriger(ZOE, {POINTS: "0"})
    os.utime(c.sortie / "notes.csv", (1, 1))  # sur un disque partagé, les horloges diffèrent
    page.noter(ZOE, points="3")
    page.seance.publier()
    assert page.notes == c.noter() == A_CORRIGER | {NOE: "10", ZOE: "20"}
    page.noter(NOE, criteres="A B")
    assert page.notes[NOE] == "10" and page.reponse(NOE)["points"] == "2"


def test_des_corrections_restees_ouvertes_n_annulent_que_ce_qu_elles_montraient(c, page):
    page.noter(ZOE, criteres="A")
    page.noter(INES, criteres="A")
    page.seance.publier()
    _, ines = c.ouvrir("corrections.csv")
    page.noter(NOE, criteres="A")
    page.seance.publier()
    c.enregistrer([ines], "corrections.csv", "cp1252")
    assert c.noter() == c.noter() == {ZOE: "à corriger", NOE: "10", INES: "15"}
    (c.sortie / "corrections.csv").unlink()
    assert c.noter() == c.noter() == A_CORRIGER


def test_ce_qui_arrive_pendant_une_publication_n_est_pas_perdu(c, page, monkeypatch):
    def site(*arguments):
        monkeypatch.setattr(pages, "site", vrai)
        c.corriger(NOE, {POINTS: "2"})
        return vrai(*arguments)

    def ecrire(*arguments):
        page.noter(ZOE, criteres="A")
        return vraie(*arguments)

    vrai, vraie = pages.site, sorties.ecrire
    monkeypatch.setattr(pages, "site", site)
    monkeypatch.setattr(sorties, "ecrire", ecrire)
    page.seance.publier()
    assert page.notes == A_CORRIGER | {NOE: "10", ZOE: "15"} and not page.lire("etat")["a_jour"]


def test_une_feuille_illisible_n_empeche_pas_de_corriger(c, page):
    c.corriger(NOE, {POINTS: "deux"})
    page.seance.veiller()
    assert "« deux » ne convient pas" in page.lire("etat")["erreur"]
    page.noter(ZOE, criteres="A")
    assert c.lignes[NOE][POINTS] == "deux"
    c.corriger(NOE, {POINTS: "2"})
    page.seance.publier()
    assert page.notes == A_CORRIGER | {NOE: "10", ZOE: "15"} and page.lire("etat")["a_jour"]


def test_une_copie_rendue_de_nouveau_pendant_la_seance(c, page, devoir):
    page.noter(ZOE, criteres="A")
    vue = page.reponse(ZOE)
    c.deposer({f"{ZOE}.ipynb": devoir.copie("Tout autre chose.")}).noter()
    page.seance.publier()
    champs = {"colonne": QUESTION, "ligne": vue["cle"], "empreinte": vue["empreinte"]}
    assert "vient de changer" in page.faire("noter", 422, points="1", **champs)
    vue = page.reponse(ZOE)
    assert (vue["case"], vue["perimee"], vue["criteres"]) == ("à corriger", True, ["A"])
    page.noter(ZOE, criteres="A")
    assert c.noter()[ZOE] == "15"


def test_un_signalement_reste_regle_tant_que_la_copie_ne_change_pas(
    classe_executee, sans_execution
):
    c = classe_executee
    copies = {
        "zoe.ipynb": Cahier().repondre(INHABITUELLE),
        "noe.ipynb": Cahier().repondre(MAQUILLEE),
    }
    c.deposer(copies | {chez("Malo", 1, "tp.pdf"): b"%PDF"})
    c.deposer({chez("Léa", 2): Cahier(vierge=True).signer("Yann Fictif")}).noter()
    with corriger(c, cours_courant()) as page:
        for nom, extrait in [("zoe", "inhabituelle"), ("Malo", "pdf"), ("Léa", "signée")]:
            assert extrait in page.ouverts(nom)
            page.regler(nom, extrait)
            assert extrait not in page.ouverts(nom)
        page.regler("zoe", "solution publiée")
        page.regler("noe", "inhabituelle")
        page.regler("noe", "inhabituelle", regle=False)
    c.deposer({"ines.ipynb": Cahier().repondre(INHABITUELLE.replace("pile", "tas"))}).noter()
    assert c.lignes["zoe"]["À regarder"] == "" and "Étudiants à regarder : 3." in c.dit
    assert "inhabituelle" in c.lignes["noe"]["À regarder"] and "signée" not in c.page("classe")
    c.deposer({"zoe.ipynb": Cahier().repondre(f"{INHABITUELLE}  # revu")}).noter()
    assert "inhabituelle" in c.lignes["zoe"]["À regarder"]


def test_un_nom_douteux_se_regle_et_ses_points_le_suivent(c, devoir):
    c.deposer({"l.csv": f"{ZOE}\n{NOE}\nInès Petit-Fictif"}, ".").noter("--classe", "l.csv")
    with corriger(c, devoir.cours) as page:
        page.noter(INES, criteres="A")
        [question] = page.lire("a_regler")["attributions"]
        page.faire("attribuer", copie=question["copie"], repere=question["repere"], reponse="oui")
        page.seance.publier()
        notes = {ZOE: "à corriger", NOE: "à corriger", "Inès Petit-Fictif": "15"}
        assert page.lire("etat")["a_jour"] and page.notes == c.noter() == notes


def test_la_reponse_d_un_groupe_se_corrige_une_fois(classe_executee, sans_execution, devoir):
    c, moodle = classe_executee, DevoirMoodle({1: ZOE, 2: NOE}, {9: ("Binôme A", [1, 2])})
    c.deposer({chez("Binôme A", 9): devoir.copie("Ensemble.")})
    assert moodle.noter(c, "copies", "--cours", str(devoir.cours.racine)) == moodle.pages == {}
    with corriger(c, devoir.cours) as page:
        assert [lg["nom"] for lg in page.lire("exercice", colonne=QUESTION)["lignes"]] == [
            "Binôme A"
        ]
        page.noter(ZOE, criteres="A", commentaire="Clair.")
    assert moodle.noter(c) == {1: 15, 2: 15}
    assert "Clair." in moodle.pages[2] and "à corriger" not in moodle.pages[2]


@pytest.mark.parametrize("version", ["0.1", "0.2"])
def test_un_ancien_dossier_se_corrige(classe_executee, sans_execution, version):
    c = classe_executee
    zipfile.ZipFile(Path(__file__).parents[1] / f"notes-{version}.zip").extractall(c.dossier)
    with corriger(c, cours_courant()) as page:
        avant = page.notes
        assert len(avant) > 4 and all(page.reponse(nom, NOTE) for nom in avant)
        nom = next(nom for nom in avant if "Noé" in nom)
        page.noter(nom, NOTE, points="3")
    assert c.noter("--ouvriers", "1") == avant | {nom: "3"}


def test_le_bulletin_attend_les_decisions_de_la_page(c, page):
    c.deposer({"semestre.toml": '[[devoir]]\nnotes = "notes"'}, ".")
    commande = ["bulletin", "semestre.toml", "--sortie", "bulletin"]
    page.noter(ZOE, criteres="A")
    assert main(commande) == 2 and not (c.dossier / "bulletin" / "bulletin.json").exists()
    page.seance.publier()
    main(commande)
    etudiants = json.loads((c.dossier / "bulletin" / "bulletin.json").read_bytes())["etudiants"]
    assert {e["etudiant"]: e["note"] for e in etudiants} == {ZOE: 15, NOE: None, INES: None}


def test_une_copie_non_notee_se_note_dans_la_page(c, devoir):
    copie = devoir.copie("Ma raison.").completer(f"reponse-{EXERCICE}", f"\n{A_RELIRE}")
    c.deposer({"Malo.ipynb": copie}).noter(code=1)
    assert all(copie["a_corriger"] for copie in c.json["copies"])
    with corriger(c, devoir.cours) as page:
        assert A_RELIRE in page.reponse("Malo", EXERCICE)["blocs"][0]["code"][0]
        page.noter("Malo", criteres="A")
        assert page.notes["Malo"] == ""
        page.noter("Malo", EXERCICE, points="1")
    assert c.noter()["Malo"] == "15" and "Ma raison." in c.page("malo")


def test_rien_ne_se_lit_ni_ne_s_ecrit_sans_le_jeton(page):
    racine = re.match(r"http://127\.0\.0\.1:\d+", page.adresse)[0]
    for chemin in ("/", "/grille", "/faux/grille", "//grille", "/é/"):
        assert page.client.get(racine + chemin).status_code == 403
    assert page.client.post(f"{racine}/faux/noter", json={}).status_code == 403
    assert page.client.get("notes.csv").status_code == 404
    for corps in (b"{", b"[1]", b"{}", b'{"colonne": 1}'):
        assert page.client.post("noter", content=corps).status_code == 400


def test_les_refus_de_la_commande(c, page, capsys):
    assert main(["corriger", "copies"]) == main(["corriger", "notes"]) == 2
    dit = capsys.readouterr().err
    assert "n'est pas un dossier de notes" in dit and "déjà ouvert" in dit


@pytest.mark.lent
@pytest.mark.skipif(os.name != "posix", reason="il faut des signaux")
@pytest.mark.parametrize("arret", ["SIGKILL", "SIGTERM"])
def test_une_decision_survit_a_un_arret(c, arret):
    commande = [sys.executable, "-m", "atelier", "corriger", "notes", "--sans-navigateur"]
    with subprocess.Popen(commande, stdout=subprocess.PIPE, text=True) as processus:
        try:
            page = Page(next(lg.strip() for lg in processus.stdout if lg.startswith("http")))
            page.noter(ZOE, criteres="A")
        finally:
            processus.send_signal(getattr(signal, arret))
        processus.communicate()
    if arret == "SIGTERM":
        assert processus.returncode == 0 and c.lignes[ZOE][NOTE] == "15"
    with (c.sortie / ".notation" / "decisions.jsonl").open("a") as journal:
        journal.write('\n{"corrections": [{"etud')  # une décision coupée en route
    assert c.noter() == A_CORRIGER | {ZOE: "15"}
