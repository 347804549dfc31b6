"""Prouve chaque exercice : son départ et ses réponses fausses échouent, ses réponses justes passent."""

import os
from argparse import ArgumentParser, Namespace
from collections.abc import Callable, Iterator, Sequence
from textwrap import indent
from typing import TypeVar

from atelier.cli._cours import declarer_le_cours
from atelier.cours import Cours, Lecon
from atelier.socle.erreurs import ErreurAtelier
from atelier.socle.francais import accorder, compter

NOYAUX_MAX = 4
_T = TypeVar("_T")


def declarer(analyseur: ArgumentParser) -> None:
    option = analyseur.add_argument
    option("lecons", nargs="*", metavar="LECON", help="numéros des leçons ; toutes par défaut")
    option("--mutants", action="store_true", help="essaie aussi les mutants de chaque solution")
    option("--echantillon", type=int, metavar="N", help="seulement N mutants par exercice")
    option("--graine", default="0", help="celle qui tire l'échantillon ; 0 par défaut")
    declarer_le_cours(analyseur)


def executer(options: Namespace) -> int:
    from atelier.generation import controle, source

    cours = options.cours
    if options.echantillon is not None and (not options.mutants or options.echantillon < 1):
        raise ErreurAtelier("Un échantillon se demande ainsi : --mutants --echantillon 5.")
    if not source.fichiers(cours.racine) and not cours.manifeste.reprendre:
        raise ErreurAtelier(
            f"Aucune source dans {cours.sources} : cette commande demande le cours complet."
        )
    controle.exiger_un_cours_pret(cours, options.lecons)
    lecons = [cours.lecon(numero) for numero in options.lecons] or cours.lecons
    defauts = _prouver(cours, lecons)
    if options.mutants and not defauts:
        defauts = _muter(cours, lecons, options.echantillon, options.graine)
    if defauts:
        print(f"{compter(defauts, 'défaut')} à corriger.")
    return 1 if defauts else 0


def _prouver(cours: Cours, lecons: Sequence[Lecon]) -> int:
    from atelier.preuves.lecon import prouver

    prouves, defauts = 0, 0
    for rapport in _de_front(lambda lecon: prouver(cours, lecon), lecons):
        score = f"{_accorder(len(rapport.prouves), 'exercice', 'prouvé')} sur {len(rapport.lecon.exercices)}"
        _afficher(
            rapport.lecon, f"{score}, par {compter(rapport.reponses, 'réponse')}", rapport.defauts
        )
        prouves, defauts = prouves + len(rapport.prouves), defauts + len(rapport.defauts)
    if not defauts:
        print(f"{_accorder(prouves, 'exercice', 'prouvé')}.")
    return defauts


def _muter(cours: Cours, lecons: Sequence[Lecon], echantillon: int | None, graine: str) -> int:
    from atelier.preuves.mutants import Bilan, eprouver

    def resumer(bilans: Sequence[Bilan]) -> str:
        refuses = _accorder(sum(b.refuses for b in bilans), "mutant", "refusé")
        equivalents = compter(sum(b.equivalents for b in bilans), "équivalent")
        return (
            f"{refuses}, {equivalents}, {compter(sum(b.survivants for b in bilans), 'survivant')}"
        )

    bilans = []
    for bilan in _de_front(lambda lecon: eprouver(cours, lecon, echantillon, graine), lecons):
        _afficher(bilan.lecon, resumer([bilan]), bilan.defauts)
        bilans.append(bilan)
    tirage = f", sur {echantillon} au plus par exercice (graine {graine})" if echantillon else ""
    print(f"{resumer(bilans)}{tirage}.")
    return sum(len(bilan.defauts) for bilan in bilans)


def _de_front(travail: Callable[[Lecon], _T], lecons: Sequence[Lecon]) -> Iterator[_T]:
    from concurrent.futures import ThreadPoolExecutor

    fils = ThreadPoolExecutor(min(os.cpu_count() or 1, NOYAUX_MAX))
    try:
        yield from fils.map(travail, lecons)
    finally:
        fils.shutdown(cancel_futures=True)


def _afficher(lecon: Lecon, resume: str, defauts: Sequence[str]) -> None:
    titre = f"{'✗' if defauts else '✓'} {lecon.numero} · {lecon.titre} : {resume}"
    print(titre, *(indent(defaut, "    ") for defaut in defauts), sep="\n", flush=True)


def _accorder(nombre: int, nom: str, participe: str) -> str:
    return f"{compter(nombre, nom)} {accorder(nombre, participe)}"
