"""Les deux promesses de docs/developper.md, face à la première version publiée."""

import ast
import io
import json
import re
import shutil
import subprocess
import sys
import tarfile
from importlib import import_module

import nbformat
import pytest

from atelier.generation import source
from atelier.generation.definitions import copier
from atelier.socle.emplacements import racine
from scripts.essais.parcours import cellules, repondre, reponses
from tests import cahiers
from tests.notation.copies import noter

PUBLIEE = "a5bfd20"
NUMEROS = [f"{numero:02}" for numero in range(19)]
# Ce que seules les commandes importent : voir « Ce qui ne doit pas casser ».
INTERNES = re.compile(r"atelier\.(cli\.|notation\.(?!lot|listes)|bac_a_sable\.noyau|__main__)")


def git(dossier, *arguments):
    return subprocess.run(["git", *arguments], cwd=dossier, check=True, capture_output=True).stdout


@pytest.fixture(scope="module")
def publiee(tmp_path_factory):
    try:
        archive = git(racine(), "archive", PUBLIEE)
    except (OSError, subprocess.CalledProcessError):
        pytest.skip(f"le commit {PUBLIEE} manque : ce test demande un clone avec son historique")
    dossier = tmp_path_factory.mktemp("publiee")
    with tarfile.open(fileobj=io.BytesIO(archive)) as fichiers:
        fichiers.extractall(dossier, filter="data")
    return dossier


@pytest.mark.parametrize("numero", NUMEROS)
def test_son_corrige_tourne_et_reussit_tout(publiee, tmp_path, numero):
    fichier = next(publiee.glob(f"solutions/{numero}_*.ipynb"))
    fiche = json.loads((publiee / f"lecons/atelier/catalogue/{numero}.json").read_bytes())
    verdicts = cahiers.verdicts(cahiers.executer(nbformat.read(fichier, 4), tmp_path))
    assert verdicts == [(exercice["id"], True) for exercice in fiche["exercices"]]


def test_ses_corriges_ont_tous_les_points(publiee, tmp_path):
    (tmp_path / "copies/zoe").mkdir(parents=True)
    for fichier in publiee.glob("solutions/*.ipynb"):
        shutil.copy(fichier, tmp_path / "copies/zoe")
    copies = noter(tmp_path / "copies", tmp_path / "notes").values()
    fiches = [json.loads(f.read_bytes()) for f in publiee.glob("lecons/atelier/catalogue/*.json")]
    obtenus = {nom: e["points"] for copie in copies for nom, e in copie["exercices"].items()}
    assert len(obtenus) == 69
    assert obtenus == {e["id"]: e["points"] for fiche in fiches for e in fiche["exercices"]}


def test_tout_ce_qu_importent_ses_lecons_ses_agents_et_son_manuel_s_importe(publiee):
    fichiers = [f for d in ("solutions", "docs", "classe") for f in (publiee / d).rglob("*")]
    texte = "\n".join(f.read_text("utf-8") for f in fichiers if f.suffix in (".py", ".md", ".sh"))
    imports = set(
        re.findall(r"from (?:atelier|solutions)[\w.]* import (?:\([^)]*\)|\w+(?:, \w+)*)", texte)
    )
    imports |= {f"import {nom}" for nom in re.findall(r"(?:`|-m )(atelier(?:\.\w+)+)", texte)}
    assert len(imports) > 50
    subprocess.run([sys.executable, "-c", "\n".join(sorted(imports))], cwd=racine(), check=True)


def test_ses_modules_gardent_leurs_fonctions_et_leurs_classes(publiee):
    absents = []
    for fichier in sorted(publiee.glob("lecons/atelier/**/*.py")):
        parties = fichier.relative_to(publiee / "lecons").with_suffix("").parts
        nom = ".".join(parties).removesuffix(".__init__")
        if INTERNES.match(nom) or "._" in nom:
            continue
        module = import_module(nom)
        definis = [n.name for n in ast.parse(fichier.read_bytes()).body if hasattr(n, "name")]
        absents += [f"{nom}.{d}" for d in definis if d[0] != "_" and not hasattr(module, d)]
    assert absents == []


def test_ses_sources_se_generent_encore(publiee):
    for fichier in publiee.glob("solutions/sources/*.py"):
        for bloc in source.lire(fichier).blocs:
            assert "\nfrom solutions." not in "\n" + copier(bloc.texte, racine())


def test_un_ancien_chemin_donne_le_module_meme():
    assert import_module("atelier.projet.boutique") is import_module("cours.projet.boutique")
    with pytest.raises(ModuleNotFoundError, match="atelier.projet.absent"):
        import_module("atelier.projet.absent")


def test_actualiser_son_clone_garde_les_reponses_et_la_progression(publiee, tmp_path):
    amont, clone = tmp_path / "amont.git", tmp_path / "clone"
    git(tmp_path, "init", "--bare", "--initial-branch=main", amont)
    git(amont, "fetch", racine(), "HEAD:refs/heads/main")
    git(tmp_path, "clone", amont, clone)
    git(clone, "reset", "--hard", PUBLIEE)
    justes = {f.name: reponses(f) for f in publiee.glob("solutions/*.ipynb")}
    for nom, solutions in justes.items():
        repondre(clone / "lecons" / nom, solutions)
    cahiers.executer(nbformat.read(clone / "lecons/00_prise_en_main.ipynb", 4), clone / "lecons")

    def atelier(*arguments):
        commande = [sys.executable, "-m", "atelier", *arguments]
        return subprocess.check_output(commande, cwd=clone / "lecons", text=True)

    assert "Le cours est à jour." in atelier("actualiser")
    assert git(clone, "rev-parse", "HEAD") == git(racine(), "rev-parse", "HEAD")
    assert {nom: reponses(clone / "lecons" / nom) for nom in justes} == justes
    assert "1 exercice réussi sur 1" in atelier("progression", "00")
    projet = clone / "lecons/18_projet_final.ipynb"
    assert "from cours.projet" in "".join(cellules(projet).values())
    verdicts = cahiers.verdicts(cahiers.executer(nbformat.read(projet, 4), clone / "lecons"))
    assert [reussi for _, reussi in verdicts] == [True, True]
