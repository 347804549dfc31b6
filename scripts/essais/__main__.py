"""`python -m scripts.essais [ESSAI…]` installe le cours pour de vrai, puis s'en sert.

Il faut être root sous Linux, sur une machine jetable, avec git, npm, micromamba et Chromium. Les
essais téléchargent des paquets, et créent des comptes Unix qu'ils suppriment à la fin.
"""

import os
import shutil
import sys
import traceback

from atelier.cli._analyseur import Analyseur
from scripts.essais import hub, installations
from scripts.essais.terrain import terrain

ESSAIS = {
    "roue": installations.roue,
    "git": installations.url_git,
    "clone": installations.clone,
    "conda": installations.conda,
    "hub": hub.classe,
}

analyseur = Analyseur(prog="python -m scripts.essais", description=__doc__)
analyseur.add_argument("essais", nargs="*", metavar="ESSAI", help=f"parmi {', '.join(ESSAIS)}")
analyseur.add_argument(
    "--lecons", nargs="+", default=[], metavar="NN", help="celles à exécuter ; toutes par défaut"
)
options = analyseur.parse_args()
if inconnus := set(options.essais) - set(ESSAIS):
    analyseur.error(f"essai inconnu : {', '.join(inconnus)}")
if absents := [nom for nom in ("git", "npm", "micromamba", "useradd") if not shutil.which(nom)]:
    sys.exit(f"Installez d'abord {', '.join(absents)}.")
if os.geteuid() != 0:
    sys.exit("Ces essais créent des comptes Unix : lancez-les en root, sur une machine jetable.")

echecs = []
for nom in options.essais or ESSAIS:
    print(f"\n== {nom} : {ESSAIS[nom].__doc__}", flush=True)
    try:
        with terrain([numero.zfill(2) for numero in options.lecons]) as lieu:
            ESSAIS[nom](lieu)
    except Exception:
        traceback.print_exc()
        echecs.append(nom)
print(f"\nÉchec : {', '.join(echecs)}." if echecs else "\nTous les essais ont réussi.")
sys.exit(1 if echecs else 0)
