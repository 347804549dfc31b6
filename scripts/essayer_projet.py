"""`python -m scripts.essayer_projet` : installe vraiment le projet d'`atelier nouveau`, et l'essaie."""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

from atelier import nouveau_projet
from atelier.socle.emplacements import racine


def main() -> None:
    with tempfile.TemporaryDirectory() as dossier:
        projet = nouveau_projet(Path(dossier, "mon projet"))
        environnement = projet / ".venv"
        pip = [environnement / "bin/python", "-m", "pip", "--disable-pip-version-check"]
        subprocess.run([sys.executable, "-m", "venv", environnement], check=True)
        # --no-deps, puis check : un paquet absent de la liste ferait échouer l'essai.
        subprocess.run(
            [*pip, "install", "-q", "--no-deps", "-r", projet / "requirements.txt"], check=True
        )
        subprocess.run([*pip, "check"], check=True)
        subprocess.run(
            [sys.executable, "-m", "pytest", "-q", "tests/creation/test_projet_installe.py"],
            cwd=racine(),
            env=os.environ | {"ENVIRONNEMENT_DU_PROJET": str(environnement)},
            check=True,
        )


if __name__ == "__main__":
    main()
