"""Retrouver une leçon telle qu'elle est publiée, même si l'enseignant a travaillé dans la sienne."""

import hashlib
import json
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import cache, cached_property
from typing import Any

from atelier.exercices import catalogue
from atelier.installation.remise_a_zero import original
from atelier.reglages import ErreurAtelier, racine


@dataclass(frozen=True)
class Reference:
    lecon: catalogue.Lecon
    notebook: dict[str, Any]
    intacte: bool
    """Faux si l'on n'a trouvé qu'un notebook retouché, réduit à ce qui en est sûr."""

    @cached_property
    def textes(self) -> dict[str, str]:
        """Le texte de chaque cellule, par identifiant et dans l'ordre."""
        return {c["id"]: "".join(c["source"]) for c in self.notebook["cells"]}

    def solution(self, exercice: str) -> str:
        """La solution publiée ; vide dans une édition d'examen."""
        bloc = re.search(r"```python\n(.*)\n```", self.textes.get(f"solution-{exercice}", ""), re.S)
        return bloc[1] if bloc else ""


@cache
def reference(numero: str) -> Reference:
    from atelier.generation.notebook import empreinte

    lecon, retouches = catalogue.lecon(numero), []
    for octets in _exemplaires(lecon):
        with suppress(ValueError, KeyError, TypeError):
            notebook = json.loads(octets)
            notebook["cells"] = [c for c in notebook["cells"] if "".join(c["source"]).strip()]
            if not {f"reponse-{e.id}" for e in lecon.exercices} <= {
                c["id"] for c in notebook["cells"]
            }:
                continue
            if empreinte(notebook["cells"]) == notebook["metadata"]["atelier"]["empreinte"]:
                return Reference(lecon, notebook, True)
            retouches.append(notebook)
    if not retouches:
        raise ErreurAtelier(
            f"lecons/{lecon.nom}.ipynb est absent ou abîmé, et le cours n'en a pas d'autre "
            "exemplaire : reprenez ce fichier dans une copie neuve du cours."
        )
    return Reference(
        lecon, retouches[0] | {"cells": list(filter(_sure, retouches[0]["cells"]))}, False
    )


def _exemplaires(lecon: catalogue.Lecon) -> Iterator[bytes]:
    """Celui de `lecons/`, puis l'original : celui de la roue, des sources ou de git."""
    nom = f"lecons/{lecon.nom}.ipynb"
    with suppress(OSError):
        yield (racine() / nom).read_bytes()
    with suppress(ErreurAtelier):
        yield original(racine(), nom)


def _sure(cellule: dict[str, Any]) -> bool:
    """Une cellule de code ordinaire tire son identifiant de son texte : une retouche se voit."""
    if cellule["cell_type"] != "code" or cellule["id"].startswith(("reponse-", "validation-")):
        return True
    return bool(
        cellule["id"] == "c" + hashlib.sha256("".join(cellule["source"]).encode()).hexdigest()[:8]
    )
