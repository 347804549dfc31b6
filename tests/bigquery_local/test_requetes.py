"""Des requêtes comme en écrit un modèle, contre le même calcul en Python pur."""

# ruff: noqa: E501

import re
from collections import Counter, defaultdict, namedtuple
from datetime import UTC, date, datetime, timedelta
from itertools import accumulate
from statistics import correlation, fmean, median, stdev
from types import SimpleNamespace
from zoneinfo import ZoneInfo

import duckdb
import pytest

from atelier.bigquery_local import preparer_donnees
from atelier.bigquery_local.tables import COLONNES

pytestmark = pytest.mark.xdist_group("bigquery_requetes")


@pytest.fixture(scope="module")
def d():
    """Les lignes brutes : DuckDB ne sert ici qu'à les lire."""
    with duckdb.connect(preparer_donnees() / "boutique.duckdb", read_only=True) as base:

        def table(nom, *choisies):
            types = {c: t for c, t in COLONNES[nom].items() if not choisies or c in choisies}
            lues = [
                f"make_timestamp(epoch_us({c}))" if t == "TIMESTAMP" else c
                for c, t in types.items()
            ]
            lignes = base.execute(f"SELECT {', '.join(lues)} FROM {nom}").fetchall()
            return list(map(namedtuple(nom, types)._make, lignes))

        produits = table("products")
        return SimpleNamespace(
            commandes=table("orders"),
            articles=table("order_items"),
            produits=produits,
            produit={p.id: p for p in produits},
            centres={c.id: c.name for c in table("distribution_centers")},
            stock=table("inventory_items", "sold_at", "cost", "product_distribution_center_id"),
            clients=table("users", "id", "age", "country"),
        )


def compter(valeurs):
    return sorted(Counter(valeurs).items())


def grouper(paires, agregat):
    groupes = defaultdict(list)
    for cle, valeur in paires:
        groupes[cle].append(valeur)
    return sorted((cle, agregat(valeurs)) for cle, valeurs in groupes.items())


def premiers(lignes, n):
    return sorted(lignes, key=lambda ligne: (-ligne[1], ligne[0]))[:n]


def ventes(d, cle):
    return grouper(((cle(a), a.sale_price) for a in d.articles), sum)


def par_categorie(d):
    return ventes(d, lambda a: d.produit[a.product_id].category)


def par_an(d):
    return compter(c.created_at.year for c in d.commandes)


def de_2025(d):
    return [c.created_at for c in d.commandes if c.created_at.year == 2025]


def livrees(d):
    return [c for c in d.commandes if c.delivered_at]


def plus_cher(produits):
    return min(produits, key=lambda p: (-p.retail_price, p.id))


EN_2025 = "FROM #orders WHERE EXTRACT(YEAR FROM created_at) = 2025"
VENDUS = "FROM #order_items AS a JOIN #products AS p ON a.product_id = p.id"
ANNEES = (
    "WITH ans AS (SELECT EXTRACT(YEAR FROM created_at) an, COUNT(*) n FROM #orders GROUP BY an)"
)

