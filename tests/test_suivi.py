import json
import os
import sys

import pytest

from atelier.cli import main
from atelier.exercices import progression, valider
from tests.notation.copies import PREMIER


@pytest.fixture
def essayer(tmp_path, monkeypatch):
    def essayer(dossier, exercice, *echecs):
        """Un essai par message ; vide, il réussit."""
        monkeypatch.setenv("ATELIER_DOSSIER", str(tmp_path / "classe" / dossier))
        for echec in echecs:
            assert progression.enregistrer(exercice, not echec, echec) == []

    return essayer


@pytest.fixture
def suivre(tmp_path, capsys):
    def suivre():
        capsys.readouterr()
        assert main(["suivre", str(tmp_path / "classe")]) == 0
        return capsys.readouterr().out

    return suivre


def test_qui_en_est_ou_et_l_echec_le_plus_frequent(essayer, suivre, tmp_path):
    essayer("ana/atelier-adk/mon_travail", "b", "Autre chose.", "Liste vide.")
    essayer("bob/mon_travail", "b", "Liste vide.")
    essayer("eva", "b", "Autre chose.")
    essayer("zoe", "b", "Autre chose.", "")
    (tmp_path / "classe/noe").mkdir()
    avant = {f: f.stat().st_mtime_ns for f in tmp_path.glob("classe/**/*")}
    assert suivre().splitlines() == [
        "b : 3 en cours, réussi par 1 sur 5",
        "  Échec le plus fréquent (2 étudiants) : Liste vide.",
        "",
        "ana  ✗ b, 2 essais, il y a 0 min ; 0 exercice réussi",
        "bob  ✗ b, 1 essai, il y a 0 min ; 0 exercice réussi",
        "eva  ✗ b, 1 essai, il y a 0 min ; 0 exercice réussi",
        "noe  aucun essai",
        "zoe  ✓ b, 2 essais, il y a 0 min ; 1 exercice réussi",
    ]
    assert {f: f.stat().st_mtime_ns for f in tmp_path.glob("classe/**/*")} == avant


def test_de_deux_essais_de_la_meme_seconde_le_dernier_l_emporte(essayer, suivre):
    for exercice in "aba":
        essayer("zoe", exercice, "Non.")
    assert "zoe  ✗ a, 2 essais" in suivre()


def test_valider_retient_son_echec(essayer, suivre):
    essayer("zoe", PREMIER)
    valider(PREMIER, {"rejouer": lambda niveau, reponses: 1 / 0, "ajuster_niveau": None})
    assert "ZeroDivisionError" in suivre()


def test_un_fichier_etrange_ne_gene_que_son_etudiant(essayer, suivre, tmp_path):
    essayer("zoe", "a", "Couleur \x1b[31m")
    classe = tmp_path / "classe"
    for nom in ("abime", "lien", "tube", "ancien"):
        (classe / nom).mkdir()
    (classe / "abime/progression.json").write_text("{")
    (classe / "lien/progression.json").symlink_to(classe / "zoe/progression.json")
    os.mkfifo(classe / "tube/progression.json")
    fiche = {"reussi": False, "essais": 4, "date": "2020-01-15T12:00:00+01:00"}
    (classe / "ancien/progression.json").write_text(
        json.dumps({"format": 1, "exercices": {"a": fiche}})
    )
    dit = suivre()
    assert dit.count("progression illisible") == 2 and "\x1b" not in dit
    assert "lien    aucun essai" in dit and "ancien  ✗ a, 4 essais, le 1" in dit


def test_dans_un_terminal_l_affichage_suit_la_classe(essayer, suivre, monkeypatch):
    essayer("zoe", "a", "Non.")
    attentes = []

    def attendre(secondes):
        attentes.append(secondes)
        if len(attentes) == 3:
            raise KeyboardInterrupt
        if len(attentes) == 1:
            essayer("zoe", "a", "")

    monkeypatch.setattr("atelier.cli.suivre.time.sleep", attendre)
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    _, avant, apres = suivre().split("En direct")
    assert "✗ a, 1 essai" in avant and "✓ a, 2 essais" in apres


def test_un_dossier_sans_etudiant_est_refuse(tmp_path, capsys):
    (tmp_path / "vide").mkdir()
    assert main(["suivre", str(tmp_path / "vide")]) == main(["suivre", str(tmp_path / "x")]) == 2
    assert "un dossier par étudiant" in capsys.readouterr().err
