"""Ce que les leçons 20, 21, 23 et 25 disent de leur conversation rejouée est vrai de leurs sorties."""

import json

import pytest

from atelier import donnees
from tests import cahiers


def appels_enregistres(numero):
    fichier = donnees("enregistrements", f"lecon_{numero}.json")
    echanges = json.loads(fichier.read_bytes())["echanges"]
    parties = [p for e in echanges for r in e["tirages"][0] for p in r["content"]["parts"]]
    return [p["function_call"]["name"] if "function_call" in p else "texte" for p in parties]


@pytest.mark.parametrize(
    ("numero", "appels", "phrase"),
    [
        ("20", ["lire_une_piece", "texte"], "240"),
        ("21", ["rembourser"], "La demande est refusée"),
        ("23", ["lire_ticket", "consulter_la_commande"], "La commande C-302 (Table basse, 240 €)"),
        ("25", ["classer_le_courriel"], "La commande C-301 (Tabouret, 80 €)"),
    ],
)
def test_le_modele_choisit_l_outil_et_la_reponse_vient_de_son_resultat(numero, appels, phrase):
    assert appels_enregistres(numero) == appels
    cellules = cahiers.jouer(cahiers.vierge(numero)).cells
    debut = next(n for n, c in enumerate(cellules) if "modele_rejoue(" in c.source)
    fin = next(n for n, c in enumerate(cellules) if n > debut and c.cell_type == "markdown")
    sorties = "".join(cahiers.texte(s) for c in cellules[debut:fin] for s in c.outputs)
    assert "SmolLM3" in sorties and phrase in sorties and "Je retire" not in sorties
