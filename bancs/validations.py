"""Le temps de réponse de chaque validation, à chaud, dans le noyau de sa leçon."""

import os
import statistics
import tempfile
from pathlib import Path

from nbformat.v4 import new_code_cell

from atelier.socle.emplacements import racine
from tests import cahiers

MESURE = """
import statistics as _statistics, timeit as _timeit
_durees = _timeit.repeat(lambda: {validation}, number=1, repeat=3)
print(_statistics.median(_durees))
"""


def main() -> bool:
    durees = {}
    for numero in cahiers.NUMEROS:
        notebook, cellules = cahiers.corrige(numero), []
        for cellule in notebook.cells:
            cellules.append(cellule)
            if cellule.id.startswith("validation-"):
                nom = cellule.id.replace("validation-", "mesure-", 1)
                cellules.append(new_code_cell(MESURE.format(validation=cellule.source), id=nom))
        notebook.cells = cellules
        with tempfile.TemporaryDirectory() as travail, tempfile.TemporaryDirectory() as dossier:
            os.environ["ATELIER_DOSSIER"] = travail
            os.environ.setdefault("ATELIER_CACHE", str(racine() / "build" / "cache"))
            for cellule in cahiers.executer(notebook, Path(dossier)).cells:
                if cellule.id.startswith("mesure-"):
                    durees[cellule.id.removeprefix("mesure-")] = float(cellule.outputs[-1].text)
    mediane = statistics.median(durees.values())
    print(f"{len(durees)} validations, médiane : {mediane:.3f} s (objectif : moins de 0,3 s)")
    for nom in sorted(durees, key=durees.__getitem__, reverse=True)[:3]:
        print(f"  {nom:32} {durees[nom]:.2f} s")
    return mediane < 0.3
