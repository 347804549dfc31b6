"""Le vrai nbgrader, installé à part : `python -m scripts.pair_nbgrader`."""

import csv
import os
import shutil
import subprocess
import sys
from pathlib import Path

RACINE = Path(__file__).resolve().parents[1]
VERSIONS = RACINE / "tests" / "requirements-nbgrader.txt"
DOSSIER = RACINE / "build" / "nbgrader"
DEVOIR = "atelier"


def est_installe() -> bool:
    temoin = DOSSIER / VERSIONS.name
    return temoin.is_file() and temoin.read_bytes() == VERSIONS.read_bytes()


def installer() -> None:
    """Seulement ce qui manque à .venv, dans un dossier que JupyterLab ne voit pas."""
    if not est_installe():
        shutil.rmtree(DOSSIER, ignore_errors=True)
        pip = [sys.executable, "-m", "pip", "install", "--quiet", "--disable-pip-version-check"]
        subprocess.run([*pip, "--no-deps", "--target", DOSSIER, "-r", VERSIONS], check=True)
        shutil.copy(VERSIONS, DOSSIER)


def lancer(cours: Path, *arguments: str) -> None:
    chemins = os.pathsep.join(filter(None, [os.environ.get("PYTHONPATH"), str(DOSSIER)]))
    programmes = [str(DOSSIER / "bin"), str(Path(sys.executable).parent), *os.get_exec_path()]
    environnement = os.environ | {
        "PYTHONPATH": chemins,
        "PATH": os.pathsep.join(programmes),
        "JUPYTER_PREFER_ENV_PATH": "1",
        "ATELIER_DOSSIER": str(cours / "travail"),
    }
    commande = [sys.executable, "-m", "nbgrader", *arguments]
    fin = subprocess.run(commande, cwd=cours, env=environnement, capture_output=True, text=True)
    if fin.returncode:
        raise RuntimeError(f"nbgrader {arguments[0]} a échoué :\n{fin.stderr[-3000:]}")


def preparer(cours: Path, sujet: Path, copies: dict[str, bytes]) -> None:
    """Un cours nbgrader, monté comme le dit docs/enseigner.md, avec une copie par étudiant."""
    (cours / "source" / DEVOIR).mkdir(parents=True)
    shutil.copy(sujet, cours / "source" / DEVOIR)
    lancer(cours, "generate_assignment", DEVOIR, "--ClearSolutions.enabled=False")
    for etudiant, contenu in copies.items():
        (dossier := cours / "submitted" / etudiant / DEVOIR).mkdir(parents=True)
        (dossier / sujet.name).write_bytes(contenu)


def noter(cours: Path) -> None:
    lancer(cours, "autograde", DEVOIR, "--Execute.timeout=600")


def notes(cours: Path) -> dict[str, tuple[float, float]]:
    """Les points de chaque étudiant, et leur maximum."""
    lancer(cours, "export")
    with (cours / "grades.csv").open(encoding="utf-8") as fichier:
        lignes = list(csv.DictReader(fichier))
    return {
        ligne["student_id"]: (float(ligne["score"]), float(ligne["max_score"])) for ligne in lignes
    }


if __name__ == "__main__":
    installer()
