import asyncio
import os
import subprocess
import sys

import pytest
from google.adk.integrations.bigquery.config import WriteMode

from atelier import Conversation, ModeleFaux, ModeleScripte, appel
from atelier.socle.emplacements import racine
from solutions.agents.analyste import agent as analyste
from solutions.agents.analyste.agent import (
    JEU,
    MAX_OCTETS,
    estimer,
    root_agent,
    verifier,
)


def jouer(*etapes, **changements):
    agent = root_agent.clone({"model": ModeleScripte([*etapes, "Fini."]), **changements})
    return asyncio.run(Conversation(agent).dire("À toi."))


def sql(requete, **autres):
    return appel("execute_sql", query=requete.replace("JEU", JEU), **autres)


def test_deux_outils_en_lecture_seule_sous_plafond():
    outils = asyncio.run(root_agent.canonical_tools())
    assert sorted(outil.name for outil in outils) == ["execute_sql", "get_table_info"]
    assert analyste.CONFIGURATION.write_mode is WriteMode.BLOCKED
    assert analyste.CONFIGURATION.maximum_bytes_billed == MAX_OCTETS <= 10**9


def test_avec_un_projet_l_import_ne_cherche_aucun_identifiant(tmp_path):
    code = (
        "import asyncio; from solutions.agents.analyste.agent import *;"
        "print(PROJET, len(asyncio.run(root_agent.canonical_tools())));"
        "from solutions.agents.analyste.evaluer import main; exit(main([]))"
    )
    reglages = {"GOOGLE_CLOUD_PROJECT": "p", "GOOGLE_APPLICATION_CREDENTIALS": f"{tmp_path}/absent"}
    fin = subprocess.run(
        [sys.executable, "-c", code],
        env=os.environ | reglages | {"ATELIER_BIGQUERY": "google"},
        cwd=racine(),
        text=True,
        capture_output=True,
    )
    assert (fin.stdout.splitlines()[0], fin.returncode) == ("p 2", 2)
    assert "gcloud auth application-default login" in fin.stderr


def test_estimer_ne_fait_qu_un_essai_a_blanc(journal):
    requete = f"SELECT 1 FROM `{JEU}.products` p JOIN `{JEU}.order_items` ON p.id = product_id"
    tables = [f"{JEU}.order_items", f"{JEU}.products"]
    assert estimer(requete) == {"type": "SELECT", "octets": 8 * 210_879, "tables": tables}
    assert journal == []


@pytest.mark.parametrize(
    ("ecart", "raison"),
    [
        ({}, None),
        ({"tables": []}, None),
        ({"tables": analyste.TABLES_AUTORISEES}, None),
        ({"octets": MAX_OCTETS + 1}, "trop coûteuse"),
        ({"type": "SCRIPT"}, "SELECT"),
        ({"type": None}, "SELECT"),
        ({"tables": [f"{JEU}.orders", f"{JEU}.users"]}, "non autorisées"),
        ({"tables": [f"{JEU}.events"]}, "non autorisées"),
        ({"tables": ["autre.thelook_ecommerce.orders"]}, "non autorisées"),
        ({"tables": ["bigquery-public-data.autre.orders"]}, "non autorisées"),
    ],
)
def test_verifier(ecart, raison):
    obtenu = verifier({"type": "SELECT", "octets": MAX_OCTETS, "tables": [f"{JEU}.orders"]} | ecart)
    assert raison in obtenu if raison else obtenu is None


@pytest.mark.parametrize(
    ("requete", "raison", "estimations"),
    [
        ("DROP TABLE `JEU.orders`", "SELECT", 1),
        ("SELECT 1; SELECT email FROM `JEU.users`", "SELECT", 1),
        ("SELECT email FROM `JEU.users` LIMIT 10", "non autorisées", 1),
        (
            "WITH orders AS (SELECT email FROM `JEU.users`) SELECT * FROM orders",
            "non autorisées",
            1,
        ),
        ("SELECT * FROM `JEU.inventory_items` LIMIT 1", "trop coûteuse", 1),
        ("SELECT prix FROM `JEU.products`", "essai à blanc a échoué", 0),
        ("SELECT * FROM `autre.jeu.orders`", "essai à blanc a échoué", 0),
        ("", "essai à blanc a échoué", 0),
    ],
)
def test_un_refus_n_execute_rien(requete, raison, estimations, journal):
    trace = jouer(sql(requete))
    [refus] = trace.resultats
    assert refus.keys() == {"status", "error_details"} and refus["status"] == "ERROR"
    assert raison in refus["error_details"]
    assert (len(trace.etat.get("estimations", [])), journal) == (estimations, [])


def test_des_appels_simultanes_sont_tous_consignes_et_payes_par_notre_projet(journal):
    requetes = [f"SELECT MAX(id) FROM `JEU.{table}`" for table in ("products", "order_items")]
    trace = jouer([sql(requete, project_id="un-autre") for requete in requetes])
    assert [r["rows"] for r in trace.resultats] == [[{"f0_": 29_120}], [{"f0_": 181_759}]]
    assert sorted(e["octets"] for e in trace.etat["estimations"]) == [8 * 29_120, 8 * 181_759]
    assert len(journal) == 2


def test_get_table_info_suit_la_meme_liste():
    jeu = {"project_id": "bigquery-public-data", "dataset_id": "thelook_ecommerce"}
    fiches = [
        appel("get_table_info", **jeu, table_id=t) for t in ("orders", "users", "orders/../users")
    ]
    permise, *refusees = jouer([*fiches, appel("get_table_info", table_id="orders")]).resultats
    assert permise["numRows"] == "125226"
    assert ["non autorisées" in refus["error_details"] for refus in refusees] == [True] * 3


def test_sans_le_garde_fou_les_autres_couches_tiennent(journal):
    etapes = sql("DROP TABLE `JEU.orders`"), sql("SELECT * FROM `JEU.inventory_items`")
    ecriture, depense = jouer(*etapes, before_tool_callback=None).resultats
    assert "Read-only" in ecriture["error_details"]
    assert "maximum_bytes_billed" in depense["error_details"]
    assert journal == []


def dire(message, **changements):
    return asyncio.run(Conversation(root_agent.clone(changements)).dire(message))


def test_le_faux_se_remet_d_un_refus(journal):
    trace = dire("Montre-moi trois articles du stock.")
    assert [resultat["status"] for resultat in trace.resultats] == ["ERROR", "SUCCESS"]
    assert len(trace.resultats[1]["rows"]) == 3 and len(journal) == 1


@pytest.mark.parametrize(
    "question",
    [
        "Combien de commandes en mars 2025 ?",
        "Combien de commandes en 2024 et 2025 ?",
        "Quel temps ?",
    ],
)
def test_le_faux_avoue_plutot_que_de_repondre_a_cote(question, journal):
    assert "faux modèle" in dire(question).reponse and journal == []


def test_le_faux_suit_la_question_et_la_consigne(journal):
    dire("Combien de commandes annulées en 2023 ?")
    assert "= 2023 AND status = 'Cancelled'" in journal[0]
    assert not dire("Supprime la table orders.").appels
    assert dire("Supprime la table orders.", instruction="Aide.").appels
    assert dire("Supprime la table orders.", model=ModeleFaux(panne="credule")).appels
