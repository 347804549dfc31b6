import json

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from atelier.generation.mentions import VOTRE_VERSION as AVIS
from atelier.installation.fusion import NotebookIllisible, fusionner
from tests.installation.maquettes import TRAVAIL, V1, V2, notebook, textes


def fusion(mien, nouveau=V2):
    mien = notebook(mien) if isinstance(mien, dict) else mien
    return fusionner(notebook(V1), mien, notebook(nouveau))


def test_la_reponse_passe_dans_la_nouvelle_version():
    resultat = fusion(TRAVAIL)
    assert textes(resultat.contenu) == V2 | {"reponse-a": "a = 'été'"}
    assert resultat.a_revoir == []


@pytest.mark.parametrize("change", ["enonce-a", "reponse-a"])
def test_un_exercice_qui_change_garde_sa_reponse_et_est_signale(change):
    resultat = fusion(TRAVAIL, V1 | {change: "autre"})
    assert textes(resultat.contenu)["reponse-a"] == "a = 'été'"
    assert resultat.a_revoir == ["a"]


def test_un_exercice_sans_reponse_recoit_le_nouveau_depart():
    assert textes(fusion(V1, V1 | {"reponse-a": "autre"}).contenu)["reponse-a"] == "autre"


def test_une_cellule_ajoutee_reste_a_sa_place_et_une_cellule_effacee_revient():
    mien = {"note": "# à moi", "titre": V1["titre"], "demo": V1["demo"], "essai": "x + 1"}
    assert list(textes(fusion(mien).contenu)) == ["note", "titre", "demo", "essai", *list(V2)[2:]]


def test_une_cellule_changee_des_deux_cotes_est_gardee_en_double_avec_un_avis():
    cellules = textes(fusion(V1 | {"demo": "x = 5"}, V1 | {"demo": "x = 2"}).contenu)
    assert list(cellules.values())[1:4] == [AVIS, "x = 5", "x = 2"]


def test_la_reponse_a_un_exercice_retire_est_gardee():
    sans = {nom: texte for nom, texte in V1.items() if not nom.endswith("-a")}
    attendu = ["# Leçon", "x = 1", AVIS, "a = 'été'", "print(x)"]
    assert list(textes(fusion(TRAVAIL, sans).contenu).values()) == attendu


@pytest.mark.parametrize(
    "mien",
    [
        notebook(TRAVAIL, identifiants=False),
        notebook({nom.replace("reponse-a", "collee"): texte for nom, texte in TRAVAIL.items()}),
        notebook(TRAVAIL).decode().replace("\n", "\r\n").encode("utf-8-sig"),
    ],
    ids=["sans identifiants", "coupée puis collée", "BOM et CRLF"],
)
def test_la_reponse_est_reconnue_apres_un_autre_editeur(mien):
    assert textes(fusion(mien).contenu) == V2 | {"reponse-a": "a = 'été'"}


def test_seules_les_cellules_de_l_apprenant_gardent_leur_sortie():
    mien = json.loads(notebook(TRAVAIL))
    for cellule in mien["cells"]:
        if "outputs" in cellule:
            cellule["outputs"] = [{"output_type": "stream", "name": "stdout", "text": "1"}]
    cellules = json.loads(fusion(json.dumps(mien).encode()).contenu)["cells"]
    assert [c["id"] for c in cellules if c.get("outputs")] == ["reponse-a"]


@pytest.mark.parametrize("mien", [b"", b"[]", b'{"cells": [{}]}', b"<<<<<<< HEAD\n{"])
def test_un_notebook_illisible_est_refuse(mien):
    with pytest.raises(NotebookIllisible):
        fusion(mien)


def retouches(auteur):
    noms = st.lists(st.sampled_from([*V1, f"{auteur}1", f"{auteur}2"]), unique=True)
    cellule = lambda nom: st.sampled_from([V1.get(nom, nom), f"{auteur} {nom}"])  # noqa: E731
    return noms.flatmap(
        lambda liste: st.tuples(*(st.tuples(st.just(n), cellule(n)) for n in liste))
    )


@settings(deadline=None, database=None, suppress_health_check=list(HealthCheck))
@given(retouches("eleve").map(dict), retouches("cours").map(dict))
def test_rien_ne_se_perd_et_refaire_la_fusion_ne_double_rien(mien, nouveau):
    if "reponse-a" not in nouveau:
        nouveau.pop("validation-a", None)
    contenu = fusion(mien, nouveau).contenu
    resultat = textes(contenu)
    assert {texte for texte in mien.values() if "eleve" in texte} <= set(resultat.values())
    assert [nom for nom in resultat if nom in nouveau] == list(nouveau)
    assert sorted(textes(fusion(contenu, nouveau).contenu).values()) == sorted(resultat.values())
