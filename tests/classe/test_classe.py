"""Ce qui se vérifie sans hub. Le vrai, avec ses comptes : `python -m scripts.essais hub`."""

import os
import pwd
import shutil
import subprocess
import sys
import tempfile
import tomllib
from urllib.parse import parse_qs, urlsplit

import pytest
import yaml
from traitlets.config import PyFileConfigLoader

from atelier.socle.emplacements import racine
from atelier.socle.fichiers import ecrire_sans_risque
from bancs import memoire
from classe import lien, ramasser
from tests.installation.maquettes import TRAVAIL, V1, V2, notebook, textes


def test_le_lien_tire_le_depot_et_ouvre_la_lecon(capsys):
    depot = "https://git.example.org/été/cours.git?a=1&b=2"
    lien.main(["https://hub.example.org/jupyter/", depot, "02_outils_et_etat.ipynb"])
    adresse = urlsplit(capsys.readouterr().out.strip())
    assert adresse.path == "/jupyter/hub/user-redirect/git-pull"
    assert parse_qs(adresse.query) == {
        "repo": [depot],
        "branch": ["main"],
        "targetPath": ["atelier-adk"],
        "urlpath": ["lab/tree/atelier-adk/lecons/02_outils_et_etat.ipynb"],
    }


@pytest.mark.parametrize("mots", [[], ["hub.example.org", "depot"], ["http://h", "depot", "02"]])
def test_un_lien_mal_demande_rappelle_l_usage(mots):
    with pytest.raises(SystemExit, match="Usage"):
        lien.main(mots)


@pytest.mark.skipif(not shutil.which("git"), reason="git est absent.")
def test_la_fusion_de_git_recoit_l_enonce_corrige_et_garde_la_reponse(tmp_path, monkeypatch):
    monkeypatch.setenv("ATELIER_DEPOT", "file:///srv/cours")
    classe = shutil.copytree(racine() / "classe", tmp_path / "ma classe")
    hub = PyFileConfigLoader(str(classe / "jupyterhub_config.py")).load_config()
    assert hub.JupyterHub.bind_url.startswith("http://127.0.0.1:")
    (cours := tmp_path / "cours").mkdir()

    def git(*arguments):
        env = os.environ | {"GIT_CONFIG_GLOBAL": os.devnull} | hub.Spawner.environment
        auteur = ["-c", "user.name=Essai", "-c", "user.email=essai@localhost"]
        commande = [shutil.which("git"), *auteur, *arguments]
        subprocess.run(commande, cwd=cours, env=env, check=True, capture_output=True)

    def commiter(contenu):
        (cours / "02.ipynb").write_bytes(contenu)
        git("add", "--all")
        git("commit", "-m", "Essai")

    git("init", "--initial-branch=etudiant")
    commiter(notebook(V1))
    git("switch", "--create", "formateur")
    nouveau = V2 | {"enonce-a": "Écrivez a, une chaîne."}
    commiter(notebook(nouveau))
    git("switch", "etudiant")
    # Un éditeur qui réécrit toutes les lignes : sans le pilote, « -Xours » ignorerait la nouveauté.
    commiter(notebook(TRAVAIL).replace(b"\n", b"\n "))
    git("merge", "-Xours", "--no-edit", "formateur")
    assert textes((cours / "02.ipynb").read_bytes()) == nouveau | {
        "reponse-a": TRAVAIL["reponse-a"]
    }


def test_chaque_serveur_a_son_dossier_temporaire_et_arrete_ses_noyaux(tmp_path, monkeypatch):
    monkeypatch.setattr("atelier.installation.hub.brancher", lambda: None)
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    monkeypatch.setenv("TMPDIR", str(tmp_path))
    serveur = PyFileConfigLoader(str(racine() / "classe/jupyter_server_config.py")).load_config()
    assert serveur.MappingKernelManager.cull_idle_timeout == 1800
    [dossier] = tmp_path.iterdir()
    assert os.environ["TMPDIR"] == str(dossier) and dossier.stat().st_mode & 0o777 == 0o700


