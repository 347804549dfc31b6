"""Dérouler une leçon vierge dans un noyau, et y faire juger des réponses."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from atelier.cours import Cours, Exercice, Lecon
from atelier.generation import source
from atelier.generation.notebook import Assemblage
from atelier.originaux.reference import Reference, reference
from atelier.preuves.candidats import Candidat, Genre
from atelier.preuves.essai import Issue
from atelier.preuves.noyau import CelluleEchouee, Noyau, NoyauPerdu
from atelier.socle.erreurs import FauteDuCours

GRAINES = ["0", "autre", "2027"]  # la première est celle que voit l'apprenant
SANS_REPONSE = "Une leçon doit aller au bout sans aucune réponse"
A_LA_REPRISE = (
    "Après une pause, la séance doit s'exécuter seule : marquez rappel=true les cellules d'avant "
    "dont elle a besoin"
)
_ESSAI = '__import__("importlib").import_module("atelier.preuves.essai")'


@dataclass(frozen=True)
class Halte:
    """Le noyau vient d'exécuter tout ce qui précède cet exercice."""

    exercice: Exercice
    depart: Candidat
    solution: Candidat


def derouler(
    python: Noyau, cours: Cours, lecon: Lecon, defauts: list[str], seance: int | None = None
) -> Iterator[Halte]:
    """Toute la leçon, ou une seule de ses séances, comptées à partir de 0.

    Ajoute à `defauts` les cellules qui échouent ; lève `FauteDuCours` si le noyau est perdu.
    """
    origine = reference(lecon.numero, cours)
    fichier, lignes = _lignes(cours, origine)
    for cellule in _cellules(origine, seance):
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
                cause = f"cette cellule {echec}. {A_LA_REPRISE if seance else SANS_REPONSE}"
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


def _cellules(origine: Reference, seance: int | None) -> Iterator[dict[str, Any]]:
    pauses = 0
    for cellule in origine.notebook["cells"]:
        pauses += cellule["id"].partition("-")[0] == "pause"
        a_part = "skip-execution" in cellule["metadata"].get("tags", ())
        a_part |= seance not in (None, pauses)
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
    return lue.fichier, Assemblage(lue, [lue], cours.racine, corrige=False).lignes
