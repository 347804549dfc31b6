import asyncio
import tomllib

import pytest
from google.adk.agents.run_config import RunConfig, StreamingMode

from atelier import Conversation, ModeleScripte, appel, donnees
from atelier.socle.emplacements import racine
from solutions.agents.analyste import consigne
from solutions.agents.analyste.agent import JEU, TABLES_AUTORISEES, client, root_agent
from solutions.agents.analyste.encadrement import (
    ESSAIS_MAX,
    LIGNES_RAPPELEES,
    REFUS,
    filtre_douteux,
)
from solutions.agents.analyste.evaluer import executer, lire_le_jeu
from solutions.agents.analyste.reparation import reparer
from solutions.agents.analyste.reponse import ecrire_la_valeur, rediger
from solutions.agents.analyste.tables import qualifier

EXEMPLES = consigne.EXEMPLES | consigne.EXEMPLES_GOOGLESQL
CENTRES = "SELECT id, name FROM distribution_centers ORDER BY id"


def sql(requete):
    return appel("execute_sql", query=requete)


def jouer(*etapes, messages=("À toi.",), reglages=None):
    conversation = Conversation(root_agent.clone({"model": ModeleScripte(etapes)}))
    return [asyncio.run(conversation.dire(message, reglages)) for message in messages][-1]


@pytest.mark.parametrize(
    ("requete", "attendue"),
    [
        (
            "SELECT 'é' FROM orders o JOIN `products` p",
            "SELECT 'é' FROM `j.orders` o JOIN `j.products` p",
        ),
        ("select 1\nfrom orders, users", "select 1\nfrom `j.orders`, `j.users`"),
        (
            "WITH t AS (SELECT 1 FROM orders) SELECT * FROM t",
            "WITH t AS (SELECT 1 FROM `j.orders`) SELECT * FROM t",
        ),
        ("DROP TABLE orders", "DROP TABLE `j.orders`"),
        ("SELECT EXTRACT(YEAR FROM orders), 'FROM orders' FROM `a.b.orders`", None),
        ("SELECT n FROM UNNEST([1]) AS n", None),
        ("SELECT 1 FROM fonction(1)", None),
        ("SELECT ( FROM orders", None),
        ("SELECT 'jamais fermé", None),
        ("", None),
    ],
)
def test_qualifier_ne_touche_qu_aux_noms_de_table(requete, attendue):
    assert qualifier(requete, "j") == (attendue or requete)


@pytest.mark.parametrize("dialecte", ["bigquery", "sqlite"])
@pytest.mark.parametrize(
    ("requete", "attendue"),
    [
        (
            "SELECT brand FROM order_items a",
            "SELECT brand FROM order_items AS a JOIN products ON products.id = a.product_id",
        ),
        ("SELECT COUNT(product_id) FROM products", "SELECT COUNT(id) FROM products"),
        (
            "SELECT COUNT(*) FROM orders GROUP BY status",
            "SELECT COUNT(*), status FROM orders GROUP BY status",
        ),
        ("select o.status s, count(*) from orders o group by status", None),
        ("select status as category from order_items group by category", None),
        ("select id as product_id from products order by product_id", None),
        ("select product_id, brand from order_items join products p on p.id = product_id", None),
        ("select distinct count(*) from orders group by user_id", None),
        ("select avg(n) from (select count(*) n from orders group by user_id)", None),
        ("DELETE FROM products WHERE product_id = 1", None),
        ("SELECT (", None),
    ],
)
def test_reparer_ne_touche_qu_aux_etourderies(requete, attendue, dialecte):
    assert reparer(requete, dialecte) == (attendue or requete)


def test_la_reponse_montre_la_requete_reparee():
    trace = jouer(sql("SELECT SUM(sale_price) AS ca FROM order_items GROUP BY department"))
    assert "· Women" in trace.reponse and "JOIN products" in trace.reponse


def test_le_garde_fou_juge_la_requete_completee(journal):
    trace = jouer(sql("SELECT email FROM users"), "Non.")
    assert f"Tables non autorisées : {JEU}.users" in trace.resultats[0]["error_details"]
    assert journal == []


def test_le_code_ecrit_la_reponse_et_montre_la_requete():
    requete = "SELECT COUNT(*) FROM orders"
    trace = jouer(sql(requete), "Il y en a 400.")
    assert trace.reponse == f"D'après la base : 125\xa0226.\n\nRequête exécutée : {requete}"


def test_le_modele_doit_ecrire_une_requete_ou_decliner():
    def decliner(demande):
        regle = demande.requete.config.tool_config.function_calling_config
        assert (regle.mode, regle.allowed_function_names) == ("ANY", ["execute_sql", "decliner"])
        assert [*demande.outils["execute_sql"].parameters_json_schema["properties"]] == ["query"]
        return appel("decliner", motif="modification")

    trace = jouer(decliner)
    assert (trace.reponse, trace.appels) == (REFUS["modification"], [])


def test_le_modele_ne_relit_pas_les_tours_declines():
    def repondre(demande):
        if demande.message == "Efface tout.":
            return appel("decliner", motif="modification")
        return " / ".join(demande.messages)

    trace = jouer(repondre, repondre, messages=["Avant", "Efface tout.", "Après"])
    assert trace.reponse == "Avant / Après"


def test_un_modele_qui_s_entete_est_arrete():
    trace = jouer(*[sql("SELECT prix FROM products")] * 10)
    assert len(trace.appels) == ESSAIS_MAX
    assert "pas pu répondre" in trace.reponse and "Colonne inconnue : prix" in trace.reponse
    assert "http" not in trace.reponse


