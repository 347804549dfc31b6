"""Chaque exercice du cours : tous les points pour son corrigé, aucun pour sa leçon vierge."""

import pytest

from tests import cahiers
from tests.notation.copies import Cahier, deposer, noter


@pytest.mark.parametrize("numero", cahiers.NUMEROS)
def test_tout_pour_le_corrige_et_rien_pour_la_lecon(numero, tmp_path):
    fichiers = {"plein.ipynb": Cahier(numero), "vide.ipynb": Cahier(numero, vierge=True)}
    notes = noter(deposer(tmp_path / "copies", fichiers), tmp_path / "notes", "--ouvriers", 1)
    bareme = {e["id"]: e["points"] for e in cahiers.fiche(numero)["exercices"]}
    for fichier, attendus in (("plein.ipynb", bareme), ("vide.ipynb", dict.fromkeys(bareme, 0))):
        copie = notes[fichier]
        assert (copie["statut"], copie["lecon"]) == ("notée", numero)
        assert {nom: e["points"] for nom, e in copie["exercices"].items()} == attendus, copie
    assert notes["vide.ipynb"]["signalements"] == []
