"""Écrit le projet d'un agent à vous, avec ses tests et sa page web."""

from argparse import ArgumentParser, Namespace
from pathlib import Path


def declarer(analyseur: ArgumentParser) -> None:
    analyseur.add_argument("cible", type=Path, metavar="DOSSIER", help="un dossier neuf, ou vide")
    analyseur.add_argument(
        "--actualiser", action="store_true", help="met à jour le service web d'un projet existant"
    )


def actualiser(cible: Path) -> int:
    from atelier.creation.projet import actualiser_le_projet

    if ancien := actualiser_le_projet(cible):
        print(
            f"Le service est à jour. L'ancien, avec vos éventuelles retouches, est dans {ancien}."
        )
    else:
        print("Le service était déjà à jour.")
    print("Dans le projet, lancez « pip install -r requirements.txt », puis redémarrez le serveur.")
    return 0


def executer(options: Namespace) -> int:
    from atelier.creation.projet import nouveau_projet

    if options.actualiser:
        return actualiser(options.cible)
    dossier = nouveau_projet(options.cible)
    print(f"Votre projet est dans {dossier} : lisez d'abord son README.md.")
    print("Dans ce dossier, une fois son environnement installé :")
    print("  pytest    # lancer ses tests, sans clé")
    print("  adk web   # parler à l'agent, qui est dans mon_agent/agent.py")
    return 0