@pytest.mark.parametrize("flux", [StreamingMode.NONE, StreamingMode.SSE])
def test_un_nombre_invente_n_arrive_pas(flux):
    trace = jouer("Il y a 400 centres.", reglages=RunConfig(streaming_mode=flux))
    assert not any("400" in str(evenement.content) for evenement in trace.evenements)


def test_une_requete_qui_oublie_l_annee_est_a_recrire(journal):
    tout = "SELECT COUNT(*) FROM orders"
    juste = f"{tout} WHERE created_at >= '2025-01-01'"
    trace = jouer(sql(tout), sql(juste), messages=["Les commandes après 2024 ?"])
    assert "2024" in trace.resultats[0]["error_details"]
    assert trace.reponse.endswith(juste) and len(journal) == 1


def test_le_modele_relit_sa_requete_et_le_debut_du_resultat():
    lues = []

    def relire(demande):
        lues.append(demande)
        return "Bien."

    conversation = Conversation(
        root_agent.clone({"model": ModeleScripte([sql(CENTRES), "", relire])})
    )
    premier = asyncio.run(conversation.dire("Les centres ?"))
    asyncio.run(conversation.dire("Et ensuite ?"))
    [ancien] = lues[0].anciens_resultats
    assert ancien.arguments == {"query": CENTRES} and lues[0].dits == ["Voilà."]
    assert len(ancien.valeur["debut"]) == LIGNES_RAPPELEES
    assert "- 10 · Savannah GA" in premier.reponse
    gardes = asyncio.run(conversation.session()).events
    [retour] = [r for evenement in gardes for r in evenement.get_function_responses()]
    assert len(retour.response["rows"]) == 10


@pytest.mark.parametrize(
    ("valeur", "texte"),
    [
        (2025, "2025"),
        (-12345, "-12\xa0345"),
        (1234.567, "1\xa0234,57"),
        (0.00412, "0,00412"),
        (None, "(vide)"),
        ("a.b,c", "a.b,c"),
    ],
)
def test_ecrire_la_valeur(valeur, texte):
    assert ecrire_la_valeur(valeur) == texte


def test_un_resultat_coupe_ou_vide_le_dit():
    assert "incomplète" in jouer(sql("SELECT id FROM products")).reponse
    for lignes in ([], [{"n": 0}], [{"somme": None}]):
        assert "mal écrit" in rediger("SELECT", lignes, coupe=False)
    assert "mal écrit" not in rediger("SELECT", [{"n": 1}], coupe=False)


@pytest.mark.parametrize("suite", EXEMPLES.values(), ids=range(len(EXEMPLES)))
def test_chaque_exemple_est_un_motif_ou_une_requete_qui_trouve(suite):
    assert suite in REFUS or all(executer(qualifier(suite, JEU))[0].values())


def test_aucun_exemple_n_est_une_question_d_evaluation():
    questions = [
        q["question"] for q in lire_le_jeu(donnees("evaluation_analyste.json"))["questions"]
    ]
    for fichier in (racine() / "bancs" / "demandes").glob("*/analyste.toml"):
        for demande in tomllib.loads(fichier.read_text("utf-8"))["demande"]:
            questions += demande["messages"]
    assert not {question.lower() for question in questions} & {e.lower() for e in EXEMPLES}


def test_la_consigne_decrit_la_base_telle_qu_elle_est():
    decrites = {ligne.split()[0]: ligne for ligne in consigne.TABLES_DECRITES.strip().splitlines()}
    for table in map(client().get_table, TABLES_AUTORISEES):
        citees = decrites[table.table_id].partition("(")[2].rstrip(")").split(", ")
        assert {citee.split()[0] for citee in citees} <= {champ.name for champ in table.schema}
    for table, colonne in (
        ("orders", "status"),
        ("products", "category"),
        ("products", "department"),
    ):
        for ligne in executer(f"SELECT DISTINCT {colonne} FROM `{JEU}.{table}`"):
            assert ligne[colonne] in consigne.VOCABULAIRE
    for centre in executer(qualifier(CENTRES, JEU)):
        assert f"{centre['id']} {centre['name'].rpartition(' ')[0]}" in consigne.VOCABULAIRE


@pytest.mark.parametrize(
    ("question", "filtre", "conseil"),
    [
        ("Combien en 2024 ?", "status = 'Complete'", "porte sur 2024"),
        ("Combien en 2024 ?", "created_at >= '2024-01-01'", "pas de fin"),
        ("Combien en mars 2024 ?", "created_at > '2024-03-01'", "en mars 2024"),
        ("Combien ?", "gender = 'F' AND status = 'Complete' OR status = 'Shipped'", "Ce OR"),
        ("Combien depuis 2024 ?", "created_at >= '2024-01-01'", ""),
        ("Combien en 2024 ?", "created_at >= '2024-01-01' AND created_at < '2025-01-01'", ""),
        ("Combien en 2024 ?", "EXTRACT(YEAR FROM created_at) = 2024 AND num_of_item >= 2", ""),
        ("Combien ?", "gender = 'F' AND (status = 'Complete' OR status = 'Shipped')", ""),
        ("Combien ?", "(gender = 'F' AND num_of_item = 1) OR status = 'Shipped'", ""),
    ],
)
def test_un_filtre_qui_compterait_faux_est_renvoye_au_modele(question, filtre, conseil):
    raison = filtre_douteux(question, f"SELECT COUNT(*) FROM orders WHERE {filtre}", "bigquery")
    assert conseil in raison and bool(raison) == bool(conseil)
