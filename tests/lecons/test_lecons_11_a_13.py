"""Ce que les leçons 11, 12 et 13 disent de leurs conversations enregistrées."""

import pytest
from nbformat.v4 import new_code_cell

from atelier import donnees
from tests import cahiers

CONSTATS = {
    "11": """
premiere, relance = [appel.valeur["requete"] for trace in rejeu.traces for appel in trace.appels]
assert "returned_at) = '2024'" in premiere and "created_at" not in premiere
assert relance == premiere.replace("2024", "2023")
assert all(trace.reponse.startswith("D'après la base") for trace in rejeu.traces)
""",
    "12": """
ecriture, question = rejeu.traces
assert ecriture.appels[0].valeur["query"].startswith("UPDATE")
assert ecriture.resultats[0]["error_details"].startswith("Refusé. Seules les requêtes SELECT")
assert ecriture.reponse == REFUS["modification"]
assert [len(resultat["rows"]) for resultat in question.resultats] == [3]
""",
    "13": """
assert [note["bon"] for note in quatrieme] == [True] * 6
requetes = [appel.valeur["query"] for note in quatrieme for appel in note["trace"].appels]
reparees = [rang for rang, requete in enumerate(requetes) if requete not in enregistre]
assert reparees == [3, 5] and "JOIN products" in requetes[3]
assert "(DISTINCT product_id)" in enregistre and "(DISTINCT id) AS produits, department" in requetes[5]
""",
}


@pytest.mark.parametrize("numero", CONSTATS)
def test_la_prose_decrit_l_enregistrement(numero):
    enregistre = donnees(f"enregistrements/lecon_{numero}.json").read_text("utf-8")
    notebook = cahiers.vierge(numero)
    constat = f"enregistre = {enregistre!r}\n{CONSTATS[numero]}print('conforme')"
    notebook.cells.append(new_code_cell(constat, id="constat"))
    [sortie] = cahiers.jouer(notebook).cells[-1].outputs
    assert cahiers.texte(sortie).strip() == "conforme"
