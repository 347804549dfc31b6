"""Dérouler une leçon vierge dans un noyau, et y faire juger des réponses."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from atelier.cours import Cours, Exercice, Lecon
from atelier.generation import source
from atelier.originaux.reference import Reference, reference
from atelier.preuves.candidats import Candidat, Genre
from atelier.preuves.essai import Issue
from atelier.preuves.noyau import CelluleEchouee, Noyau, NoyauPerdu
from atelier.socle.erreurs import FauteDuCours

GRAINES = ["0", "autre", "2027"]  # la première est celle que voit l'apprenant
_ESSAI = '__import__("importlib").import_module("atelier.preuves.essai")'


@dataclass(frozen=True)
class Halte:
    """Le noyau vient d'exécuter tout ce qui précède cet exercice."""

    exercice: Exercice
    depart: Candidat
    solution: Candidat


def derouler(python: Noyau, cours: Cours, lecon: Lecon, defauts: list[str]) -> Iterator[Halte]:
    """Ajoute à `defauts` les cellules qui échouent ; lève `FauteDuCours` si le noyau est perdu."""
    origine = reference(lecon.numero, cours)
    fichier, lignes = _lignes(cours, origine)
    for cellule in _cellules(origine):
        genre, _, nom = cellule["id"].partition("-")
        code, ligne = "".join(cellule["source"]), lignes.get(cellule["id"])
        if genre == "reponse":
            solution = Candidat(
                Genre.SOLUTION, origine.solution(nom), fichier, lignes.get(f"solution-{nom}")
            )
            yield Halte(cours.exercice(nom), Candidat(Genre.DEPART, code, fichier, ligne), solution)
            # La leçon continue comme chez qui n'a rien répondu, mais garde le fichier déjà écrit.
            if code.startswith("%%"):
                continue
        try:
            python.executer(code)
        except CelluleEchouee as echec:
            if "raises-exception" not in cellule["metadata"].get("tags", ()):
                cause = f"cette cellule {echec}. Une leçon doit aller au bout sans aucune réponse"
                defauts.append(str(FauteDuCours(fichier, ligne, cause)))
        except NoyauPerdu as perte:
            raise FauteDuCours(fichier, ligne, f"cette cellule {perte}") from None


def soumettre(
    python: Noyau, exercice: Exercice, code: str, graines: Sequence[str], avec_secrets: bool
) -> tuple[list[Issue], CelluleEchouee | None]:
    """Un verdict par graine, et l'erreur de la cellule de réponse si elle en lève une."""
    erreur = None
    python.executer(f"{_ESSAI}.retenir(globals())")
    try:
        python.executer(code)
    except CelluleEchouee as echec:
        erreur = echec
    appel = f"{_ESSAI}.conclure({exercice.id!r}, globals(), {list(graines)}, {avec_secrets})"
    return [Issue(**issue) for issue in json.loads(python.evaluer(appel))], erreur


def _cellules(origine: Reference) -> Iterator[dict[str, Any]]:
    for cellule in origine.notebook["cells"]:
        a_part = "skip-execution" in cellule["metadata"].get("tags", ())
        if (
            cellule["cell_type"] == "code"
            and not a_part
            and not cellule["id"].startswith("validation-")
        ):
            yield cellule


def _lignes(cours: Cours, origine: Reference) -> tuple[Path, dict[str, int]]:
    """La source, et la ligne où commence chaque cellule de code. Une leçon reprise n'en a pas."""
    if origine.lecon.reprise:
        return cours.racine / "lecons" / f"{origine.lecon.nom}.ipynb", {}
    lue = source.lire(cours.sources / f"{origine.lecon.nom}.py")
    blocs = [bloc for bloc in lue.blocs if bloc.genre == "code" and "repli" not in bloc.options]
    noms = [
        cellule["id"].replace("validation-", "solution-", 1)  # la solution suit le départ
        for cellule in origine.notebook["cells"]
        if cellule["cell_type"] == "code" and not cellule["id"].startswith("quiz-")
    ]
    return lue.fichier, {nom: bloc.ligne for nom, bloc in zip(noms, blocs, strict=False)}
