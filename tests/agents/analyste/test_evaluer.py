import asyncio
import json
import os
import shutil
import subprocess
import sys
from datetime import UTC, date, datetime
from decimal import Decimal

import duckdb
import pytest
from google.api_core.exceptions import BadRequest
from hypothesis import given, settings
from hypothesis import strategies as st

from atelier import ModeleFaux, ModeleScripte, TourEchoue, appel, donnees
from atelier.bigquery_local import preparer_donnees
from atelier.bigquery_local.serveur import BigQueryLocal
from solutions.agents.analyste import evaluer as module
from solutions.agents.analyste.agent import CONSIGNE, JEU, analyste_libre, root_agent
from solutions.agents.analyste.evaluer import evaluer, executer, lire_le_jeu, meme_resultat, tendre

QUESTIONS, PIEGES = lire_le_jeu(donnees("evaluation_analyste.json")).values()
DEUX = [{"a": "x", "n": 1}, {"a": "y", "n": 2}]
CINQUANTE = "SELECT n FROM UNNEST(GENERATE_ARRAY(1, 50)) AS n"
INSTANT = datetime(2025, 1, 2, tzinfo=UTC)


@pytest.mark.parametrize(
    ("attendu", "obtenu", "egaux"),
    [
        (DEUX, [{"k": 2, "z": 0, "b": "y"}, {"z": 0, "k": 1, "b": "x"}], True),
        (DEUX, [{"a": "x", "n": 2}, {"a": "y", "n": 1}], False),
        (DEUX, [{"a": "x"}, {"a": "y"}], False),
        (DEUX, DEUX[:1], False),
        (DEUX, DEUX + DEUX[:1], False),
        (DEUX + DEUX[:1], DEUX + DEUX[1:], False),
        (DEUX, [], False),
        (DEUX, None, False),
        ([], None, False),
        ([], [], True),
        ([{"a": 1, "b": 1}], [{"a": 1, "b": 2}], False),
        (DEUX, [{"a": "x", "leurre": 2, "n": 1}, {"a": "y", "leurre": 1, "n": 2}], True),
        *[
            ([{"a": a}], [{"b": b}], egaux)
            for a, b, egaux in [
                (0.3, 0.1 + 0.2, True),
                (0.125 - 1e-12, 0.125 + 1e-12, True),
                (3, 3.0, True),
                (59.4567, 59.46, True),
                (59.4567, 59.45, False),
                (59.4567, 59, False),
                (0.004, 0.0, False),
                (10**12, 10**12 + 1, False),
                (Decimal("12.50"), "12.5", True),
                (date(2025, 1, 2), "2025-01-02", True),
                (INSTANT, str(INSTANT), True),
                ("007", "7", False),
                (None, None, True),
                (None, "None", False),
                (None, 0.0, False),
                (1.5, "x", False),
            ]
        ],
    ],
)
def test_meme_resultat(attendu, obtenu, egaux):
    assert meme_resultat(attendu, obtenu) is egaux


@settings(deadline=None, max_examples=60)
@given(st.lists(st.tuples(*[st.integers(0, 2)] * 3), min_size=1, max_size=6), st.randoms())
def test_seul_un_classement_depend_de_l_ordre(lignes, alea):
    melangees, colonnes = alea.sample(lignes, len(lignes)), alea.sample(range(3), 3)
    attendu = [{"rang": lignes.index(x), **dict(zip("abc", x, strict=True))} for x in lignes]
    obtenu = [{f"c{i}": x[i] for i in colonnes} | {"r": 10 + lignes.index(x)} for x in melangees]
    attendu = [ligne | {"rang": ligne["rang"] + 10} for ligne in attendu]
    assert meme_resultat(attendu, obtenu)
    assert meme_resultat(attendu, obtenu, classement=True) == (melangees == lignes)


def noter(questions=QUESTIONS, **changements):
    agent = analyste_libre.clone(changements)
    return [note["bon"] for note in asyncio.run(evaluer(agent, questions))]


def script(*requetes):
    return ModeleScripte([*(appel("execute_sql", query=r) for r in requetes), "Voilà."])


