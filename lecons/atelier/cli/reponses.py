"""Affiche les réponses que vous avez validées, même si le notebook les a perdues."""

from argparse import ArgumentParser, Namespace

from atelier.cli._cours import declarer_le_cours


def declarer(analyseur: ArgumentParser) -> None:
    analyseur.add_argument("lecon", nargs="?", metavar="LECON", help="celles d'une seule leçon")
    analyseur.add_argument(
        "--toutes",
        action="store_true",
        help="tous les essais, et pas seulement le dernier et la dernière réussite",
    )
    declarer_le_cours(analyseur)


def executer(options: Namespace) -> int:
    from atelier.exercices import reponses

    lecons = [options.cours.lecon(options.lecon)] if options.lecon else options.cours.lecons
    choisir = reponses.lire if options.toutes else reponses.principales
    blocs = [
        f"# Leçon {lecon.numero}, {exercice.titre} ({reponse.legende})\n{reponse.code.rstrip()}"
        for lecon in lecons
        for exercice in lecon.exercices
        for reponse in choisir(exercice.id)
    ]
    print(
        "\n\n\n".join(blocs) or "Aucune réponse n'est gardée ici : c'est `valider` qui les garde."
    )
    return 0
