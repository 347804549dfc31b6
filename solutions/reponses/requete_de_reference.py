# %% faux="no such column: department"
REQUETE = "SELECT department, SUM(sale_price) FROM order_items GROUP BY department"

# %% faux="votre requête renvoie"
REQUETE = """SELECT department, SUM(sale_price) FROM order_items JOIN products USING (id)
WHERE status = 'Complete' GROUP BY 1"""

# %% faux="votre requête renvoie"
REQUETE = """SELECT department, SUM(sale_price)
FROM order_items JOIN products ON products.id = product_id GROUP BY 1"""


# %% faux="au centime près"
REQUETE = """SELECT p.department, ROUND(SUM(i.sale_price)) FROM order_items i
JOIN products p ON p.id = i.product_id WHERE i.status = 'Complete' GROUP BY 1"""


# %% juste="sans JOIN, triée et arrondie"
REQUETE = """select department, round(sum(iif(status = 'Complete', sale_price, 0)), 2)
from products p, order_items where p.id = product_id group by 1 order by 2 desc;"""
