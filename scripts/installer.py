# -*- coding: utf-8 -*-
"""Construit .venv. Sans make (Windows) : py scripts/installer.py"""

import os
import subprocess
import sys

RACINE = os.path.dirname(os.path.dirname(os.path.abspath(__file__)))
VENV = os.path.join(RACINE, ".venv")
WINDOWS = os.name == "nt"
PROGRAMMES = os.path.join(".venv", "Scripts" if WINDOWS else "bin")
PYTHON = os.path.join(RACINE, PROGRAMMES, "python")
# La ligne de requirements.txt après laquelle plus rien ne sert à un apprenant.
OUTILS = "# Outils de développement"


def lancer(commande, remede):
    if subprocess.call(commande, cwd=RACINE) != 0:
        sys.exit(remede)


def reutilisable():
    """Vrai si .venv est sain. Déplacé, ses commandes viseraient encore son ancien dossier."""
    pip = [os.path.join(RACINE, PROGRAMMES, "pip"), "--version"]
    try:
        subprocess.check_output(pip, stderr=subprocess.STDOUT)
    except (OSError, subprocess.CalledProcessError):
        return False
    return True


def main():
    if sys.version_info < (3, 11):
        relance = "py scripts/installer.py" if WINDOWS else "make installer PYTHON=python3.11"
        sys.exit(
            "Le cours demande Python 3.11 ou plus récent, et celui-ci est le %d.%d : "
            "installez-en un, puis lancez « %s »." % (sys.version_info[:2] + (relance,))
        )
    print("Installation du cours dans .venv (quelques minutes, une seule fois)…")
    sys.stdout.flush()
    if not reutilisable():
        lancer(
            [sys.executable, "-m", "venv", "--clear", VENV],
            "Python n'a pas pu créer .venv : vérifiez que vous pouvez écrire dans ce dossier et, "
            "sous Debian ou Ubuntu, installez le paquet python3-venv.",
        )
    pip = [PYTHON, "-m", "pip", "install", "--quiet", "--disable-pip-version-check"]
    remede = "pip a échoué (voir ci-dessus) : vérifiez votre connexion, puis recommencez."
    outils = "--outils" in sys.argv
    with open(os.path.join(RACINE, "requirements.txt"), encoding="utf-8") as fichier:
        texte = fichier.read() if outils else fichier.read().partition(OUTILS)[0]
    lancer(pip + ["--compile"] + [x for x in texte.splitlines() if x and x[0] != "#"], remede)
    lancer(pip + ["--no-deps", "--no-build-isolation", "-e", "."], remede)
    lancer(
        [PYTHON, "-m", "compileall", "-q", "lecons"],
        "Un fichier de lecons/ est abîmé (voir ci-dessus) : rétablissez-le avec git.",
    )
    open(os.path.join(VENV, "installe"), "w").close()
    if outils:
        open(os.path.join(VENV, "outils"), "w").close()
    print("Installation terminée. Pour ouvrir le cours : " + os.path.join(PROGRAMMES, "atelier"))


if __name__ == "__main__":
    main()
