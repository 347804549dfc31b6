"""Écrit le projet d'un agent à vous, avec ses tests et sa page web."""

from argparse import ArgumentParser, Namespace
from pathlib import Path


def declarer(analyseur: ArgumentParser) -> None:
    analyseur.add_argument("cible", type=Path, metavar="DOSSIER", help="un dossier neuf, ou vide")


def executer(options: Namespace) -> int:
    from atelier.creation.projet import nouveau_projet

    dossier = nouveau_projet(options.cible)
    print(f"Votre projet est dans {dossier} : lisez d'abord son README.md.")
    print("Dans ce dossier, une fois son environnement installé :")
    print("  pytest    # lancer ses tests, sans clé")
    print("  adk web   # parler à l'agent, qui est dans mon_agent/agent.py")
    return 0
