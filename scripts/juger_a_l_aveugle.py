"""`python -m scripts.juger_a_l_aveugle DOSSIER [LECON…]` compte les réponses mal jugées.

DOSSIER contient un fichier par exercice, nommé comme dans `solutions/reponses/`. Ses cellules,
`# %% faux="ce qu'elle manque"` ou `# %% juste="…"`, sont écrites d'après l'énoncé seul.
"""

import re
import sys
from collections.abc import Iterator
from pathlib import Path
from textwrap import indent

from atelier.cours import Cours, Lecon, cours_courant
from atelier.cours.dossier import nom_de_fichier
from atelier.preuves import noyau
from atelier.preuves.deroulement import GRAINES, derouler, soumettre

_ENTETE = re.compile(r"^# %% (faux|juste)=(.*)\n", re.MULTILINE)
SEUIL = 0.02


def reponses(fichier: Path) -> Iterator[tuple[bool, str, str]]:
    morceaux = _ENTETE.split(fichier.read_text(encoding="utf-8"))[1:] if fichier.exists() else []
    for genre, raison, code in zip(*[iter(morceaux)] * 3, strict=True):
        yield genre == "juste", raison, re.sub(r"^# (?=%%)", "", code.strip())


def juger(cours: Cours, lecon: Lecon, dossier: Path) -> Iterator[tuple[bool, bool]]:
    """Pour chaque réponse : est-elle juste, et bien jugée sur chaque graine ?"""
    defauts: list[str] = []
    with noyau.ouvrir(cours) as python:
        for halte in derouler(python, cours, lecon, defauts):
            exercice = halte.exercice
            for juste, raison, code in reponses(dossier / nom_de_fichier(exercice.id)):
                issues, erreur = soumettre(python, exercice, code, GRAINES[:2], False)
                fautives = [issue for issue in issues if issue.reussi != juste]
                if fautives:
                    sort = "juste, et refusée" if juste else "fausse, et acceptée"
                    print(f"{exercice.id} : {sort} (graine {fautives[0].graine}) : {raison}")
                    print(indent(fautives[0].message, "  | "), flush=True)
                if erreur:
                    print(f"{exercice.id} : la cellule {erreur} : {raison}")
                yield juste, not fautives
            soumettre(python, exercice, halte.solution.code, [], False)
    if defauts:
        sys.exit("\n".join(defauts))


def main(dossier: Path, numeros: list[str]) -> bool:
    cours = cours_courant()
    lecons = [
        lecon
        for lecon in [cours.lecon(numero) for numero in numeros] or cours.lecons
        if any((dossier / nom_de_fichier(exercice.id)).exists() for exercice in lecon.exercices)
    ]
    sorts = [sort for lecon in lecons for sort in juger(cours, lecon, dossier)]
    if not sorts:
        sys.exit(f"Aucune réponse dans {dossier}.")
    acceptees, refusees = sorts.count((False, False)), sorts.count((True, False))
    justes, part = sum(juste for juste, _ in sorts), (acceptees + refusees) / len(sorts)
    print(
        f"Fausses acceptées : {acceptees} sur {len(sorts) - justes}. "
        f"Justes refusées : {refusees} sur {justes}. Mal jugées : {part:.1%}."
    )
    return part < SEUIL


if __name__ == "__main__":
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    sys.exit(not main(Path(sys.argv[1]), sys.argv[2:]))
