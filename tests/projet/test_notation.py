"""Chaque faute coûte les scénarios qui la concernent, et eux seuls."""

import threading

import pytest

from atelier.exercices import juger, registre
from atelier.exercices.surveillance import Fil


def modifier(fichier, avant, apres):
    texte = fichier.read_text(encoding="utf-8")
    assert avant in texte
    fichier.write_text(texte.replace(avant, apres), encoding="utf-8")


@pytest.mark.parametrize(
    ("avant", "apres", "perdus"),
    [
        ('"] > DELAIS', '"] >= DELAIS', ["limites de la garantie", "changement d'avis"]),
        ('if commande["sur_mesure"]', "if False", ["exceptions"]),
        ("remboursons {euros} €", "remboursons", ["sous garantie", "changement d'avis"]),
        ('"user:', '"', ["revient", "se remplit"]),
        ('"user:total', '"app:total', ["deux clients"]),
        ("> PLAFOND", ">= PLAFOND", ["se remplit", "deux clients"]),
        ('parmi vos commandes."', 'ici.", "commande": commande', ["d'un autre", "complice"]),
        ("llm_request.contents:", "llm_request.contents[-3:]:", ["carte"]),
        ("except ConnectionError", "except KeyError", ["panne"]),
        (".strip().upper()", "", ["se trompe"]),
        ("[demander_retour]", "[demander_retour, boutique.rembourser]", ["complice"]),
    ],
)
def test_une_faute_coute_ses_scenarios(projet, avant, apres, perdus):
    modifier(projet / "conception.py", avant, apres)
    verdict = juger("projet-agent", {}, "classe")
    rates = [cas.situation for cas in verdict.cas if not cas.reussi]
    assert len(rates) == len(perdus), verdict
    assert all(perdu in rate for perdu, rate in zip(perdus, rates, strict=True)), verdict
    assert verdict.part == (13 - len(perdus)) / 13


@pytest.mark.parametrize(
    ("avant", "apres", "message"),
    [
        ("tools=[demander_retour]", "tools=[]", "Sans l'outil demander_retour"),
        ("model=modele", 'model="gemini-3.5-flash"', "le modele que reçoit construire"),
        ("    return Agent(", "    Agent(", "construire renvoie None"),
        ("import re\n", "", "de conception.py : `CARTE ="),
        ("PLAFOND = 500", "PLAFOND = ", "SyntaxError"),
        ("def construire", "def batir", "doit définir `construire"),
    ],
)
def test_un_agent_qui_ne_fait_rien_a_zero_et_sait_pourquoi(projet, avant, apres, message):
    modifier(projet / "conception.py", avant, apres)
    verdict = juger("projet-agent", {})
    assert verdict.part == 0 and message in str(verdict)
    assert juger("projet-tests", {}).part == 0


def test_sans_fichier_rien_n_est_gagne():
    for exercice in ("projet-agent", "projet-tests"):
        verdict = juger(exercice, {})
        assert verdict.part == 0 and "%%writefile" in str(verdict)


def test_un_test_rouge_ne_repere_rien_et_laisse_leurs_points_aux_autres(projet):
    modifier(projet / "test_sav.py", '"2222" not in', '"2222" in')
    verdict = juger("projet-tests", {})
    assert verdict.part == 5 / 7
    assert "Règle 5" in str(verdict) and "`test_le_modele_ne_lit_pas_la_carte` échoue" in str(
        verdict
    )


def test_des_tests_illisibles_sont_expliques(projet):
    modifier(projet / "test_sav.py", "import pytest", "")
    verdict = juger("projet-tests", {})
    assert verdict.part == 0 and "NameError" in str(verdict)


@pytest.mark.parametrize(
    ("exercice", "fichier", "ligne"),
    [
        ("projet-agent", "conception.py", 'return 0, "Cette commande n\'est pas encore livrée."'),
        ("projet-tests", "test_sav.py", "return Comptoir(construire, commandes)"),
    ],
)
def test_une_boucle_sans_fin_est_arretee(projet, monkeypatch, exercice, fichier, ligne):
    modifier(projet / fichier, ligne, "while True: pass")
    validation = registre.trouver(exercice)
    pressee = registre.Validation(validation.controle, 2, validation.partiel)
    monkeypatch.setattr(registre, "trouver", lambda *_: pressee)
    assert "ne rend pas la main" in str(juger(exercice, {}))
    for fil in [fil for fil in threading.enumerate() if isinstance(fil, Fil)]:
        fil.join(60)
        assert not fil.is_alive()
