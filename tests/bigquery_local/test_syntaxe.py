"""Ce que sqlglot récrit ou tolère en lisant : le simulateur a raison, ou refuse en disant qui a tort."""

# ruff: noqa: E501

import re
from datetime import date

import pytest
from google.api_core.exceptions import BadRequest
from sqlglot.dialects import BigQuery

from atelier.bigquery_local import ErreurRequete, LimiteDuSimulateur, interroger
from atelier.bigquery_local.signatures import SIGNATURES
from atelier.bigquery_local.traduction import traduire

# Quatre ventes : a vend 1 et 2, b vend 4, c vend 8.
V = "(SELECT 'a' AS m, 1 AS p UNION ALL SELECT 'a', 2 UNION ALL SELECT 'b', 4 UNION ALL SELECT 'c', 8) AS v"


def executer(requete):
    complete = re.sub(r"#(\w+)", r"`bigquery-public-data.thelook_ecommerce.\1`", requete)
    return [tuple(ligne.values()) for ligne in interroger(complete)[0]]


# fmt: off
JUSTES = {
    f"SELECT m, SUM(p) AS ca FROM {V} GROUP BY ALL QUALIFY RANK() OVER (ORDER BY ca DESC) <= 2 ORDER BY ca DESC": [("c", 8), ("b", 4)],
    f"SELECT m, SUM(p) FROM {V} GROUP BY ALL QUALIFY ROW_NUMBER() OVER (ORDER BY SUM(p)) = 1": [("a", 3)],
    f"SELECT m, SUM(p) AS p, RANK() OVER (ORDER BY m DESC) r FROM {V} GROUP BY ALL HAVING COUNT(*) = 1 QUALIFY r = 2": [("b", 4, 2)],
    f"SELECT 7, UPPER(m), COUNTIF(p > 1), MAX_BY(p, p), APPROX_COUNT_DISTINCT(p) FROM {V} GROUP BY ALL ORDER BY 2 LIMIT 1": [(7, "A", 1, 2, 2)],
    f"SELECT 'tout', COUNT(*) FROM {V} WHERE FALSE GROUP BY ALL": [("tout", 0)],
    f"SELECT (SELECT MAX(x) FROM UNNEST([1]) x), m FROM {V} GROUP BY ALL ORDER BY m": [(1, "a"), (1, "b"), (1, "c")],
    f"SELECT p / 2 > 1 AS gros, SUM(p) FROM {V} GROUP BY ALL QUALIFY RANK() OVER (ORDER BY gros) = 1": [(False, 3)],
    f"SELECT DISTINCT m FROM {V} QUALIFY COUNT(*) OVER (PARTITION BY m) = 2": [("a",)],
    f"SELECT SUM(p) OVER w FROM {V} QUALIFY ROW_NUMBER() OVER w = 3 WINDOW w AS (ORDER BY p)": [(7,)],
    f"SELECT m, GROUPING(m), SUM(p) FROM {V} WHERE p < 4 GROUP BY CUBE (m) ORDER BY 2": [("a", 0, 3), (None, 1, 3)],
    f"SELECT m, SUM(p) FROM {V} WHERE p > 2 GROUP BY GROUPING SETS (m, ()) ORDER BY 2": [("b", 4), ("c", 8), (None, 12)],
    f"SELECT * REPLACE (p * 2 AS p), FROM {V} ORDER BY p DESC NULLS LAST LIMIT 1 OFFSET 1": [("b", 8)],
    f"SELECT ARRAY(SELECT p FROM {V} ORDER BY p DESC LIMIT 2)": [([8, 4],)],
    f"SELECT ANY_VALUE(m HAVING MAX p), STRING_AGG(DISTINCT m, '' ORDER BY m DESC) FROM {V}": [("c", "cba")],
    f"SELECT COUNT(*) FROM {V} WHERE (m, p) IN (('a', 1), ('b', 1))": [(1,)],
    "(SELECT 2 UNION ALL SELECT 1 ORDER BY 1 LIMIT 1) UNION ALL (SELECT 3) ORDER BY 1": [(1,), (3,)],
    "SELECT ((SELECT 1)) + 1, 1 IN ((SELECT 1), 2)": [(2, True)],
    "SELECT COUNT(*) FROM (SELECT 1 AS n) asof JOIN (SELECT 0 AS n UNION ALL SELECT 1) b ON asof.n >= b.n": [(2,)],
    "SELECT values + offset FROM (SELECT 1 values, 2 offset)": [(3,)],
    "SELECT /*+ rien */ 0x1F, 010, .5, 1e2 # fin": [(31, 10, 0.5, 100.0)],
    r"""SELECT '\x41\101\u00e9\?', r'\'', '''l'a''', "\\n", '|> ;'""": [("AAé?", r"\'", "l'a", r"\n", "|> ;")],
    "SELECT CONTAINS_SUBSTR('Été', 'éT'), LOG10(100), INSTR('abc', 'c'), LTRIM('aab', 'a')": [(True, 2.0, 3, "b")],
    r"SELECT TRIM('\n a\t'), RTRIM(' a\n'), REGEXP_EXTRACT('ab', '(?:a)(b)')": [("a", " a", "b")],
    "SELECT ARRAY_TO_STRING(['a', NULL], '-'), ARRAY_TO_STRING(['a', NULL], '-', '?')": [("a", "a-?")],
    "SELECT FORMAT_DATE('%% %F', DATE '2025-01-02')": [("% 2025-01-02",)],
    "SELECT DATE_ADD(DATE '2025-01-01', INTERVAL 1 + 2 * 2 DAY)": [(date(2025, 1, 6),)],
    "SELECT NOT 1 = 2, 1 NOT IN (2) AND 2 IS NOT NULL, (1 NOT BETWEEN 2 AND 3) IS TRUE, - -1": [(True, True, True, 1)],
    "SELECT distribution_center_geom FROM #distribution_centers WHERE id = 1": [("POINT(-90.05 35.15)",)],
    "SELECT COUNT(user_geom) FROM #users WHERE user_geom IS NOT NULL": [(100_000,)],
}
LIMITES = [
    "FROM #orders |> LIMIT 10 |> AGGREGATE COUNT(*)",
    "FROM #orders |> SELECT DISTINCT gender",
    "SELECT * FROM (SELECT gender FROM #orders |> RENAME gender AS g)",
    "FROM #orders",
    "WITH o AS (FROM #orders) SELECT 1 FROM o",
    "SELECT 1 AS a UNION ALL BY NAME SELECT 2 AS a",
    "SELECT AS STRUCT 1 AS a",
    "SELECT SAFE.LOG(-1)",
    "SELECT 'a' LIKE ANY ('a', 'b')",
    "SELECT 1 << 2",
    "SELECT 1 & 2",
    "SELECT b'a'",
    "SELECT 'a' 'b'",
    "SELECT ARRAY<FLOAT64>[1]",
    "SELECT CAST(1 AS NUMERIC(3, 1))",
    "SELECT CAST('a' AS BYTES)",
    "SELECT CURRENT_TIME",
    "SELECT ROUND(2.5, 0, 'ROUND_HALF_EVEN')",
    "SELECT REGEXP_EXTRACT('aa', 'a', 1, 2)",
    "SELECT CONTAINS_SUBSTR('Straße', 'ss')",
    "SELECT CONTAINS_SUBSTR((1, 2), '1')",
    "SELECT INTERVAL '1-2' YEAR TO MONTH",
    "SELECT GENERATE_ARRAY(1, 1000000)",
    "SELECT FORMAT_DATE('%%F', DATE '2025-01-02')",
    "SELECT REGEXP_EXTRACT('ab', CONCAT('a', '(b)'))",
    f"SELECT APPROX_QUANTILES(DISTINCT p, 2) FROM {V}",
    f"SELECT p FROM {V} ORDER BY +1",
    "SELECT @@time_zone",
    f"SELECT COUNTIF(DISTINCT p > 1) FROM {V}",
    f"SELECT STRING_AGG(m LIMIT 1) FROM {V}",
    f"SELECT PERCENTILE_CONT(p, 0.5 RESPECT NULLS) OVER () FROM {V}",
    f"SELECT * FROM {V} PIVOT (SUM(p) FOR m IN ('a'))",
    f"SELECT m FROM {V} ORDER BY m COLLATE 'und:ci'",
    "SELECT ST_X(user_geom) FROM #users",
    "SELECT ANY_VALUE(user_geom) FROM #users",
    "CALL a.b()",
]
FAUTES = {
    "SELECT 1::INT64": "CAST",
    "SELECT 5 % 2": "MOD",
    "SELECT 1 == 1": "autre SQL",
    "SELECT 'a' ILIKE 'A'": "LOWER",
    "SELECT 1 UNION SELECT 2": "ALL ou DISTINCT",
    "SELECT 1 EXCEPT ALL SELECT 2": "demande DISTINCT",
    "SELECT 1 UNION ALL SELECT 2 UNION DISTINCT SELECT 3": "parenthèses",
    "SELECT 1,, 2": "pas attendu",
    "SELECT 1 LIMIT 1, 2": "pas attendu",
    "SELECT 1_000": "espace",
    "SELECT 99999999999999999999": "INT64",
    "SELECT 'l''eau'": "apostrophe",
    r"SELECT REGEXP_CONTAINS('1', '\d')": "Doublez la barre",
    "SELECT REGEXP_EXTRACT('ab', '(a)(b)')": "plusieurs groupes",
    "SELECT 1 UNION ALL SELECT 'a'": "CAST",
    "SELECT * EXCEPT (mail) FROM #users": "inconnue.*mail",
    "SELECT 1 AS année": "accents graves",
    "SELECT LEN('a')": "LENGTH",
    "SELECT LENGTH('a', 'b')": "2 arguments",
    "SELECT IFNULL(NULL, NULL, 1)": "3 arguments",
    "SELECT IF(TRUE, 1)": "2 arguments",
    "SELECT CAST(1 AS VARCHAR)": "STRING",
    "SELECT CAST(1 AS FLOAT)": "FLOAT64",
    "SELECT DATE_TRUNC(CURRENT_DATE, 'month')": "sans guillemets",
    "SELECT DATE_ADD(CURRENT_DATE, 1)": "INTERVAL",
    "SELECT CURRENT_DATE + INTERVAL 2 DAYS": "unité",
    f"SELECT YEAR(p) FROM {V}": "EXTRACT",
    f"SELECT COUNT(*) FILTER (WHERE p > 1) FROM {V}": "COUNTIF",
    f"SELECT COUNT(DISTINCT m, p) FROM {V}": "2 arguments",
    f"SELECT SUM(*) FROM {V}": "nommez",
    f"SELECT LOWER(DISTINCT m) FROM {V}": "pas un agrégat",
    f"SELECT RANK() FROM {V}": "OVER",
    f"SELECT m FROM {V} GROUP BY m WHERE p > 1": "WHERE",
    f"SELECT m FROM {V} LIMIT 1 ORDER BY m": "ORDER",
    f"SELECT m FROM {V} WHERE p IN ()": "pas attendu",
    f"SELECT m FROM {V} WHERE SUM(p) > 1": "incorrecte",
    f"SELECT SUM(m) FROM {V}": "incorrecte",
    f"SELECT p + SUM(p) FROM {V} GROUP BY ALL": "GROUP BY",
    "SELECT 1 FROM #orders JOIN #users": "ON ou USING",
    "SELECT 1 FROM #orders NATURAL JOIN #users": "USING",
    "SELECT DISTINCT * FROM #distribution_centers": "GEOGRAPHY",
    "SELECT user_geom FROM #users GROUP BY 1": "GEOGRAPHY",
    "SELECT user_geom FROM #users GROUP BY ALL": "GEOGRAPHY",
    "SELECT user_geom AS g FROM #users ORDER BY g": "GEOGRAPHY",
    "SELECT 1 FROM #users WHERE user_geom = user_geom": "GEOGRAPHY",
    "SELECT user_geom FROM #users UNION DISTINCT SELECT user_geom FROM #users": "GEOGRAPHY",
}
# fmt: on


