"""Les sept tables de `bigquery-public-data.thelook_ecommerce` : colonnes, types et tailles."""

PROJET_PUBLIC = "bigquery-public-data"
JEU = "thelook_ecommerce"
AVERTISSEMENT = (
    "Données synthétiques du BigQuery local de l'atelier : mêmes colonnes et même nombre de "
    "lignes que la table publique, mais aucune de ses valeurs."
)

LIGNES = {
    "distribution_centers": 10,
    "products": 29_120,
    "users": 100_000,
    "orders": 125_226,
    "order_items": 181_759,
    "inventory_items": 490_705,
    "events": 2_431_963,
}


def _colonnes(texte: str) -> dict[str, str]:
    return dict(colonne.split() for colonne in texte.split(","))


COLONNES = {
    "distribution_centers": _colonnes(
        "id INTEGER, name STRING, latitude FLOAT, longitude FLOAT,"
        "distribution_center_geom GEOGRAPHY"
    ),
    "products": _colonnes(
        "id INTEGER, cost FLOAT, category STRING, name STRING, brand STRING, retail_price FLOAT,"
        "department STRING, sku STRING, distribution_center_id INTEGER"
    ),
    "users": _colonnes(
        "id INTEGER, first_name STRING, last_name STRING, email STRING, age INTEGER,"
        "gender STRING, state STRING, street_address STRING, postal_code STRING, city STRING,"
        "country STRING, latitude FLOAT, longitude FLOAT, traffic_source STRING,"
        "created_at TIMESTAMP, user_geom GEOGRAPHY"
    ),
    "orders": _colonnes(
        "order_id INTEGER, user_id INTEGER, status STRING, gender STRING, created_at TIMESTAMP,"
        "returned_at TIMESTAMP, shipped_at TIMESTAMP, delivered_at TIMESTAMP, num_of_item INTEGER"
    ),
    "order_items": _colonnes(
        "id INTEGER, order_id INTEGER, user_id INTEGER, product_id INTEGER,"
        "inventory_item_id INTEGER, status STRING, created_at TIMESTAMP, shipped_at TIMESTAMP,"
        "delivered_at TIMESTAMP, returned_at TIMESTAMP, sale_price FLOAT"
    ),
    "inventory_items": _colonnes(
        "id INTEGER, product_id INTEGER, created_at TIMESTAMP, sold_at TIMESTAMP, cost FLOAT,"
        "product_category STRING, product_name STRING, product_brand STRING,"
        "product_retail_price FLOAT, product_department STRING, product_sku STRING,"
        "product_distribution_center_id INTEGER"
    ),
    "events": _colonnes(
        "id INTEGER, user_id INTEGER, sequence_number INTEGER, session_id STRING,"
        "created_at TIMESTAMP, ip_address STRING, city STRING, state STRING, postal_code STRING,"
        "browser STRING, traffic_source STRING, uri STRING, event_type STRING"
    ),
}
