"""Montre en direct où en est chaque étudiant, sur un hub ou un disque partagé. N'écrit rien."""

import sys
import time
from argparse import ArgumentParser, Namespace
from contextlib import suppress
from datetime import datetime
from pathlib import Path

from atelier.cli._terminal import dire

SECONDES = 3
_EFFACER = "\x1b[H\x1b[2J\x1b[3J"


def declarer(analyseur: ArgumentParser) -> None:
    option = analyseur.add_argument
    option("classe", type=Path, metavar="DOSSIER", help="il contient un dossier par étudiant")
    option("--une-fois", action="store_true", help="affiche l'état présent, puis s'arrête")


def executer(options: Namespace) -> int:
    from atelier import suivi

    en_direct, affichees = sys.stdout.isatty() and not options.une_fois, None
    with suppress(KeyboardInterrupt):
        while en_direct or affichees is None:
            classe = suivi.lire_la_classe(options.classe)
            lignes = list(suivi.decrire(classe, datetime.now().astimezone()))
            if lignes != affichees:
                if en_direct:
                    print(f"{_EFFACER}En direct. Pour arrêter : Ctrl+C.\n")
                for ligne in lignes:
                    dire(ligne)
                affichees = lignes
            if en_direct:
                time.sleep(SECONDES)
    return 0
