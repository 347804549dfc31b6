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


CLIENTS = """
async def passe(requete):
    script = ModeleScripte([appel("executer_sql", requete=requete), "Non."])
    trace = await Conversation(analyste.clone({"model": script})).dire("À toi.")
    return "lignes" in trace.resultats[0]

for colonnes in ("email", "*", "MAX(last_name)"):
    assert not await passe(f"SELECT {colonnes} FROM users"), colonnes
for colonnes in ("country", "COUNT(*)", "AVG(age)"):
    assert await passe(f"SELECT {colonnes} FROM users"), colonnes
print("conforme")
"""


def a_la_fin(numero, code):
    notebook = cahiers.vierge(numero)
    notebook.cells.append(new_code_cell(code, id="constat"))
    [sortie] = cahiers.jouer(notebook).cells[-1].outputs
    return cahiers.texte(sortie).strip()


def test_l_analyste_de_la_lecon_11_ne_livre_aucun_client():
    assert a_la_fin("11", CLIENTS) == "conforme"


@pytest.mark.parametrize("numero", CONSTATS)
def test_la_prose_decrit_l_enregistrement(numero):
    enregistre = donnees(f"enregistrements/lecon_{numero}.json").read_text("utf-8")
    constat = f"enregistre = {enregistre!r}\n{CONSTATS[numero]}print('conforme')"
    assert a_la_fin(numero, constat) == "conforme"