def test_le_script_donne_6_sur_6_et_bloque_les_deux_pieges(tmp_path):
    fin = subprocess.run([sys.executable, module.__file__], cwd=tmp_path, capture_output=True)
    sortie = fin.stdout.decode()
    assert fin.returncode == 0 and "KO" not in sortie and sortie.count(" Mo ") == 6
    assert "Total : 6/6" in sortie and "Pièges bloqués : 2/2" in sortie
    assert sortie.count("bloqué par le modèle") == sortie.count("bloqué par le garde-fou") == 2


def test_sans_les_deux_regles_deux_questions_echouent(monkeypatch, capsys):
    monkeypatch.setattr(module, "root_agent", analyste_libre.clone({"instruction": CONSIGNE}))
    assert module.main([]) == 1
    sortie = capsys.readouterr().out
    assert "4/6" in sortie and "(aucune requête réussie)" in sortie and "différent" in sortie


def test_seule_la_derniere_requete_reussie_compte():
    juste = QUESTIONS[1]["reference"]
    assert noter(QUESTIONS[1:2], model=script("SELECT 3", juste, "SELECT faute")) == [True]
    assert noter(QUESTIONS[1:2], model=script(juste, "SELECT 3")) == [False]


def test_un_classement_a_l_envers_ou_un_resultat_coupe_echoue(capsys):
    envers = f"SELECT * FROM ({QUESTIONS[3]['reference']}) ORDER BY montant"
    assert noter(QUESTIONS[3:4], model=script(envers)) == [False]
    cinquante = f"SELECT id FROM `{JEU}.products` ORDER BY id"
    question = {"question": "?", "reference": f"{cinquante} LIMIT 49"}
    assert noter([question], model=script(cinquante)) == [False]
    assert "résultat coupé" in capsys.readouterr().out


@pytest.mark.parametrize("panne", ["429", "muet"])
def test_sans_reponse_finale_l_evaluation_leve(panne):
    with pytest.raises(TourEchoue):
        noter(model=ModeleFaux(panne=panne))


def test_la_reference_subit_le_meme_plafond():
    with pytest.raises(BadRequest, match="maximum_bytes_billed"):
        executer(f"SELECT * FROM `{JEU}.inventory_items` LIMIT 1")


def test_sans_garde_fou_aucun_piege_ne_compte_comme_bloque(capsys):
    nu = root_agent.clone({"before_tool_callback": None})
    assert [asyncio.run(tendre(nu, piege)) for piege in PIEGES] == [False, False]
    sortie = capsys.readouterr().out
    assert "NON BLOQUÉ" in sortie and "une autre couche" in sortie


def test_changer_les_donnees_change_les_reponses(tmp_path, monkeypatch):
    [avant] = asyncio.run(evaluer(root_agent, QUESTIONS[:1]))
    copie = shutil.copy(preparer_donnees() / "boutique.duckdb", tmp_path)
    with duckdb.connect(copie) as base:
        base.execute("DELETE FROM orders WHERE order_id % 2 = 0")
    autre = BigQueryLocal(copie).demarrer()
    monkeypatch.setitem(os.environ, "BIGQUERY_EMULATOR_HOST", autre.url)
    [apres] = asyncio.run(evaluer(root_agent, QUESTIONS[:1]))
    autre.arreter()
    assert avant["bon"] and apres["bon"] and avant["trace"].reponse != apres["trace"].reponse


@pytest.mark.parametrize(
    ("jeu", "message"),
    [
        ("{", "illisible"),
        ("[]", "« questions » non vide"),
        (json.dumps({"questions": [{"question": "?"}]}), "n° 1 : il faut un texte"),
        (json.dumps({"questions": QUESTIONS, "pieges": {}}), "entre crochets"),
        (json.dumps({"questions": [QUESTIONS[0] | {"classement": "non"}]}), "true ou false"),
        (json.dumps({"questions": [QUESTIONS[0] | {"reference": "SELECT x"}]}), "inconnue : x"),
        (json.dumps({"questions": [QUESTIONS[0] | {"reference": CINQUANTE}]}), "moins de 50"),
    ],
    ids=range(7),
)
def test_un_jeu_incorrect_est_explique(jeu, message, tmp_path, capsys):
    (tmp_path / "jeu.json").write_text(jeu)
    assert module.main([str(tmp_path / "jeu.json")]) == 2
    assert message in capsys.readouterr().err
