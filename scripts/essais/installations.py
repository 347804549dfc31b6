"""Les quatre façons d'installer le cours, sans être root, dans un chemin à espaces et à accents."""

import shutil
import sys
from collections.abc import Callable
from pathlib import Path

from scripts.essais import parcours
from scripts.essais.terrain import PYTHON_DU_SYSTEME, Compte, Terrain, constater

MAISON = "Élève n° 1 à l'école"


def roue(lieu: Terrain) -> None:
    """une roue construite ici, le Python du système, les versions épinglées"""
    eleve, admin = lieu.compte("eleve", MAISON), lieu.administrateur()
    depot = admin.copier_le_depot("depot")
    admin.lancer(sys.executable, "-m", "hatchling", "build", "-t", "wheel", cwd=depot)
    programmes = _environnement(eleve, PYTHON_DU_SYSTEME)
    paquets = [*(depot / "dist").glob("*.whl"), "-c", depot / "requirements.txt"]
    if uv := shutil.which("uv"):  # bien plus rapide ; l'essai suivant passe toujours par pip
        uv = shutil.copy(uv, lieu.dossier / "uv")
        eleve.lancer(uv, "pip", "install", "--python", programmes / "python", *paquets)
    else:
        eleve.lancer(programmes / "pip", "install", *paquets)
    shutil.rmtree(depot)
    parcours.ouvrir(eleve, programmes / "atelier")
    _utiliser(lieu, eleve, programmes, eleve.maison / "atelier-adk")


def url_git(lieu: Terrain) -> None:
    """pip sur une adresse git, le Python le plus récent, sans épingles, puis une mise à jour"""
    eleve = lieu.compte("eleve", MAISON)
    depot, cours = eleve.copier_le_depot("depot"), eleve.maison / "Mes cours" / "agents été"
    programmes = _environnement(eleve, lieu.python_recent())
    installer = (programmes / "pip", "install", "--upgrade", f"git+{depot.as_uri()}")
    eleve.lancer(*installer)
    parcours.ouvrir(eleve, programmes / "atelier", "--dossier", cours)

    def mettre_a_jour() -> None:
        parcours.publier_une_nouveaute(eleve, programmes, depot)
        eleve.lancer(*installer)
        parcours.ouvrir(eleve, programmes / "atelier")

    _travailler_puis(mettre_a_jour, eleve, programmes, cours)
    _utiliser(lieu, eleve, programmes, cours)


def clone(lieu: Terrain) -> None:
    """git clone et make installer, le Python le plus récent, puis atelier actualiser"""
    eleve = lieu.compte("eleve", MAISON)
    depot, cours = eleve.copier_le_depot("depot"), eleve.maison / "mon cours d'été"
    eleve.lancer("git", "clone", depot, cours)
    eleve.lancer("make", "installer", f"PYTHON={lieu.python_recent()}", cwd=cours)
    programmes = cours / ".venv" / "bin"
    parcours.ouvrir(eleve, programmes / "atelier")

    def mettre_a_jour() -> None:
        parcours.publier_une_nouveaute(eleve, programmes, depot)
        eleve.lancer(programmes / "atelier", "actualiser")
        eleve.lancer("make", "installer", cwd=cours)

    _travailler_puis(mettre_a_jour, eleve, programmes, cours)
    _utiliser(lieu, eleve, programmes, cours)


def conda(lieu: Terrain) -> None:
    """environment.yml, avec micromamba"""
    eleve, prefixe = lieu.compte("eleve"), lieu.dossier / "conda"
    cours, micromamba = eleve.copier_le_depot("mon cours d'été"), lieu.dossier / "micromamba"
    shutil.copy(shutil.which("micromamba") or "micromamba", micromamba)
    prefixe.mkdir()
    eleve.recevoir(prefixe)
    prefixe /= "atelier-adk"
    eleve.lancer(micromamba, "create", "--yes", "-p", prefixe, "-f", "environment.yml", cwd=cours)
    parcours.ouvrir(eleve, prefixe / "bin" / "atelier")
    _utiliser(lieu, eleve, prefixe / "bin", cours)


def _environnement(eleve: Compte, python: Path | str) -> Path:
    eleve.lancer(python, "-m", "venv", "mon environnement")
    return eleve.maison / "mon environnement" / "bin"


def _utiliser(lieu: Terrain, eleve: Compte, programmes: Path, cours: Path) -> None:
    parcours.suivre_le_cours(eleve, programmes, cours, lieu.lecons)
    parcours.noter_les_extremes(eleve, programmes, cours, lieu.lecons)


def _travailler_puis(
    mettre_a_jour: Callable[[], None], eleve: Compte, programmes: Path, cours: Path
) -> None:
    lecon = cours / "lecons" / f"{parcours.LECON}.ipynb"
    vierges, justes = parcours.reponses(lecon), parcours.reponses(cours / "solutions" / lecon.name)
    parcours.repondre(lecon, justes)
    parcours.executer(eleve, programmes, lecon)
    mettre_a_jour()
    assert parcours.NOUVEAUTE in parcours.cellules(lecon).values()
    assert parcours.reponses(lecon) == justes
    score = eleve.lancer(programmes / "atelier", "progression", "02")
    assert f"{len(justes)} exercices réussis sur {len(justes)}" in score, score
    constater("la mise à jour apporte le nouveau texte, garde les réponses et la progression")
    eleve.lancer(programmes / "atelier", "reinitialiser", "02")
    assert parcours.reponses(lecon) == vierges
    sauvegardes = sorted(cours.glob(f"mon_travail/sauvegardes/*/lecons/{lecon.name}"))
    assert parcours.reponses(sauvegardes[-1]) == justes
    constater("atelier reinitialiser remet la leçon à neuf, et en garde une sauvegarde")
