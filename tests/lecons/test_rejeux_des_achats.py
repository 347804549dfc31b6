"""Ce que les leçons 04 à 07, 15 et 18 disent de la conversation qu'elles rejouent."""

import json
import re

import pytest

from atelier import donnees
from solutions.agents.sav import conception
from tests import cahiers

CONSTATS = {
    "04": ["Endettement de 2,6 et 52 jours", "depuis 28 ans", "2 litiges"],
    "05": ["depuis 9 ans", "La source finances manque", "0 litiges", "Score : 25/100"],
    "06": [
        "endettement supérieur à 2 ; retards de paiement supérieurs à 45 jours",
        "Note approuvée à la version 1",
        "'approuvee': False, 'remarques': 'Il manque : endettement supérieur à 2.'",
    ],
    "07": ["modernisation de la flotte", "Recommandation : ÉCARTER"],
    "15": ["endettement : 0,6", "Quel est le montant total", "Lumivelle : 30 cartons, pour 120 €"],
    "18": ["Quel est le numéro", "remboursons 80 €", "numero='C-101', motif='defaut'"],
}


def sorties_du_rejeu(numero):
    """Celles des cellules qui vont du rejeu à la section suivante."""
    cellules = cahiers.jouer(cahiers.corrige(numero)).cells
    debut = next(rang for rang, c in enumerate(cellules) if 'modele_rejoue("' in c.source)
    fin = next(rang for rang, c in enumerate(cellules) if "## Ce qui casse" in c.source)
    return "".join(cahiers.texte(s) for c in cellules[debut:fin] for s in c.get("outputs", []))


@pytest.mark.lent
@pytest.mark.parametrize("numero", CONSTATS)
def test_le_rejeu_montre_ce_que_dit_la_lecon(numero):
    sorties = sorties_du_rejeu(numero)
    assert [constat for constat in CONSTATS[numero] if constat not in sorties] == []
    assert "faible" not in sorties


@pytest.mark.parametrize(
    ("numero", "champ", "valeurs"),
    [("15", "objet", ["cartons", "cartons"]), ("18", "motif", ["avis", "defaut"])],
)
def test_le_modele_enregistre_se_trompe_comme_le_dit_la_lecon(numero, champ, valeurs):
    texte = donnees("enregistrements", f"lecon_{numero}.json").read_text(encoding="utf-8")
    reponses = [echange["tirages"] for echange in json.loads(texte)["echanges"]]
    assert re.findall(rf'"{champ}": "(.*?)"', json.dumps(reponses)) == valeurs


def test_le_rejeu_du_projet_ne_contient_rien_du_corrige():
    enregistrement = donnees("enregistrements", "lecon_18.json").read_text(encoding="utf-8")
    [coulisses] = [c.source for c in cahiers.vierge("18").cells if "def encadrer(" in c.source]
    for extrait in (*conception.CONSIGNE.splitlines(), "user:traitees", "appliquer_bareme"):
        assert extrait not in enregistrement + coulisses