def test_ramasser_ne_prend_que_les_vrais_fichiers_des_lecons_demandees(
    tmp_path, monkeypatch, capsys
):
    lancer = subprocess.run

    def sans_changer_de_compte(*arguments, user, group, extra_groups, **reglages):
        assert (user, group, extra_groups) == (1234, 5678, [])
        return lancer(*arguments, **reglages)

    monkeypatch.setattr(subprocess, "run", sans_changer_de_compte)
    monkeypatch.setattr(ramasser, "OCTETS_MAX", 10)
    compte = pwd.struct_passwd(("etudiant", "x", 1234, 5678, "", str(tmp_path), ""))
    lecons, sortie = tmp_path / ramasser.LECONS, tmp_path / "copies"
    for nom, contenu in {"01_a": b"1", "02_b": b"2", "03_gros": b"x" * 11, "notes": b"n"}.items():
        ecrire_sans_risque(lecons / f"{nom}.ipynb", contenu)
    (lecons / "02_lien.ipynb").symlink_to(lecons / "01_a.ipynb")
    sortie.mkdir()
    assert ramasser.ramasser(compte, ["02", "03"], sortie) == 1
    assert {f.name: f.read_bytes() for f in sortie.glob("etudiant/*")} == {"02_b.ipynb": b"2"}
    assert capsys.readouterr().out.count("n'est pas ramassé") == 2


def test_ramasser_nomme_un_groupe_inconnu(tmp_path, monkeypatch):
    monkeypatch.setattr(
        sys, "argv", ["", "--groupe", "pas-de-tel-groupe", "--sortie", str(tmp_path)]
    )
    with pytest.raises(SystemExit, match="pas-de-tel-groupe n'existe pas"):
        ramasser.main()


def test_les_valeurs_helm_sont_celles_que_le_banc_verifie():
    texte = (racine() / "classe" / "helm" / "values.yaml").read_text(encoding="utf-8")
    assert texte.startswith("# NON ESSAYÉ")
    assert yaml.safe_load(texte)["singleuser"]["memory"] == {
        "guarantee": f"{memoire.GARANTIE_MIO // 1024}G",
        "limit": f"{memoire.PLAFOND_MIO // 1024}G",
    }


def test_les_valeurs_helm_suivent_le_cours_et_son_lien():
    etudiant = yaml.safe_load((racine() / "classe/helm/values.yaml").read_bytes())["singleuser"]
    projet = tomllib.loads((racine() / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    assert etudiant["image"]["tag"] == projet["version"]
    assert etudiant["defaultUrl"] == lien.tirage("https://git.example.org/cours.git")


def test_le_hub_ouvre_la_premiere_lecon_de_son_depot(tmp_path, monkeypatch):
    fiche = racine() / "lecons/cours/catalogue/02.json"
    ecrire_sans_risque(tmp_path / "mon cours/lecons/cours/catalogue/02.json", fiche.read_bytes())
    monkeypatch.setenv("ATELIER_DEPOT", depot := (tmp_path / "mon cours").as_uri())
    classe = shutil.copytree(racine() / "classe", tmp_path / "classe")
    hub = PyFileConfigLoader(str(classe / "jupyterhub_config.py")).load_config()
    assert hub.Spawner.default_url == lien.tirage(depot, "02_outils_et_etat")


def test_hors_d_un_clone_l_installeur_demande_la_roue(tmp_path):
    classe = shutil.copytree(racine() / "classe", tmp_path / "classe")
    commande = ["bash", classe / "installer.sh", tmp_path / "hub"]
    fin = subprocess.run(commande, capture_output=True, text=True)
    assert fin.returncode == 1 and "ROUE=" in fin.stderr and not (tmp_path / "hub").exists()
