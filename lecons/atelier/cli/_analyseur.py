"""argparse, en français."""

import argparse
import re
from typing import Any, NoReturn

_TRADUCTIONS = {
    r"^usage:": "usage :",
    r"^positional arguments:": "arguments :",
    r"^(options|verbes):": r"\1 :",
    r"unrecognized arguments:": "arguments inconnus :",
    r"the following arguments are required:": "il manque",
    r"invalid choice: (.+) \(choose from (.+)\)": r"\1 n'existe pas ; choisissez parmi \2",
    r"invalid \w+ value:": "valeur incorrecte :",
    r"expected (one|at least one) argument": "il manque sa valeur",
    r"not allowed with argument": "incompatible avec",
    r"^argument (\S+):": r"\1 :",
}


def _traduire(texte: str) -> str:
    for anglais, francais in _TRADUCTIONS.items():
        texte = re.sub(anglais, francais, texte, flags=re.MULTILINE)
    return texte


class Analyseur(argparse.ArgumentParser):
    def __init__(self, **reglages: Any) -> None:
        super().__init__(**reglages, add_help=False, allow_abbrev=False)
        self.add_argument("-h", "--help", action="help", help="affiche cette aide")

    def format_help(self) -> str:
        return _traduire(super().format_help())

    def error(self, message: str) -> NoReturn:
        self.exit(2, f"{self.prog} : {_traduire(message)}. Voir « {self.prog} --help ».\n")
