# -*- coding: utf-8 -*-
"""Construit .venv. Sans make (Windows) : py scripts/installer.py"""

import os
import subprocess
import sys

RACINE = os.path.dirname(os.path.dirname(os.path.abspath(__file__)))
VENV = os.path.join(RACINE, ".venv")
PYTHON = os.path.join(VENV, "Scripts" if os.name == "nt" else "bin", "python")


def lancer(commande, remede):
    if subprocess.call(commande, cwd=RACINE) != 0:
        sys.exit(remede)


def main():
    if sys.version_info < (3, 11):
        sys.exit(
            "Le cours demande Python 3.11 ou plus récent, et celui-ci est le %d.%d : "
            "installez-en un, puis lancez « make installer PYTHON=python3.11 »."
            % sys.version_info[:2]
        )
    print("Installation du cours dans .venv (quelques minutes, une seule fois)…")
    sys.stdout.flush()
    lancer(
        [sys.executable, "-m", "venv", VENV],
        "Python n'a pas pu créer .venv : sous Debian ou Ubuntu, installez le paquet python3-venv.",
    )
    pip = [PYTHON, "-m", "pip", "install", "--quiet", "--disable-pip-version-check"]
    remede = "pip a échoué (voir ci-dessus) : vérifiez votre connexion, puis recommencez."
    lancer(pip + ["--compile", "-r", "requirements.txt"], remede)
    lancer(pip + ["--no-deps", "--no-build-isolation", "-e", "."], remede)
    lancer(
        [PYTHON, "-m", "compileall", "-q", os.path.join("lecons", "atelier")],
        "Un fichier de lecons/atelier est abîmé (voir ci-dessus) : rétablissez-le avec git.",
    )
    open(os.path.join(VENV, "installe"), "w").close()
    print("Installation terminée.")


if __name__ == "__main__":
    main()
