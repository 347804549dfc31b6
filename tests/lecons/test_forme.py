"""La forme que toutes les leçons partagent."""

import re
from collections import Counter

import nbformat
import pytest

from atelier.cours import cours_courant
from atelier.generation import source
from tests import cahiers

chaque_lecon = pytest.mark.parametrize("numero", cahiers.NUMEROS)


@chaque_lecon
def test_plan_de_la_lecon(numero):
    notebook, fiche = cahiers.vierge(numero), cahiers.fiche(numero)
    nbformat.validate(notebook)
    prose = "\n".join(c.source for c in notebook.cells if c.cell_type == "markdown")
    code = "\n".join(c.source for c in notebook.cells if c.cell_type == "code")
    assert notebook.cells[1].id == "demarrage"
    assert "```mermaid" in prose and "## Je sais faire" in prose and f'bilan("{numero}")' in code
    assert not re.search(r"^\s*(from|import) solutions\b", code, re.MULTILINE)
    ordre = [lecon.numero for lecon in cours_courant().lecons]
    assert set(fiche["prerequis"]) <= set(ordre[: ordre.index(numero)])
    if numero not in ("00", "18"):
        assert len(fiche["exercices"]) >= 3 and len(fiche["quiz"]) >= 2
        assert "## Ce qui casse en production" in prose


@chaque_lecon
def test_la_duree_suit_la_regle_et_une_seance_tient_en_une_heure(numero):
    cours = cours_courant()
    lue = source.lire(cours.sources / f"{cours.lecon(numero).nom}.py")
    assert cours.lecon(numero).minutes == sum(lue.seances)
    if numero != "18":  # les deux exercices du projet annoncent leur budget
        assert not any("minutes" in bloc.options for bloc in lue.blocs)
        assert max(lue.seances) <= 60


@chaque_lecon
def test_solution_fermee_autour_d_un_seul_bloc(numero):
    reponses = {c.id: c.source for c in cahiers.corrige(numero).cells}
    cellules = {c.id: c for c in cahiers.vierge(numero).cells}
    for exercice in cahiers.fiche(numero)["exercices"]:
        solution = cellules[f"solution-{exercice['id']}"].source
        assert solution.startswith("<details>") and solution.count("```") == 2
        assert f"```python\n{reponses['reponse-' + exercice['id']]}\n```" in solution


@chaque_lecon
def test_une_cellule_sautee_dit_pourquoi(numero):
    for cellule in cahiers.vierge(numero).cells:
        sautee = "skip-execution" in cellule.metadata.get("tags", [])
        assert sautee == (cellule.cell_type == "code" and "if service_reel(" in cellule.source)


@chaque_lecon
def test_la_longueur_ne_trahit_pas_le_bon_choix(numero):
    for question in cahiers.fiche(numero)["quiz"]:
        bon = next(len(c["texte"]) for c in question["choix"] if c["juste"])
        autres = [len(c["texte"]) for c in question["choix"] if not c["juste"]]
        assert 0.8 * min(autres) <= bon <= max(autres), question["id"]


def test_la_place_ne_trahit_pas_le_bon_choix():
    questions = [question for lecon in cours_courant().lecons for question in lecon.quiz]
    places = Counter([c["juste"] for c in question["choix"]].index(True) for question in questions)
    assert max(places.values()) <= len(questions) / 2
