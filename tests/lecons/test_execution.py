"""Chaque leçon tourne sous nbmake : vierge, corrigée, et avec chaque cellule jouée deux fois."""

from copy import deepcopy

import pytest

from tests import cahiers

pytestmark = pytest.mark.parametrize("numero", cahiers.NUMEROS)


def exercices(numero):
    return [exercice["id"] for exercice in cahiers.fiche(numero)["exercices"]]


def test_vierge_va_au_bout_et_ne_reussit_rien(numero, tmp_path, dossier_personnel):
    notebook = cahiers.executer(cahiers.vierge(numero), tmp_path)
    assert cahiers.verdicts(notebook) == [(nom, False) for nom in exercices(numero)]
    # Le code de départ n'est pas un essai : rien n'est « à reprendre ».
    assert not {"progression.json", "reponses"} & {f.name for f in dossier_personnel.iterdir()}
    annonce = cahiers.texte(cahiers.sorties(notebook)[0][1]).splitlines()[0]
    assert annonce == "Modèle : faux" or annonce.endswith(", rejoué")


def test_corrige_reussit_tout_sans_bruit(numero, tmp_path):
    notebook = cahiers.executer(cahiers.corrige(numero), tmp_path)
    assert cahiers.verdicts(notebook) == [(nom, True) for nom in exercices(numero)]
    assert "○" not in cahiers.texte(cahiers.sorties(notebook)[-1][1])
    bruit = [
        sortie.text
        for cellule, sortie in cahiers.sorties(notebook)
        if sortie.get("name") == "stderr"
        and "avertissement" not in cellule.metadata.get("tags", [])
    ]
    assert bruit == []
    assert [fichier.name for fichier in tmp_path.iterdir()] == ["lecon.ipynb"]


def test_chaque_cellule_se_rejoue(numero, tmp_path):
    notebook = cahiers.corrige(numero)
    notebook.cells = [deepcopy(c) for c in notebook.cells if c.cell_type == "code" for _ in "12"]
    for rang, cellule in enumerate(notebook.cells):
        cellule.id = f"c{rang}"
    verdicts = cahiers.verdicts(cahiers.executer(notebook, tmp_path))
    assert verdicts == [(nom, True) for nom in exercices(numero) for _ in "12"]
