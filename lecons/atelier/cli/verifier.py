"""Prouve chaque exercice : son départ et ses réponses fausses échouent, ses réponses justes passent."""

import os
from argparse import ArgumentParser, Namespace
from textwrap import indent

from atelier.cli._cours import declarer_le_cours
from atelier.socle.erreurs import ErreurAtelier
from atelier.socle.francais import accorder, compter

NOYAUX_MAX = 4


def declarer(analyseur: ArgumentParser) -> None:
    option = analyseur.add_argument
    option("lecons", nargs="*", metavar="LECON", help="numéros des leçons ; toutes par défaut")
    declarer_le_cours(analyseur)


def executer(options: Namespace) -> int:
    from concurrent.futures import ThreadPoolExecutor

    from atelier.generation import controle, source
    from atelier.preuves.lecon import prouver

    cours = options.cours
    if not source.fichiers(cours.racine) and not cours.manifeste.reprendre:
        raise ErreurAtelier(
            f"Aucune source dans {cours.sources} : cette commande demande le cours complet."
        )
    controle.exiger_un_cours_pret(cours, options.lecons)
    lecons = [cours.lecon(numero) for numero in options.lecons] or cours.lecons
    prouves, defauts = 0, 0
    fils = ThreadPoolExecutor(min(os.cpu_count() or 1, NOYAUX_MAX))
    try:
        for rapport in fils.map(lambda lecon: prouver(cours, lecon), lecons):
            lecon = rapport.lecon
            print(
                f"{'✗' if rapport.defauts else '✓'} {lecon.numero} · {lecon.titre} : "
                f"{_prouves(len(rapport.prouves))} sur {len(lecon.exercices)}, "
                f"par {compter(rapport.reponses, 'réponse')}",
                *(indent(defaut, "    ") for defaut in rapport.defauts),
                sep="\n",
                flush=True,
            )
            prouves, defauts = prouves + len(rapport.prouves), defauts + len(rapport.defauts)
    finally:
        fils.shutdown(cancel_futures=True)
    print(f"{compter(defauts, 'défaut')} à corriger." if defauts else f"{_prouves(prouves)}.")
    return 1 if defauts else 0


def _prouves(nombre: int) -> str:
    return f"{compter(nombre, 'exercice')} {accorder(nombre, 'prouvé')}"
