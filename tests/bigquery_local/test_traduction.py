"""Les endroits où DuckDB, laissé à lui-même, répondrait autre chose que BigQuery."""

from datetime import UTC, date, datetime
from decimal import Decimal

import pytest
from google.api_core.exceptions import ClientError
from google.cloud import bigquery

VALEURS = {
    "7 / 2": 3.5,
    "0.1 + 0.2": 0.1 + 0.2,
    "100000 * 100000": 10**10,
    "NULL / 0": None,
    "SAFE_DIVIDE(1, 0)": None,
    "IF(0 = 0, 5, 1 / 0)": 5.0,
    "12 / (2 * 3) / 2": 1.0,
    "DIV(-7, 2)": -3,
    "MOD(-7, 2)": -1,
    "ROUND(2.5)": 3.0,
    "ROUND(17, -1)": 20.0,
    "LOG(8, 2)": 3.0,
    "GREATEST(1, NULL)": None,
    "CAST(2.5 AS INT64)": 3,
    "CAST(-0.5 AS INT64)": -1,
    "CAST(TRUE AS INT64)": 1,
    "SAFE_CAST('1.5' AS INT64)": None,
    "SAFE_CAST('2025/01/02' AS DATE)": None,
    "CAST(3.0 AS STRING)": "3",
    "CAST(NUMERIC '10.50' AS STRING)": "10.5",
    "CAST('1.23456' AS NUMERIC)": Decimal("1.23456"),
    "CONCAT('a', NULL)": None,
    "'a' || 2.0 || 'b'": "a2b",
    "SUBSTR('abc', 0, 2)": "ab",
    "SUBSTR('abc', -9, 2)": "ab",
    "SUBSTR('abc', -2)": "bc",
    "LPAD('7', 3, '0')": "007",
    "LEFT('été', 2)": "ét",
    r"'a_' LIKE r'a\_'": True,
    r"'ab' NOT LIKE r'a\_'": True,
    "REGEXP_EXTRACT('abc', r'z(.)')": None,
    "REGEXP_REPLACE('aba', 'a', 'o')": "obo",
    "FORMAT('%.2f %% %02d', 2.5, 3)": "2.50 % 03",
    "[1, 2][SAFE_OFFSET(-1)]": None,
    "[1, 2][SAFE_OFFSET(-2)]": None,
    "[4, 5][ORDINAL(2)]": 5,
    "[4, 5][0]": 4,
    "2 IN UNNEST([1, 2])": True,
    "GENERATE_ARRAY(1, 5, 2)": [1, 3, 5],
    "STRUCT(1 AS a, 'x' AS b)": {"a": 1, "b": "x"},
    "(SELECT COUNTIF(x > 0) FROM UNNEST([1]) AS x WHERE FALSE)": 0,
    "(SELECT MIN(n) FROM UNNEST([7, 8]) AS x WITH OFFSET AS n)": 0,
    "(SELECT MAX_BY(NULLIF(x, 2), x) FROM UNNEST([1, 2]) AS x)": None,
    "(SELECT ARRAY_AGG(x IGNORE NULLS ORDER BY x LIMIT 1) FROM UNNEST([NULL, 3, 2]) x)": [2],
    "(SELECT ARRAY_AGG(STRUCT(x AS n) ORDER BY x)[OFFSET(0)].n FROM UNNEST([3, 2]) x)": 2,
    "DATE_SUB(DATE '2025-03-31', INTERVAL 1 MONTH)": date(2025, 2, 28),
    "DATE_ADD('2025-01-01', INTERVAL -1 QUARTER)": date(2024, 10, 1),
    "DATE '2025-01-31' + 1": date(2025, 2, 1),
    "DATE_TRUNC(DATE '2025-03-05', WEEK(MONDAY))": date(2025, 3, 3),
    "DATE_TRUNC(DATE '2025-03-05', WEEK(THURSDAY))": date(2025, 2, 27),
    "DATE_TRUNC(DATE '2025-03-05', ISOYEAR)": date(2024, 12, 30),
    "DATETIME_TRUNC(DATETIME '2025-03-05 10:20:30', HOUR)": datetime(2025, 3, 5, 10),
    "DATE_DIFF(DATE '2025-03-02', DATE '2025-03-01', WEEK)": 1,
    "DATE_DIFF(DATE '2025-03-02', DATE '2025-03-01', ISOWEEK)": 0,
    "DATE_DIFF(DATE '2025-01-01', DATE '2024-12-31', YEAR)": 1,
    "DATE_DIFF(DATE '2025-01-31', DATE '2025-03-01', MONTH)": -2,
    "TIMESTAMP_DIFF('2025-01-02 01:00:00', '2025-01-01 23:00:00', DAY)": 0,
    "LAST_DAY(DATE '2024-02-03')": date(2024, 2, 29),
    "LAST_DAY(DATE '2024-02-03', QUARTER)": date(2024, 3, 31),
    "DATE(TIMESTAMP '2025-06-30 23:00:00', 'Europe/Paris')": date(2025, 7, 1),
    "DATE(2025, 1, 2)": date(2025, 1, 2),
    "DATETIME(2025, 1, 2, 3, 4, 5)": datetime(2025, 1, 2, 3, 4, 5),
    "FORMAT_TIMESTAMP('%F %H', TIMESTAMP '2025-06-30 23:00:00', 'Europe/Paris')": "2025-07-01 01",
    "TIMESTAMP_TRUNC('2025-06-30 23:00:00', DAY, 'Europe/Paris')": (
        datetime(2025, 6, 30, 22, tzinfo=UTC)
    ),
    "PARSE_DATE('%d/%m/%Y', '02/01/2025')": date(2025, 1, 2),
    "PARSE_TIMESTAMP('%Y%m%d', '20250102')": datetime(2025, 1, 2, tzinfo=UTC),
    "TIMESTAMP_MILLIS(2000)": datetime(1970, 1, 1, 0, 0, 2, tzinfo=UTC),
    "2 * MOD(3 + 4, 4) - DIV(1 + 6, 2)": 3,
    "UNIX_SECONDS(TIMESTAMP '1970-01-01 00:00:01.9')": 1,
}


