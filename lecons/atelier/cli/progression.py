"""Montre les exercices réussis, leçon par leçon."""

from argparse import ArgumentParser, Namespace


def declarer(analyseur: ArgumentParser) -> None:
    analyseur.add_argument("lecon", nargs="?", metavar="LECON", help="le détail d'une seule leçon")


def executer(options: Namespace) -> int:
    from atelier.exercices import catalogue, suivi

    if options.lecon:
        print(suivi.dessiner_lecon(catalogue.lecon(options.lecon)))
    else:
        print(suivi.dessiner_cours())
    return 0