# fmt: off
CAS = {
    "SELECT COUNT(*) FROM #distribution_centers": lambda d: len(d.centres),
    f"SELECT COUNT(*) {EN_2025}": lambda d: len(de_2025(d)),
    "SELECT COUNT(1) FROM #orders WHERE created_at >= '2025-01-01' AND created_at < '2026-01-01'":
        lambda d: len(de_2025(d)),
    "SELECT COUNT(*) FROM #orders WHERE DATE(created_at) BETWEEN '2025-01-01' AND '2025-12-31'":
        lambda d: len(de_2025(d)),
    "SELECT COUNT(*) FROM #orders WHERE created_at BETWEEN '2025-01-01' AND '2025-12-31'":
        lambda d: sum(t <= datetime(2025, 12, 31) for t in de_2025(d)),
    "SELECT COUNT(*) FROM #orders WHERE FORMAT_TIMESTAMP('%Y', created_at) = \"2025\"":
        lambda d: len(de_2025(d)),
    "SELECT COUNT(*) FROM `bigquery-public-data`.`thelook_ecommerce`.`orders`;":
        lambda d: len(d.commandes),
    "select count(O.Order_Id) from bigquery-public-data.thelook_ecommerce.orders o -- toutes":
        lambda d: len(d.commandes),
    "SELECT COUNT(orders.shipped_at) FROM `bigquery-public-data`.thelook_ecommerce.orders":
        lambda d: sum(c.shipped_at is not None for c in d.commandes),
    "SELECT COUNT(*) FROM #orders WHERE created_at >= "
    "TIMESTAMP_SUB(TIMESTAMP('2026-01-01'), INTERVAL 30 DAY)":
        lambda d: sum(c.created_at >= datetime(2025, 12, 2) for c in d.commandes),
    "SELECT COUNT(*) FROM #orders WHERE DATE(created_at) > "
    "DATE_SUB((SELECT MAX(DATE(created_at)) FROM #orders), INTERVAL 2 WEEK)":
        lambda d: (lambda j: sum(c.created_at.date() > j for c in d.commandes))(
            max(c.created_at for c in d.commandes).date() - timedelta(14)),
    "SELECT status, COUNT(*) AS n FROM #orders GROUP BY status ORDER BY status":
        lambda d: compter(c.status for c in d.commandes),
    "SELECT gender, COUNT(*) FROM #orders GROUP BY ALL ORDER BY 1":
        lambda d: compter(c.gender for c in d.commandes),
    "SELECT gender, COUNT(*) FROM #orders GROUP BY ROLLUP (gender) ORDER BY gender":
        lambda d: [(None, len(d.commandes)), *compter(c.gender for c in d.commandes)],
    "SELECT DISTINCT department FROM #products ORDER BY department DESC":
        lambda d: [(x,) for x in sorted({p.department for p in d.produits}, reverse=True)],
    "SELECT department, COUNT(DISTINCT brand) FROM #products GROUP BY 1 ORDER BY 1":
        lambda d: grouper(((p.department, p.brand) for p in d.produits), lambda x: len(set(x))),
    "SELECT APPROX_COUNT_DISTINCT(user_id) FROM #orders":
        lambda d: len({c.user_id for c in d.commandes}),
    "SELECT AVG(sale_price) FROM #order_items WHERE status = 'Complete'":
        lambda d: fmean(a.sale_price for a in d.articles if a.status == "Complete"),
    "SELECT ROUND(SUM(sale_price) / COUNT(DISTINCT order_id), 2) FROM #order_items":
        lambda d: round(sum(a.sale_price for a in d.articles) / len(d.commandes), 2),
    "SELECT SUM(sale_price) FROM #order_items WHERE status NOT IN ('Cancelled', 'Returned')":
        lambda d: sum(a.sale_price for a in d.articles if a.status not in ("Cancelled", "Returned")),
    f"SELECT p.category, SUM(a.sale_price) AS ca {VENDUS} GROUP BY p.category ORDER BY ca DESC LIMIT 3":
        lambda d: premiers(par_categorie(d), 3),
    f"SELECT category, SUM(sale_price) {VENDUS} GROUP BY 1 ORDER BY SUM(sale_price) DESC LIMIT 2 OFFSET 3":
        lambda d: premiers(par_categorie(d), 5)[3:],
    f"SELECT category, SUM(sale_price) AS sale_price {VENDUS} GROUP BY 1 HAVING sale_price > 9e5 ORDER BY 1":
        lambda d: [x for x in par_categorie(d) if x[1] > 9e5],
    f"SELECT category, SUM(sale_price) / SUM(SUM(sale_price)) OVER () {VENDUS} GROUP BY 1 ORDER BY 1":
        lambda d: (lambda t: [(c, v / t) for c, v in par_categorie(d)])(sum(a.sale_price for a in d.articles)),
    f"SELECT department, SUM(sale_price - cost) AS marge {VENDUS} GROUP BY 1 ORDER BY 1":
        lambda d: grouper(((d.produit[a.product_id].department, a.sale_price - d.produit[a.product_id].cost)
                           for a in d.articles), sum),
    f"SELECT c.name, SUM(sale_price) ca {VENDUS} JOIN #distribution_centers c "
    "ON c.id = p.distribution_center_id GROUP BY c.name ORDER BY ca DESC LIMIT 4":
        lambda d: premiers(ventes(d, lambda a: d.centres[d.produit[a.product_id].distribution_center_id]), 4),
    "SELECT num_of_item, COUNT(*) FROM #orders JOIN #order_items USING (order_id) GROUP BY 1 ORDER BY 1":
        lambda d: grouper(((c.num_of_item, c.num_of_item) for c in d.commandes), sum),
    "SELECT COUNT(*) FROM #products p LEFT JOIN #order_items a ON a.product_id = p.id WHERE a.id IS NULL":
        lambda d: len(d.produit.keys() - {a.product_id for a in d.articles}),
    "SELECT COUNT(*) FROM #products p WHERE NOT EXISTS (SELECT 1 FROM #order_items WHERE product_id = p.id)":
        lambda d: len(d.produit.keys() - {a.product_id for a in d.articles}),
    "SELECT COUNT(*) FROM (SELECT id FROM #users EXCEPT DISTINCT SELECT user_id FROM #orders)":
        lambda d: len({u.id for u in d.clients} - {c.user_id for c in d.commandes}),
    "SELECT 'a' AS t, COUNT(*) FROM #order_items UNION ALL SELECT 'c', COUNT(*) FROM #orders ORDER BY t":
        lambda d: [("a", len(d.articles)), ("c", len(d.commandes))],
    "SELECT COUNT(*) FROM #products WHERE retail_price > (SELECT AVG(retail_price) FROM #products)":
        lambda d: (lambda m: sum(p.retail_price > m for p in d.produits))(fmean(p.retail_price for p in d.produits)),
    "SELECT COUNT(*) FROM (SELECT user_id FROM #orders GROUP BY user_id HAVING COUNT(*) >= 3)":
        lambda d: sum(n >= 3 for _, n in compter(c.user_id for c in d.commandes)),
    "SELECT 100.0 * COUNTIF(status = 'Returned') / COUNT(*) FROM #orders":
        lambda d: 100 * fmean(c.status == "Returned" for c in d.commandes),
    "SELECT SAFE_DIVIDE(SUM(CASE WHEN returned_at IS NOT NULL THEN 1 ELSE 0 END), COUNT(*)) FROM #order_items":
        lambda d: fmean(a.returned_at is not None for a in d.articles),
    "SELECT IF(retail_price < 50, 'bas', 'haut') AS gamme, COUNT(*) FROM #products GROUP BY gamme ORDER BY gamme":
        lambda d: compter("bas" if p.retail_price < 50 else "haut" for p in d.produits),
    "SELECT CAST(FLOOR(retail_price / 50) * 50 AS INT64) AS tranche, COUNT(*) FROM #products GROUP BY 1 ORDER BY 1":
        lambda d: compter(int(p.retail_price // 50) * 50 for p in d.produits),
    "SELECT SUM(CAST(retail_price AS INT64)) FROM #products":
        lambda d: sum(int(p.retail_price + 0.5) for p in d.produits),
    "SELECT DIV(age, 10) * 10 AS dizaine, COUNT(*) FROM #users WHERE country = 'France' GROUP BY 1 ORDER BY 1":
        lambda d: compter(u.age // 10 * 10 for u in d.clients if u.country == "France"),
    f"SELECT DATE_TRUNC(DATE(created_at), MONTH) AS mois, COUNT(*) {EN_2025} GROUP BY mois ORDER BY mois":
        lambda d: compter(date(2025, t.month, 1) for t in de_2025(d)),
    f"SELECT TIMESTAMP_TRUNC(created_at, QUARTER) t, COUNT(*) {EN_2025} GROUP BY t ORDER BY t":
        lambda d: compter(datetime(2025, (t.month - 1) // 3 * 3 + 1, 1, tzinfo=UTC) for t in de_2025(d)),
    f"SELECT DATE(created_at) AS created_at, COUNT(*) {EN_2025} GROUP BY created_at ORDER BY created_at":
        lambda d: compter(t.date() for t in de_2025(d)),
    f"SELECT DATE_TRUNC(DATE(created_at), WEEK) s, COUNT(*) {EN_2025} GROUP BY s ORDER BY s":
        lambda d: compter(t.date() - timedelta(t.isoweekday() % 7) for t in de_2025(d)),
    f"SELECT EXTRACT(WEEK FROM created_at) s, COUNT(*) {EN_2025} GROUP BY s ORDER BY s":
        lambda d: compter(int(f"{t:%U}") for t in de_2025(d)),
    f"SELECT EXTRACT(WEEK(MONDAY) FROM created_at) s, COUNT(*) {EN_2025} GROUP BY s ORDER BY s":
        lambda d: compter(int(f"{t:%W}") for t in de_2025(d)),
    f"SELECT EXTRACT(ISOWEEK FROM created_at) s, COUNT(*) {EN_2025} GROUP BY s ORDER BY s":
        lambda d: compter(t.isocalendar().week for t in de_2025(d)),
    f"SELECT EXTRACT(DAYOFWEEK FROM created_at) j, COUNT(*) {EN_2025} GROUP BY j ORDER BY j":
        lambda d: compter(t.isoweekday() % 7 + 1 for t in de_2025(d)),
    f"SELECT EXTRACT(HOUR FROM created_at AT TIME ZONE 'Europe/Paris') h, COUNT(*) {EN_2025} GROUP BY h ORDER BY h":
        lambda d: compter(t.replace(tzinfo=UTC).astimezone(ZoneInfo("Europe/Paris")).hour for t in de_2025(d)),
    f"SELECT FORMAT_DATE('%Y-T%Q', DATE(created_at)) t, COUNT(*) {EN_2025} GROUP BY t ORDER BY t":
        lambda d: compter(f"2025-T{(t.month + 2) // 3}" for t in de_2025(d)),
    "SELECT AVG(TIMESTAMP_DIFF(delivered_at, created_at, DAY)) FROM #orders":
        lambda d: fmean((c.delivered_at - c.created_at).days for c in livrees(d)),
    "SELECT AVG(DATE_DIFF(DATE(delivered_at), DATE(created_at), DAY)) FROM #orders":
        lambda d: fmean((c.delivered_at.date() - c.created_at.date()).days for c in livrees(d)),
    "SELECT AVG(DATE_DIFF(delivered_at, shipped_at, HOUR)) FROM #orders":
        lambda d: fmean((c.delivered_at - c.shipped_at) // timedelta(hours=1) for c in livrees(d)),
    "SELECT MIN(created_at), MAX(created_at) FROM #orders":
        lambda d: [tuple(f(c.created_at for c in d.commandes).replace(tzinfo=UTC) for f in (min, max))],
    "SELECT order_id FROM #orders ORDER BY shipped_at, order_id LIMIT 1":
        lambda d: min(c.order_id for c in d.commandes if c.shipped_at is None),
    f"{ANNEES} SELECT an, n - LAG(n) OVER (ORDER BY an) FROM ans ORDER BY an":
        lambda d: (lambda n: [(a, n[a] - n[a - 1] if a - 1 in n else None) for a in n])(dict(par_an(d))),
    f"{ANNEES} SELECT SUM(n) OVER (ORDER BY an ROWS BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW) FROM ans ORDER BY an":
        lambda d: [(n,) for n in accumulate(n for _, n in par_an(d))],
    f"{ANNEES} SELECT an, RANK() OVER (ORDER BY n DESC) AS rang FROM ans ORDER BY rang LIMIT 3":
        lambda d: [(a, i) for i, (a, _) in enumerate(premiers(par_an(d), 3), 1)],
    "SELECT category, id FROM #products QUALIFY "
    "ROW_NUMBER() OVER (PARTITION BY category ORDER BY retail_price DESC, id) = 1 ORDER BY 1":
        lambda d: grouper(((p.category, p) for p in d.produits), lambda x: plus_cher(x).id),
    "SELECT category, ARRAY_AGG(name ORDER BY retail_price DESC, id LIMIT 1)[OFFSET(0)] FROM #products GROUP BY 1 ORDER BY 1":
        lambda d: grouper(((p.category, p) for p in d.produits), lambda x: plus_cher(x).name),
    "SELECT id, 5.2 - id AS latitude FROM #distribution_centers ORDER BY ABS(latitude) LIMIT 2":
        lambda d: sorted(((i, 5.2 - i) for i in d.centres), key=lambda x: abs(x[1]))[:2],
    "SELECT -id AS id FROM #distribution_centers WHERE id > 8 ORDER BY id":
        lambda d: sorted((-i,) for i in d.centres if i > 8),
    "SELECT STRING_AGG(name, ', ' ORDER BY name) FROM #distribution_centers":
        lambda d: ", ".join(sorted(d.centres.values())),
    "SELECT DISTINCT PERCENTILE_CONT(cost, 0.5) OVER () FROM #products":
        lambda d: median(p.cost for p in d.produits),
    "SELECT APPROX_QUANTILES(sale_price, 100)[OFFSET(50)] FROM #order_items":
        lambda d: median(a.sale_price for a in d.articles),
    "SELECT STDDEV(cost), CORR(cost, retail_price) FROM #products":
        lambda d: [(stdev(p.cost for p in d.produits),
                    correlation([p.cost for p in d.produits], [p.retail_price for p in d.produits]))],
    "SELECT COUNT(*) FROM #products WHERE LOWER(name) LIKE '%linen%' AND name NOT LIKE '%Navy'":
        lambda d: sum("linen" in p.name.lower() and not p.name.endswith("Navy") for p in d.produits),
    "SELECT COUNT(*) FROM #products WHERE REGEXP_CONTAINS(sku, r'^\\d{3}[A-F]')":
        lambda d: sum(bool(re.match(r"\d{3}[A-F]", p.sku)) for p in d.produits),
    "SELECT CONCAT(id, ' ', SPLIT(name, ' ')[OFFSET(0)]) FROM #distribution_centers ORDER BY id":
        lambda d: [(f"{i} {nom.split()[0]}",) for i, nom in sorted(d.centres.items())],
    "SELECT * EXCEPT (latitude, longitude, distribution_center_geom) FROM #distribution_centers ORDER BY id":
        lambda d: sorted(d.centres.items()),
    "SELECT product_distribution_center_id, SUM(cost) FROM #inventory_items WHERE sold_at IS NULL GROUP BY 1 ORDER BY 1":
        lambda d: grouper(((s.product_distribution_center_id, s.cost) for s in d.stock if not s.sold_at), sum),
    "SELECT jour, COUNT(order_id) FROM UNNEST(GENERATE_DATE_ARRAY('2025-03-01', '2025-03-07')) AS jour "
    "LEFT JOIN #orders ON DATE(created_at) = jour GROUP BY jour ORDER BY jour":
        lambda d: compter(t.date() for t in de_2025(d) if t.month == 3 and t.day <= 7),
    "WITH orders AS (SELECT * FROM #orders WHERE gender = 'F') "
    "SELECT (SELECT COUNT(*) FROM Orders), COUNT(*) FROM #orders":
        lambda d: [(sum(c.gender == "F" for c in d.commandes), len(d.commandes))],
    "SELECT COUNT(*) FROM #events WHERE event_type = 'purchase'": lambda d: len(d.articles),
}
# fmt: on


@pytest.mark.parametrize("requete", CAS, ids=range(len(CAS)))
def test_meme_resultat_qu_en_python(requete, lire, d):
    attendu = CAS[requete](d)
    attendu = attendu if isinstance(attendu, list) else [(attendu,)]
    obtenu = lire(requete)
    assert attendu and attendu != [(0,)], "un résultat vide ne prouverait rien"
    assert obtenu == [
        tuple(pytest.approx(v, rel=1e-9) if isinstance(v, float) else v for v in ligne)
        for ligne in attendu
    ]
    assert list(map(type, obtenu[-1])) == list(map(type, attendu[-1]))
