"""Remet une leçon à neuf, après avoir sauvegardé votre version."""

from argparse import ArgumentParser, Namespace

from atelier.cli._cours import declarer_le_cours


def declarer(analyseur: ArgumentParser) -> None:
    analyseur.add_argument("lecon", metavar="LECON", help="le numéro de la leçon, par exemple 02")
    declarer_le_cours(analyseur)


def executer(options: Namespace) -> int:
    from atelier.installation.remise_a_zero import reinitialiser, trouver

    racine = options.cours.racine
    print(reinitialiser(racine, trouver(racine, options.lecon)))
    return 0
