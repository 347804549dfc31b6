"""Dérouler une leçon vierge et, à chaque exercice, essayer toutes ses réponses."""

import json
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from atelier.cours import Cours, Exercice, Lecon
from atelier.generation import source
from atelier.originaux.reference import Reference, reference
from atelier.preuves import candidats, defauts, noyau
from atelier.preuves.candidats import Candidat, Genre
from atelier.preuves.essai import Issue
from atelier.preuves.noyau import CelluleEchouee, Noyau, NoyauPerdu
from atelier.socle.erreurs import FauteDuCours, situer

GRAINES = ["0", "autre", "2027"]  # la première est celle que voit l'apprenant
_ESSAI = '__import__("importlib").import_module("atelier.preuves.essai")'


@dataclass
class Rapport:
    lecon: Lecon
    defauts: list[str] = field(default_factory=list)
    prouves: list[Exercice] = field(default_factory=list)
    reponses: int = 0


def prouver(cours: Cours, lecon: Lecon) -> Rapport:
    rapport, origine = Rapport(lecon), reference(lecon.numero, cours)
    fichier, lignes = _lignes(cours, origine)
    with noyau.ouvrir(cours) as python:
        try:
            for cellule in _cellules(origine):
                genre, _, nom = cellule["id"].partition("-")
                code, ligne = "".join(cellule["source"]), lignes.get(cellule["id"])
                if genre != "reponse":
                    erreurs = _jouer(python, code, fichier, ligne)
                    if "raises-exception" not in cellule["metadata"].get("tags", ()):
                        rapport.defauts += erreurs
                    continue
                depart = Candidat(Genre.DEPART, code, fichier, ligne)
                solution = Candidat(
                    Genre.SOLUTION, origine.solution(nom), fichier, lignes.get(f"solution-{nom}")
                )
                _prouver_l_exercice(python, cours, cours.exercice(nom), depart, solution, rapport)
        except FauteDuCours as faute:  # le noyau est perdu
            rapport.defauts.append(str(faute))
    return rapport


def _prouver_l_exercice(
    python: Noyau,
    cours: Cours,
    exercice: Exercice,
    depart: Candidat,
    solution: Candidat,
    rapport: Rapport,
) -> None:
    trouves, autres = [], []
    try:
        autres = candidats.lire(cours, exercice)
    except FauteDuCours as faute:
        trouves.append(str(faute))
    for candidat in [depart, *autres, solution]:
        if defaut := _essayer(python, exercice, candidat):
            trouves.append(f"{situer(candidat.fichier, candidat.ligne)} : {exercice.id}, {defaut}")
    # La leçon continue comme chez qui n'a rien répondu, mais garde les fichiers de la solution.
    if not depart.code.startswith("%%"):
        trouves += _jouer(python, depart.code, depart.fichier, depart.ligne)
    rapport.defauts += trouves
    rapport.reponses += len(autres) + 2
    if not trouves:
        rapport.prouves.append(exercice)


def _essayer(python: Noyau, exercice: Exercice, candidat: Candidat) -> str:
    graines = GRAINES if candidat.juste else GRAINES[:2]
    avec_secrets = exercice.secret and (candidat.juste or candidat.genre is Genre.FAUSSE_EN_SECRET)
    sujet, defaut = defauts.SUJETS[candidat.genre], ""
    try:
        python.executer(f"{_ESSAI}.retenir(globals())")
        try:
            python.executer(candidat.code)
        except CelluleEchouee as echec:
            if candidat.juste:
                defaut = f"{sujet} {echec}."
        appel = f"{_ESSAI}.conclure({exercice.id!r}, globals(), {graines}, {avec_secrets})"
        issues = [Issue(**issue) for issue in json.loads(python.evaluer(appel))]
    except CelluleEchouee as echec:
        return f"la validation {echec}."
    except NoyauPerdu as perte:
        raise FauteDuCours(candidat.fichier, candidat.ligne, f"{sujet} {perte}") from None
    return defaut or defauts.decrire(candidat, issues, avec_secrets)


def _jouer(python: Noyau, code: str, fichier: Path, ligne: int | None) -> list[str]:
    try:
        python.executer(code)
    except CelluleEchouee as echec:
        cause = f"cette cellule {echec}. Une leçon doit aller au bout sans aucune réponse"
        return [str(FauteDuCours(fichier, ligne, cause))]
    except NoyauPerdu as perte:
        raise FauteDuCours(fichier, ligne, f"cette cellule {perte}") from None
    return []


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
