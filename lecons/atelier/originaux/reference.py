"""Retrouver une leçon telle qu'elle est publiée, même si l'enseignant a travaillé dans la sienne."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from atelier.cellules import Cellule, Role, cellules, id_du_texte
from atelier.cours import Cours, Lecon, cours_courant
from atelier.originaux import git
from atelier.originaux.origine import dans_une_edition, lire_l_origine
from atelier.socle.emplacements import INVENTAIRE
from atelier.socle.erreurs import ErreurAtelier


@dataclass(frozen=True)
class Reference:
    lecon: Lecon
    notebook: dict[str, Any]
    intacte: bool
    """Faux si l'on n'a trouvé qu'un notebook retouché, réduit à ce qui en est sûr."""

    @cached_property
    def cellules(self) -> list[Cellule]:
        return cellules(self.notebook)

    @cached_property
    def textes(self) -> dict[str, str]:
        """Le texte de chaque cellule, par identifiant et dans l'ordre."""
        return {cellule.id: cellule.texte for cellule in self.cellules}

    def depart(self, exercice: str) -> str:
        """Le texte de sa cellule de réponse, avant tout travail."""
        if self.intacte:
            return self.textes[Role.REPONSE.id(exercice)]
        return next(e.depart for e in self.lecon.exercices if e.id == exercice)

    def solution(self, exercice: str) -> str:
        """La solution publiée ; vide dans une édition d'examen."""
        volet = self.textes.get(Role.SOLUTION.id(exercice), "")
        bloc = re.search(r"```python\n(.*)\n```", volet, re.S)
        return bloc[1] if bloc else ""


def reference(numero: str, cours: Cours | None = None) -> Reference:
    from atelier.generation.notebook import empreinte

    cours = cours or cours_courant()
    lecon, retouches = cours.lecon(numero), []
    for octets in _exemplaires(cours, lecon):
        with suppress(ValueError, KeyError, TypeError):
            notebook = json.loads(octets)
            notebook["cells"] = [c for c in notebook["cells"] if "".join(c["source"]).strip()]
            presentes = {c["id"] for c in notebook["cells"]}
            if any(Role.REPONSE.id(e.id) not in presentes for e in lecon.exercices):
                continue
            if empreinte(notebook["cells"]) == notebook["metadata"]["atelier"]["empreinte"]:
                return Reference(lecon, notebook, True)
            retouches.append(notebook)
    if not retouches:
        raise ErreurAtelier(
            f"lecons/{lecon.nom}.ipynb est absent ou abîmé, et le cours n'en a pas d'autre "
            "exemplaire : reprenez ce fichier dans une copie neuve du cours."
        )
    sures = [brute for brute in retouches[0]["cells"] if _sure(Cellule.de(brute))]
    return Reference(lecon, retouches[0] | {"cells": sures}, False)


class References(dict[str, Reference]):
    """Celle de chaque leçon d'un cours, cherchée une seule fois."""

    def __init__(self, cours: Cours) -> None:
        self.cours = cours

    def __missing__(self, numero: str) -> Reference:
        return self.setdefault(numero, reference(numero, self.cours))


def _exemplaires(cours: Cours, lecon: Lecon) -> Iterator[bytes]:
    """Celui de `lecons/`, s'il n'a pas servi ; sinon l'original d'abord, car la source a pu changer."""
    from atelier.generation.ecriture import contient_du_travail

    nom, present = f"lecons/{lecon.nom}.ipynb", b""
    with suppress(OSError):
        present = (cours.racine / nom).read_bytes()
    if not contient_du_travail(present):
        yield present
    with suppress(ErreurAtelier):
        yield original(cours.racine, nom)
    yield present


def original(cours: Path, nom: str) -> bytes:
    """Ce notebook avant tout travail : celui de l'édition, de la roue, des sources ou de git."""
    with suppress(FileNotFoundError):
        return (cours / dans_une_edition(nom)).read_bytes()
    if intact := lire_l_origine(cours).contenus.get(nom):
        return intact
    source = Cours(cours).sources / f"{Path(nom).stem}.py"
    # Refaite de sa source, la leçon reprise d'une édition d'examen montrerait ses solutions.
    edition = (cours / INVENTAIRE).exists()
    if source.exists() or (not edition and Path(nom).name[:2] in Cours(cours).manifeste.reprendre):
        from atelier.generation.ecriture import generer

        return next(f.contenu for f in generer(cours, [nom]) if f.chemin == cours / nom)
    if git.est_un_clone(cours) and (intact := git.original(cours, nom)):
        return intact
    raise ErreurAtelier(
        f"Ce dossier n'a pas de copie intacte de {nom} : renommez votre notebook, puis reprenez "
        "l'original dans l'archive que votre formateur a distribuée."
    )


def _sure(cellule: Cellule) -> bool:
    """Une cellule de code ordinaire tire son identifiant de son texte : une retouche se voit."""
    if not cellule.est_du_code or cellule.role in (Role.REPONSE, Role.VALIDATION):
        return True
    return cellule.id == id_du_texte(cellule.texte)