@pytest.mark.parametrize("expression", VALEURS)
def test_valeur_et_type_de_googlesql(expression, lire):
    [(obtenu,)] = lire(f"SELECT {expression}")
    assert (obtenu, type(obtenu)) == (VALEURS[expression], type(VALEURS[expression]))


ERREURS = {
    "SELECT 1 / 0": "division par zéro",
    "SELECT SQRT(-1)": "SQRT n'est pas défini",
    "SELECT CAST('1.5' AS INT64)": "n'est pas un INT64",
    "SELECT [1][OFFSET(1)]": "SAFE_OFFSET",
    "SELECT [1, NULL]": "IGNORE NULLS",
    "SELECT u FROM #users AS u": "ligne entière",
    "SELECT TO_JSON_STRING(u) FROM #users AS u": "non pris en charge",
    "SELECT ST_GEOGPOINT(1, 2)": "ST_GEOGPOINT.*non pris en charge",
    "SELECT strftime(created_at, '%Y') FROM #orders": "FORMAT_TIMESTAMP",
    "SELECT FORMAT_DATE('%e', DATE '2025-01-01')": "Codes disponibles",
    'SELECT FORMAT("%\'d", 1000)': "Codes disponibles",
    "SELECT DATE(created_at, '+02') FROM #orders": "fuseau",
    "SELECT shipped_at - created_at FROM #orders": "TIMESTAMP_DIFF",
    "SELECT TIMESTAMP_SUB(created_at, INTERVAL 1 MONTH) FROM #orders": "ne se décale pas",
    "SELECT TIMESTAMP_DIFF(shipped_at, created_at, MONTH) FROM #orders": "Passez par DATE",
    "SELECT GENERATE_DATE_ARRAY('2025-01-31', '2025-06-30', INTERVAL 1 MONTH)": "29, 30 ou 31",
    "SELECT 1 FROM #orders WHERE created_at > CURRENT_DATE()": "un DATE et un TIMESTAMP",
    "SELECT 1 FROM #orders WHERE order_id = '12'": "un STRING et un nombre",
    "SELECT 1 FROM #orders TABLESAMPLE SYSTEM (1 PERCENT)": "non pris en charge",
    "SELECT 1 FROM #orders FOR SYSTEM_TIME AS OF CURRENT_TIMESTAMP()": "non pris en charge",
    "SELECT prix FROM #products": "Colonne inconnue : prix.*retail_price",
    "SELECT p.prix FROM #products AS p": "Colonne inconnue : prix",
    "SELECT cost * 2 AS deux FROM #products WHERE deux > 1": "Colonne inconnue : deux",
    "SELECT status FROM #orders JOIN #order_items USING (order_id)": "Colonne ambiguë : status",
    "SELECT status, COUNT(*) FROM #orders": "GROUP BY",
    "SELECT * FROM orders": "écrivez `bigquery-public-data.thelook_ecommerce.orders`",
    "SELECT * FROM thelook_ecommerce.orders": "introuvable : essai.thelook_ecommerce",
    "SELECT * FROM `bigquery-public-data.thelook_ecommerce.Orders`": "Table introuvable",
    "SELECT * FROM `bigquery-public-data.thelook_ecommerce.visites`": "Table introuvable",
    "SELECT * FROM `bigquery-public-data.thelook_ecommerce.INFORMATION_SCHEMA.TABLES`": (
        "get_table_info"
    ),
    "SELECT 1 FROM #orders WHERE (": "Erreur de syntaxe ligne 1",
    "SELECT 'ouvert": "guillemet",
    "SELECT *": "aucune colonne",
    "SELECT @absent": "@absent",
    "bonjour": "commence par SELECT",
    " -- rien": "vide",
}


