"""Vérifie l'installation et les réglages, et dit comment réparer."""

from argparse import ArgumentParser, Namespace

from atelier.cli._cours import declarer_le_cours
from atelier.socle.francais import compter


def declarer(analyseur: ArgumentParser) -> None:
    analyseur.add_argument(
        "--modele",
        "--modèle",
        action="store_true",
        help="essaie aussi le modèle : un tour avec un outil, qui peut être facturé",
    )
    declarer_le_cours(analyseur)


def executer(options: Namespace) -> int:
    from atelier.diagnostic import diagnostiquer

    etats = []
    for sujet, constat in diagnostiquer(appeler_le_modele=options.modele):
        etats.append(constat.etat)
        print(f"{f'[{constat.etat}]':<11} {sujet} : {constat.texte}", flush=True)
    if erreurs := etats.count("erreur"):
        print(f"\n{compter(erreurs, 'erreur')} à corriger.")
        return 1
    print("\nLe cours peut s'ouvrir." if "attention" in etats else "\nTout est prêt.")
    return 0