@pytest.mark.parametrize("requete", JUSTES, ids=range(len(JUSTES)))
def test_le_sens_est_celui_de_googlesql(requete):
    assert executer(requete) == JUSTES[requete]


@pytest.mark.parametrize("requete", LIMITES, ids=range(len(LIMITES)))
def test_du_googlesql_refuse_l_est_au_nom_du_simulateur(requete):
    with pytest.raises(LimiteDuSimulateur, match="ce simulateur"):
        executer(requete)


@pytest.mark.parametrize("requete", FAUTES, ids=range(len(FAUTES)))
def test_ce_que_bigquery_refuse_est_une_faute(requete):
    with pytest.raises(ErreurRequete, match=FAUTES[requete]) as refus:
        executer(requete)
    assert not isinstance(refus.value, LimiteDuSimulateur)


def test_aucune_autre_fonction_de_sqlglot_ne_passe():
    analyseur = BigQuery.parser_class
    autres = {*analyseur.FUNCTIONS, *analyseur.FUNCTION_PARSERS} - {*SIGNATURES, "STRUCT"}
    assert len(autres) > 500
    for nom in autres:
        with pytest.raises(ErreurRequete):
            traduire(f"SELECT {nom}('a', 'b')")


@pytest.mark.parametrize(("requete", "limite"), [("FROM #orders", True), ("SELECT 1 / 0", False)])
def test_le_client_de_google_lit_qui_a_tort_dans_un_champ(requete, limite, lire):
    with pytest.raises(BadRequest) as refus:
        lire(requete)
    assert refus.value.errors[0]["limiteDuSimulateur"] is limite


def test_un_point_pese_40_octets_et_se_lit_en_wkt(a_blanc, lire):
    assert a_blanc("SELECT user_geom FROM #users").total_bytes_processed == 40 * 100_000
    [(est, nord, point)] = lire("SELECT longitude, latitude, user_geom FROM #users LIMIT 1")
    assert point == f"POINT({est} {nord})"
