import json
import shutil

import pytest

from atelier.cli import main
from atelier.socle.emplacements import racine


@pytest.fixture
def cours(tmp_path, monkeypatch):
    shutil.copytree(racine() / "solutions/agents/tuteur", tmp_path / "solutions/agents/tuteur")
    (tmp_path / "solutions/sources").mkdir()
    shutil.copy(racine() / "solutions/sources/02_outils_et_etat.py", tmp_path / "solutions/sources")
    sans = shutil.ignore_patterns("catalogue", "__pycache__")
    shutil.copytree(racine() / "lecons/cours", tmp_path / "lecons/cours", ignore=sans)
    monkeypatch.chdir(tmp_path)
    assert main(["generer"]) == 0
    return tmp_path


def remplacer(fichier, avant, apres):
    texte = fichier.read_text(encoding="utf-8")
    assert avant in texte
    fichier.write_text(texte.replace(avant, apres), encoding="utf-8")


def lecon(cours):
    return cours / "lecons/02_outils_et_etat.ipynb"


def source(cours):
    return cours / "solutions/sources/02_outils_et_etat.py"


def test_memes_octets_meme_avec_des_fins_de_ligne_windows(cours):
    premier = lecon(cours).read_bytes()
    lecon(cours).unlink()
    source(cours).write_bytes(b"\xef\xbb\xbf" + source(cours).read_bytes().replace(b"\n", b"\r\n"))
    assert main(["generer"]) == 0 and lecon(cours).read_bytes() == premier


def test_changer_l_agent_perime_la_lecon(cours):
    remplacer(cours / "solutions/agents/tuteur/agent.py", "tuteur patient", "tuteur pressé")
    assert main(["generer", "--verifier"]) == 1
    assert "pressé" not in lecon(cours).read_text(encoding="utf-8")
    assert main(["generer"]) == main(["generer", "--verifier", "--strict"]) == 0
    assert "pressé" in lecon(cours).read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("avant", "apres"),
    [
        ("raise NotImplementedError", "return 1"),
        ('"outputs": []', '"outputs": [{"output_type": "stream", "name": "stdout", "text": "x"}]'),
        ('"cells"', "fichier abîmé"),
    ],
)
def test_le_travail_de_l_apprenant_survit(cours, dossier_personnel, avant, apres):
    remplacer(lecon(cours), avant, apres)
    travail = lecon(cours).read_bytes()
    remplacer(source(cours), "Un bon tuteur", "Un excellent tuteur")
    assert main(["generer"]) == main(["generer", "--verifier"]) == 0
    assert main(["generer", "--verifier", "--strict"]) == 1
    assert lecon(cours).read_bytes() == travail

    assert main(["generer", "--forcer"]) == 0 and lecon(cours).read_bytes() != travail
    assert [copie.read_bytes() for copie in dossier_personnel.rglob("*.ipynb")] == [travail]


def test_ouvrir_et_enregistrer_ne_perime_rien(cours):
    notebook = json.loads(lecon(cours).read_bytes())
    notebook["metadata"]["language_info"]["version"] = "3.11"
    notebook["cells"][1]["metadata"]["trusted"] = True
    lecon(cours).write_text(json.dumps(notebook))
    assert main(["generer", "--verifier"]) == 0


@pytest.mark.parametrize(
    ("avant", "apres", "message"),
    [
        ("import ajuster_niveau", "import ajuster", "ne définit pas ajuster"),
        ("# %% solution=true", "# %%", "demande un départ, des indices, puis une solution"),
        ("- [x]", "- [ ]", "dont un seul"),
    ],
)
def test_une_source_fautive_est_nommee(cours, capsys, avant, apres, message):
    remplacer(source(cours), avant, apres)
    assert main(["generer"]) == 2
    erreur = capsys.readouterr().err
    assert "02_outils_et_etat.py" in erreur and message in erreur
