"""Chaque leçon, sans une cellule changée, sur la vraie classe `Gemini` branchée au simulateur."""

import re

import pytest

from atelier import ModeleFaux
from atelier.modeles import plafond
from atelier.modeles.gemini_local import GeminiLocal, ModeleContrariant
from scripts import compter_appels
from tests import cahiers

CLE = "cle-secrete-de-test-0123456789"
MODELES = {
    "fidele": ModeleFaux(),
    "contrariant": ModeleContrariant(),
    "sans-outil": ModeleContrariant(humeur="sans-outil"),
}


@pytest.mark.parametrize("caractere", MODELES)
@pytest.mark.parametrize("numero", cahiers.NUMEROS)
def test_la_lecon_va_au_bout(numero, caractere, tmp_path, monkeypatch):
    with GeminiLocal(MODELES[caractere], cle=CLE) as simulateur:
        monkeypatch.setenv("MODEL", simulateur.NOM)
        monkeypatch.setenv("GOOGLE_API_KEY", CLE)
        monkeypatch.setenv("GOOGLE_GEMINI_BASE_URL", simulateur.url)
        notebook = cahiers.executer(cahiers.corrige(numero), tmp_path)

    assert "Ce n'est pas Gemini" in cahiers.texte(cahiers.sorties(notebook)[0][1])
    exercices = cahiers.fiche(numero)["exercices"]
    assert cahiers.verdicts(notebook) == [(exercice["id"], True) for exercice in exercices]
    assert CLE not in str(notebook)
    assert set(simulateur.statuts) <= {200}
    # Une leçon doit pouvoir se rejouer avant de toucher le plafond.
    assert len(simulateur.requetes) <= plafond.PAR_DEFAUT / 2
    bruit = [s.text for _, s in cahiers.sorties(notebook) if s.get("name") == "stderr"]
    assert not re.search("Unclosed|Traceback", "".join(bruit))
    if caractere == "fidele":
        remede = f"Mettez le tableau à jour : python -m scripts.compter_appels {numero}"
        assert compter_appels.publies().get(numero) == len(simulateur.requetes), remede
