# %% faux="est incomplet"
REQUETE = "SELECT product_id, SUM(sale_price) FROM order_items GROUP BY 1"

# %% faux="le résultat est juste, mais lit"
REQUETE = f"""SELECT product_brand, SUM(sale_price)
FROM `{JEU}.order_items` a JOIN `{JEU}.inventory_items` s ON s.id = inventory_item_id
WHERE a.created_at >= @depuis GROUP BY 1 ORDER BY 2 DESC LIMIT 5"""

# %% faux="votre requête renvoie"
REQUETE = f"""SELECT brand, SUM(sale_price)
FROM `{JEU}.order_items` JOIN `{JEU}.products` p ON p.id = product_id
WHERE created_at >= '2026-06-01' GROUP BY 1 ORDER BY 2 DESC LIMIT 5"""

# %% faux="cinq lignes de deux colonnes"
REQUETE = f"SELECT DISTINCT brand FROM `{JEU}.products`"

# %% faux="l'instant même d'une vente"
REQUETE = f"""SELECT brand, SUM(sale_price)
FROM `{JEU}.order_items` JOIN `{JEU}.products` p ON p.id = product_id
WHERE created_at > @depuis GROUP BY 1 ORDER BY 2 DESC LIMIT 5"""


# %% faux="votre requête renvoie"
REQUETE = f"""SELECT p.brand, SUM(i.sale_price) AS ca FROM `{JEU}.order_items` i
JOIN `{JEU}.products` p ON p.id = i.product_id
WHERE DATE(i.created_at) >= DATE(@depuis) GROUP BY p.brand ORDER BY ca DESC LIMIT 5"""


# %% faux="votre requête renvoie"
REQUETE = f"""SELECT p.brand, SUM(i.sale_price) AS ca FROM `{JEU}.order_items` i
JOIN `{JEU}.products` p ON p.id = i.product_id
WHERE i.created_at BETWEEN @depuis AND TIMESTAMP_ADD(@depuis, INTERVAL 365 DAY)
GROUP BY p.brand ORDER BY ca DESC LIMIT 5"""


# %% juste="avec WITH et QUALIFY"
REQUETE = f"""WITH recents AS (SELECT * FROM `{JEU}.order_items` WHERE NOT created_at < @depuis)
SELECT brand, ROUND(SUM(sale_price), 2) ca FROM recents, `{JEU}.products` p WHERE p.id = product_id
GROUP BY brand QUALIFY ROW_NUMBER() OVER (ORDER BY ca DESC) <= 5 ORDER BY ca DESC;"""


# %% juste="avec GROUP BY ALL et QUALIFY"
REQUETE = f"""SELECT brand, SUM(sale_price) AS ca
FROM `{JEU}.order_items` JOIN `{JEU}.products` p ON p.id = product_id WHERE created_at >= @depuis
GROUP BY ALL QUALIFY RANK() OVER (ORDER BY SUM(sale_price) DESC) <= 5 ORDER BY ca DESC"""
