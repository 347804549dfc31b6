"""Au retour de l'apprenant : ses réponses lui sont rendues, et il retrouve sa place."""

import json
import os
import shutil

import pytest

from atelier.cli import main
from atelier.cli._accueil import destination
from atelier.cours import Cours
from atelier.exercices import enregistre, place, rattrapage, reponses, suivi
from atelier.exercices.reponses import Reponse
from atelier.installation.sauvegarde import Sauvegarde
from atelier.socle.emplacements import racine
from tests import cahiers

EXERCICE, ENREGISTRE = "compter-les-seances", 1_800_000_000
JUSTE = "def compter_seances(a, b):\n    return -(-a // b)  # é <b>"


@pytest.fixture
def cours(tmp_path):
    shutil.copytree(racine() / "lecons/cours/catalogue", tmp_path / "lecons/cours/catalogue")
    cours = Cours(tmp_path)
    for lecon in cours.lecons[1:]:
        enregistre.de_la_lecon(cours, lecon).write_text("{}")
    enregistrer(cours)
    return cours


def notebook(cours):
    return enregistre.de_la_lecon(cours, cours.lecon("00"))


def enregistrer(cours, code=None):
    contenu = cahiers.vierge("00")
    for cellule in contenu.cells:
        if cellule.id == f"reponse-{EXERCICE}" and code is not None:
            cellule.source = code
    notebook(cours).write_text(json.dumps(contenu))
    os.utime(notebook(cours), (ENREGISTRE, ENREGISTRE))


def garder(code=JUSTE, decalage=10, **details):
    details = {"a_sa_place": True, "reussie": code == JUSTE} | details
    assert reponses.garder(EXERCICE, Reponse([code], ENREGISTRE + decalage, **details)) == []


def retablir(cours):
    return "\n".join(rattrapage.retablir(cours, Sauvegarde().garder))


def cellule(cours):
    return next(c.code for c in enregistre.cellules(notebook(cours)) if "reponse-" in c.id)


@pytest.mark.parametrize("avant", [None, "", "brouillon = 1"])
def test_une_reponse_plus_recente_que_le_notebook_y_revient(cours, avant, dossier_personnel):
    enregistrer(cours, avant)
    octets = notebook(cours).read_bytes()
    garder()
    assert "est remise dans" in retablir(cours) and cellule(cours) == JUSTE
    assert [f.read_bytes() for f in dossier_personnel.rglob("*.ipynb")] == [octets]
    assert retablir(cours) == ""


@pytest.mark.parametrize(
    ("avant", "details"),
    [
        ("plus_recent = 1", {"decalage": -10}),
        (None, {"decalage": -10}),  # la leçon a été remise à neuf
        (None, {"notebook": "ma_copie.ipynb"}),
        ("brouillon = 1", {"a_sa_place": False}),
    ],
)
def test_rien_de_plus_recent_n_est_ecrase(cours, avant, details):
    enregistrer(cours, avant)
    octets = notebook(cours).read_bytes()
    garder(**details)
    assert "« atelier reponses 00 » l'affiche" in retablir(cours)
    assert notebook(cours).read_bytes() == octets


def test_le_dernier_essai_revient_et_la_reussite_reste_a_portee(cours, capsys):
    garder("premier = 1", 5)
    garder()
    garder("dernier = 1", 20)
    assert "atelier reponses 00" in retablir(cours) and cellule(cours) == "dernier = 1"
    assert main(["reponses", "00"]) == 0
    sortie = capsys.readouterr().out
    assert JUSTE in sortie and "dernier = 1" in sortie and "premier" not in sortie
    assert main(["reponses", "--toutes"]) == 0 and "premier = 1" in capsys.readouterr().out
    manques = rattrapage.manquantes(cours.lecon("00"), notebook(cours))
    assert "&lt;b&gt;" in rattrapage.montrer("", manques).html


@pytest.mark.parametrize("contenu", [b"", b'{"cells": [', b"[]", b'{"cells": [3]}'])
def test_un_notebook_abime_est_laisse_tel_quel(cours, contenu):
    notebook(cours).write_bytes(contenu)
    garder(decalage=10**9)
    assert "atelier reponses 00" in retablir(cours) and notebook(cours).read_bytes() == contenu


def test_une_ecriture_coupee_a_n_importe_quel_octet_ne_perd_qu_elle_meme(dossier_personnel):
    garder()
    [fichier] = dossier_personnel.rglob("*.jsonl")
    ligne = fichier.read_bytes()
    fichier.write_bytes(ligne + b"".join(ligne[:fin] for fin in range(len(ligne))) + b"\n[]")
    garder("suite = 1")
    assert [reponse.code for reponse in reponses.lire(EXERCICE)] == [JUSTE, "suite = 1"]


def test_un_dossier_inutilisable_est_signale(dossier_personnel):
    (dossier_personnel / "reponses").write_text("")
    [avis] = reponses.garder(EXERCICE, Reponse([JUSTE], 0))
    assert "enregistrez le notebook" in avis and reponses.lire(EXERCICE) == []


def test_la_place_suit_l_apprenant(cours, capsys):
    def adresse(numero):
        return f"/lab/tree/lecons/{cours.lecon(numero).nom}.ipynb"

    assert destination(cours) == adresse("00")
    place.retenir("02")
    assert destination(cours) == adresse("02")
    exercice = cours.lecon("02").exercices[1]
    suivi.enregistrer(exercice.id, False)
    place.retenir("02", au_bout=True)
    assert destination(cours) == f"{adresse('02')}#cell-id=enonce-{exercice.id}"
    assert main(["progression"]) == 0 and exercice.titre in capsys.readouterr().out
    suivi.enregistrer(EXERCICE, True)
    place.retenir("00", au_bout=True)
    assert destination(cours) == adresse("01")
    enregistre.de_la_lecon(cours, cours.lecon("01")).unlink()
    assert destination(cours) == adresse(cours.lecons[2].numero)


def test_la_cellule_retenue_par_le_notebook_passe_avant_le_dernier_exercice(cours):
    suivi.enregistrer(EXERCICE, True)
    contenu = json.loads(notebook(cours).read_bytes())
    for retenue, attendue in [("disparue", f"enonce-{EXERCICE}"), ("demarrage", "demarrage")]:
        contenu["metadata"][enregistre.POSITION] = retenue
        notebook(cours).write_text(json.dumps(contenu))
        assert destination(cours).endswith(f"#cell-id={attendue}")
    garder(decalage=10**9)
    retablir(cours)
    assert destination(cours).endswith(f"#cell-id=enonce-{EXERCICE}")


@pytest.mark.parametrize("contenu", [None, "", "[]", '{"lecon": "77", "au_bout": true}'])
def test_sans_place_utilisable_la_progression_la_donne(cours, contenu, dossier_personnel):
    if contenu is not None:
        (dossier_personnel / "place.json").write_text(contenu)
    assert place.retrouver(cours) is None
    exercice = cours.lecon("03").exercices[0]
    suivi.enregistrer(exercice.id, True)
    assert place.retrouver(cours) == place.Place(cours.lecon("03"), exercice)
