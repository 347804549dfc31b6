"""Un étudiant reçoit une édition par semaine, et n'a qu'un dossier."""

import json
import shutil

import pytest

from atelier.cli import main
from atelier.installation import operation
from atelier.socle.fichiers import somme_de_controle
from tests.distribution.test_edition import LECON, atelier, contenu, distribuer
from tests.notation.copies import FAUSSE, PREMIER


@pytest.fixture(scope="module")
def editions(tmp_path_factory):
    dossier = tmp_path_factory.mktemp("editions")
    assert distribuer(dossier / "1", "02", "--examen") == 0
    assert distribuer(dossier / "2", "03", "--examen", "--corrigees", "02") == 0
    assert distribuer(dossier / "3", "04", "--examen") == 0
    return dossier


@pytest.fixture
def cours(editions, tmp_path, monkeypatch):
    """La première édition, où l'étudiant a répondu."""
    dossier = shutil.copytree(editions / "1", tmp_path / "mon cours")
    ecrire(dossier / LECON, {f"reponse-{PREMIER}": FAUSSE, "etudiant": 'ETUDIANT = "Zoé"'})
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("ATELIER_COURS", str(dossier))
    return dossier


def ecrire(fichier, nouveaux):
    notebook = json.loads(fichier.read_bytes())
    for cellule in notebook["cells"]:
        cellule["source"] = nouveaux.get(cellule["id"], cellule["source"])
    fichier.write_text(json.dumps(notebook))


def textes(fichier):
    return {c["id"]: "".join(c["source"]) for c in json.loads(fichier.read_bytes())["cells"]}


def ajouter(edition):
    return main(["actualiser", str(edition)])


def lecons(cours):
    return [fichier.name[:2] for fichier in sorted(cours.glob("lecons/*.ipynb"))]


def retoucher(edition, copie, fichiers):
    """Une autre version du cours. `None` retire un fichier."""
    shutil.copytree(edition, copie)
    for nom, octets in fichiers.items():
        (copie / nom).unlink() if octets is None else (copie / nom).write_bytes(octets)
    (copie / ".edition.json").unlink()
    sommes = list(map(somme_de_controle, contenu(copie).values()))
    (copie / ".edition.json").write_text(json.dumps(sommes))
    return copie


def test_trois_semaines_dans_un_seul_dossier(editions, cours, tmp_path):
    assert "atelier actualiser" in atelier(cours, "progression", "03").stderr
    archive = shutil.make_archive(tmp_path / "semaine 2", "zip", editions, "2")
    for edition in (archive, editions / "3"):
        fin = atelier(cours, "actualiser", edition)
        assert fin.returncode == 0 and "Nouvelle leçon" in fin.stdout, fin.stderr
        assert "dépendances" not in fin.stdout and "votre version" not in fin.stdout
    lecon = textes(cours / LECON)
    assert lecon[f"reponse-{PREMIER}"] == FAUSSE and lecon["etudiant"] == 'ETUDIANT = "Zoé"'
    assert list(lecon) == list(textes(editions / "2" / LECON)) and f"solution-{PREMIER}" in lecon
    assert lecons(cours) == ["02", "03", "04"]
    progression = atelier(cours, "progression").stdout.splitlines()
    assert [ligne[:2] for ligne in progression[1:]] == ["02", "03", "04"]


def test_la_meme_edition_deux_fois_ne_change_rien(editions, cours):
    assert ajouter(editions / "2") == 0
    avant = contenu(cours)
    assert ajouter(editions / "2") == 0 and contenu(cours) == avant


def test_une_semaine_manquee_s_ajoute_sans_retour_en_arriere(editions, cours):
    assert ajouter(editions / "3") == 0
    accueil = (cours / "README.md").read_bytes()
    assert ajouter(editions / "2") == 0
    assert lecons(cours) == ["02", "03", "04"] and (cours / "README.md").read_bytes() == accueil
    assert f"solution-{PREMIER}" in textes(cours / LECON)
    assert ajouter(editions / "1") == 0
    assert f"solution-{PREMIER}" in textes(cours / LECON)


def test_un_notebook_copie_a_la_main_garde_son_travail(editions, cours, capsys):
    [suivante] = (editions / "2").glob("lecons/03_*.ipynb")
    ecrire(copie := shutil.copy(suivante, cours / "lecons" / suivante.name), {"etudiant": "moi"})
    assert ajouter(editions / "2") == 0
    assert textes(copie)["etudiant"] == "moi" and "votre version" not in capsys.readouterr().out


def test_le_moteur_et_les_dependances_suivent_mais_pas_un_fichier_modifie(
    editions, cours, tmp_path, capsys
):
    changes = {"lecons/atelier/cli/nouveau.py": None, "requirements.txt": b"autre==1"}
    edition = retoucher(editions / "3", tmp_path / "4", changes)
    (cours / "donnees/questions.json").write_text("les miennes")
    (cours / "lecons/atelier/a_moi.py").write_text("a_moi = 1")
    assert ajouter(edition) == 0
    assert not (cours / "lecons/atelier/cli/nouveau.py").exists()
    assert (cours / "donnees/questions.json").read_text() == "les miennes"
    assert (cours / "lecons/atelier/a_moi.py").exists()
    assert "dépendances ont changé" in capsys.readouterr().out


def test_un_ajout_interrompu_se_termine_a_la_commande_suivante(editions, cours, monkeypatch):
    ecrire_sans_risque = operation.ecrire_sans_risque

    def couper(fichier, *arguments):
        ecrire_sans_risque(fichier, *arguments)
        if fichier == cours / LECON:
            raise KeyboardInterrupt

    with monkeypatch.context() as panne:
        panne.setattr(operation, "ecrire_sans_risque", couper)
        assert ajouter(editions / "2") == 130
    assert main(["progression"]) == 0
    assert lecons(cours) == ["02", "03"] and textes(cours / LECON)[f"reponse-{PREMIER}"] == FAUSSE


def test_ce_qui_n_est_pas_une_edition_entiere_de_ce_cours_est_refuse(
    editions, cours, tmp_path, capsys
):
    autre = retoucher(editions / "3", tmp_path / "a", {"lecons/cours/cours.toml": b'titre = "X"'})
    incomplete = shutil.copytree(editions / "3", tmp_path / "b")
    (incomplete / "lecons/cours/catalogue/04.json").unlink()
    causes = {
        autre: "celle de « X »",
        incomplete: "manquent ou ont changé",
        editions: "plusieurs éditions",
        editions / "2" / LECON: "pas un zip",
        tmp_path / "absent.zip": "vérifiez ce chemin",
    }
    travail = (cours / LECON).read_bytes()
    for source, cause in causes.items():
        assert ajouter(source) == 2 and cause in capsys.readouterr().err
    assert lecons(cours) == ["02"] and (cours / LECON).read_bytes() == travail
