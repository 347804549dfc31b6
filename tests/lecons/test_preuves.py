"""Les quatre preuves de chaque exercice, dans le noyau de sa leçon et sur plusieurs graines.

Une réponse est oubliée dès qu'elle est jugée : aucune ne peut donc s'appuyer sur une précédente.
"""

import json
import re

import jupytext
import pytest
from nbformat.v4 import new_code_cell

from atelier.generation.definitions import copier
from atelier.socle.emplacements import racine
from tests import cahiers

GRAINES = ("0", "autre", "2027")
RETENIR = "_avant = dict(globals())"
JUGER = """
import json as _json
from atelier.exercices import juger as _juger
_verdicts = [_juger({nom!r}, globals(), _graine) for _graine in {graines!r}]
print(_json.dumps([[v.reussi, v.part, "\\n".join([v.titre, *v.explications])] for v in _verdicts]))
for _nom in [n for n in globals() if n not in _avant and not n.startswith("_")]:
    del globals()[_nom]
globals().update({{n: v for n, v in _avant.items() if not n.startswith("_")}})
"""


def reponses(nom, depart, solution):
    """Les triplets (genre, fragment du message attendu, code) d'un exercice."""
    fichier = racine() / "solutions" / "reponses" / f"{nom.replace('-', '_')}.py"
    cellules = jupytext.read(fichier, fmt="py:percent").cells
    fausses, justes = (
        [
            (genre, c.metadata[genre], copier(c.source, racine()))
            for c in cellules
            if genre in c.metadata
        ]
        for genre in ("faux", "juste")
    )
    assert len(fausses) >= 2 and justes, f"{fichier.name} : deux réponses fausses et une juste"
    assert all(len(fragment) >= 4 for _, fragment, _ in fausses), (
        f"{fichier.name} : message attendu"
    )
    return [("vide", "", depart), *fausses, *justes, ("juste", "la solution", solution)]


@pytest.mark.parametrize("numero", cahiers.NUMEROS)
def test_quatre_preuves(numero, tmp_path):
    notebook = cahiers.vierge(numero)
    textes = {cellule.id: cellule.source for cellule in notebook.cells}
    cellules, attentes, fin = [], {}, 0
    for cellule in notebook.cells:
        if cellule.id.startswith("reponse-"):
            nom = cellule.id.removeprefix("reponse-")
            solution = re.search(r"```python\n(.*)\n```", textes[f"solution-{nom}"], re.DOTALL)[1]
            for genre, fragment, code in reponses(nom, cellule.source, solution):
                graines = GRAINES if genre == "juste" else GRAINES[:2]
                juge = new_code_cell(JUGER.format(nom=nom, graines=graines))
                essai = new_code_cell(code, metadata={"tags": ["raises-exception"]})
                cellules += [new_code_cell(RETENIR), essai, juge]
                attentes[juge.id] = nom, genre, fragment
            fin = len(cellules)
        elif cellule.cell_type == "code" and not cellule.id.startswith("validation-"):
            cellules.append(cellule)
    notebook.cells = cellules[:fin]
    notebook.metadata["execution"] = {"allow_errors": True}

    juges = [c for c in cahiers.executer(notebook, tmp_path).cells if c.id in attentes]
    defauts = []
    for juge in juges:
        nom, genre, fragment = attentes[juge.id]
        verdicts = json.loads(
            "".join(s.text for s in juge.outputs if s.get("name") == "stdout") or "[]"
        )
        assert verdicts, f"{nom} : {juge.outputs}"
        for reussi, part, message in verdicts:
            if reussi != (genre == "juste") or (genre == "vide" and part):
                defauts.append(f"{nom}, réponse {genre} ({fragment}) : {message}")
        if genre == "faux" and fragment not in verdicts[0][2]:
            defauts.append(f"{nom} : « {fragment} » manque dans : {verdicts[0][2]}")
    assert juges and not defauts, "\n\n".join(defauts)
