"""Ce que la leçon 24 dit de son enregistrement est vrai du fichier livré, rejoué dans la leçon."""

import asyncio
import json

import pytest
from nbformat.v4 import new_code_cell

from atelier import ModeleEnregistre, donnees
from solutions.agents.courrier.evaluer import verifier_le_juge
from tests import cahiers

ENREGISTREMENT = donnees("enregistrements", "lecon_24_smollm3.json")
RELEVER = """
simulation = await simuler(MODELE, agent.clone({"model": MODELE, **ENCADREMENT}))
print(json.dumps(dict(examen=examen, simulation=simulation)))
"""


@pytest.fixture(scope="module")
def notebook():
    notebook = cahiers.corrige("24")
    notebook.cells.append(new_code_cell(RELEVER, id="relever"))
    return cahiers.jouer(notebook)


@pytest.fixture(scope="module")
def releve(notebook):
    return json.loads("".join(map(cahiers.texte, notebook.cells[-1].outputs)))


@pytest.fixture(scope="module")
def prose(notebook):
    return " ".join(" ".join(c.source for c in notebook.cells if c.cell_type == "markdown").split())


def test_l_examen_du_juge(releve, prose):
    justes = [cas["fidèle"] is cas["verdict du juge"] for cas in releve["examen"]]
    assert f"retrouve {sum(justes)} verdicts sur {len(justes)}" in prose


def test_le_script_de_l_agent_accepte_ce_juge(capsys):
    juge, connus = ModeleEnregistre(ENREGISTREMENT), donnees("courrier", "verdicts_connus.json")
    asyncio.run(verifier_le_juge(juge, connus))
    assert "retrouve les 6 verdicts connus" in capsys.readouterr().out


def test_l_agent_obtient_le_numero_et_l_utilisateur_simule_ne_part_pas(releve):
    fin, dialogue = releve["simulation"]
    _, invention, question, precision, _, statut, repetition, *_ = (x["dit"] for x in dialogue)
    assert "C-301" in invention and question.startswith("Pour quelle commande ?")
    assert "C-304" in precision and "prochains jours" in precision
    assert "en fabrication" in statut and repetition == statut
    assert fin == "TURN_LIMIT_REACHED"
