"""Écrit un petit cours qui fonctionne, pour y ajouter vos leçons."""

import shlex
from argparse import ArgumentParser, Namespace
from pathlib import Path


def declarer(analyseur: ArgumentParser) -> None:
    analyseur.add_argument("cible", type=Path, metavar="DOSSIER", help="un dossier neuf, ou vide")


def executer(options: Namespace) -> int:
    from atelier.creation import creer

    dossier = options.cible.expanduser()
    creer(dossier)
    nom = shlex.quote(str(dossier))
    print(f"Votre cours est dans {dossier} : lisez d'abord son README.md.")
    print(f"  atelier ouvrir --cours {nom}     # voir sa leçon dans JupyterLab")
    print(f"  atelier verifier --cours {nom}   # prouver son exercice")
    return 0