@pytest.mark.parametrize("requete", ERREURS)
def test_erreur_claire_plutot_que_resultat_faux(requete, lire):
    with pytest.raises(ClientError, match=rf"\[BigQuery local\].*{ERREURS[requete]}"):
        lire(requete)


@pytest.mark.parametrize(
    ("colonnes", "noms"),
    [
        ("COUNT(*), MAX(id) AS Dernier, 1", ["f0_", "Dernier", "f1_"]),
        ("id, c.id, CAST(name AS STRING)", ["id", "id_1", "f0_"]),
        ("*", ["id", "name", "latitude", "longitude", "distribution_center_geom"]),
    ],
)
def test_noms_des_colonnes(colonnes, noms, a_blanc):
    essai = a_blanc(f"SELECT {colonnes} FROM #distribution_centers AS c")
    assert [champ.name for champ in essai.schema] == noms


def test_un_parametre_reste_une_valeur(lire):
    texte = "l'été \\' OR 1 = 1 --"
    parametres = [
        bigquery.ScalarQueryParameter("texte", "STRING", texte),
        bigquery.ScalarQueryParameter("jour", "DATE", date(2025, 1, 2)),
        bigquery.ScalarQueryParameter("n", "INT64", 2),
        bigquery.ArrayQueryParameter("ids", "INT64", [1, 2, 3]),
    ]
    requete = "SELECT @texte, @jour FROM #distribution_centers WHERE id IN UNNEST(@ids) LIMIT @n"
    assert lire(requete, query_parameters=parametres) == [(texte, date(2025, 1, 2))] * 2


def test_jeu_de_donnees_par_defaut(lire):
    jeu = "bigquery-public-data.thelook_ecommerce"
    assert lire("SELECT COUNT(*) FROM distribution_centers", default_dataset=jeu) == [(10,)]
