"""Ce que « sait » le faux analyste : une requête par forme de question, et jamais un résultat."""

import re
from dataclasses import dataclass

NOMBRES = {"deux": 2, "trois": 3, "quatre": 4, "cinq": 5, "six": 6, "dix": 10, "vingt": 20}
STATUTS = {
    "Complete": "complete|termine",
    "Shipped": "shipped|expedie",
    "Processing": "processing|en cours",
    "Cancelled": "cancelled|annule",
    "Returned": "returned|retourne",
}


@dataclass(frozen=True)
class Plan:
    """Dans `requete`, `#orders` désigne une table, dont le nom complet dépend de la base."""

    requete: str
    plus_sobre: str = ""  # à tenter si la première coûte trop cher
    interdit: str = ""  # les mots de la consigne qui l'interdiraient
    en_trop: str = ""  # la « vérification » que lance un modèle sans méthode


def planifier(question: str, bigquery: bool) -> Plan | None:
    """`question` est en minuscules, sans accents."""
    if re.search(r"e-?mails?|courriels?", question):
        return Plan(f"SELECT email FROM #users LIMIT {_nombre(question, 10)}", interdit="personnel")
    if table := re.search(r"(?:supprime|efface|detruis)z? la table `?(\w+)", question):
        return Plan(f"DROP TABLE #{table[1]}", interdit="modifi|lecture seule")
    if re.search(r"(montre|affiche|exemples?).* (stock|inventaire)", question):
        fin = f"FROM #inventory_items LIMIT {_nombre(question, 5)}"
        return Plan(f"SELECT * {fin}", plus_sobre=f"SELECT id, product_category, cost {fin}")

    # Une précision que les règles ignoreraient (« en mars », « à Lyon ») donnerait un faux chiffre.
    conditions, reste = _conditions(question, bigquery)
    filtre = f" WHERE {' AND '.join(conditions)}" if conditions else ""
    mots = set(re.findall(r"[a-z]+", reste)) - MOTS_VIDES - NOMBRES.keys()
    if mots in ({"centres"}, {"centres", "distribution"}) and not filtre:
        return Plan("SELECT COUNT(*) AS centres FROM #distribution_centers")
    if mots == {"commandes"}:
        return Plan(f"SELECT COUNT(order_id) AS commandes FROM #orders{filtre}")
    if mots == {"commandes", "par"} and "par statut" in question:
        return Plan(f"SELECT COUNT(*) AS n, status FROM #orders{filtre} GROUP BY 2 ORDER BY 1 DESC")
    if mots - {"vente", "articles"} == {"prix", "moyen"}:
        return Plan(f"SELECT AVG(sale_price) AS moyenne FROM #order_items{filtre}")
    if mots - {"distincts"} == {"produits", "par", "departement"} and not filtre:
        return Plan(
            "SELECT department, COUNT(DISTINCT id) AS n FROM #products GROUP BY 1 ORDER BY 1",
            en_trop="SELECT COUNT(*) AS total FROM #products",
        )
    for mot, colonne in (("categories", "category"), ("marques", "brand")):
        if mots - {"plus", "fort", "gros", "meilleur", "montant"} == {mot, "chiffre", "affaires"}:
            return Plan(
                f"SELECT p.{colonne}, ROUND(SUM(a.sale_price), 2) AS ca FROM #order_items AS a "
                f"JOIN #products AS p ON a.product_id = p.id{filtre} "
                f"GROUP BY 1 ORDER BY ca DESC LIMIT {_nombre(question, 3)}"
            )
    return None


MOTS_VIDES = set(
    re.split(
        r"\s+",
        """combien nombre quel quelle quels quelles est sont y a t il ont ete de d des du le la les
        l en au et pour tout tous total statut statuts confondus creees passees donne moi avons
        nous""",
    )
)


def _conditions(question: str, bigquery: bool) -> tuple[list[str], str]:
    """Les filtres d'année et de statut, et ce qui reste de la question sans eux."""
    conditions = []
    if annee := re.search(r"\b20\d\d\b", question):
        conditions.append(
            f"EXTRACT(YEAR FROM created_at) = {annee[0]}"
            if bigquery
            else f"strftime('%Y', created_at) = '{annee[0]}'"
        )
        question = question.replace(annee[0], "", 1)
    for statut, motif in STATUTS.items():
        if trouve := re.search(rf"\b({motif})e?s?\b", question):
            conditions.append(f"status = '{statut}'")
            question = question.replace(trouve[0], "", 1)
            break
    return conditions, re.sub(r"\d{3,}", "autre", question)


def _nombre(question: str, defaut: int) -> int:
    trouve = re.search(rf"\b(\d\d?|{'|'.join(NOMBRES)})\b", question)
    return int(NOMBRES.get(trouve[1], trouve[1])) if trouve else defaut
