"""Trois étourderies qu'un petit modèle répète même après avoir lu l'erreur : le code les répare."""

import sqlglot
from sqlglot import exp

DU_CATALOGUE = {"category", "brand", "department", "retail_price", "cost"}


def reparer(requete: str, dialecte: str) -> str:
    """Seul un SELECT sans sous-requête est réparé ; sans étourderie, son texte reste le même."""
    try:
        arbre = sqlglot.parse_one(requete, dialect=dialecte)
    except sqlglot.errors.SqlglotError:
        return requete
    if not isinstance(arbre, exp.Select) or len(list(arbre.find_all(exp.Select))) > 1:
        return requete
    original = arbre.copy()
    tables = {table.name: table.alias_or_name for table in arbre.find_all(exp.Table)}
    alias = {nommee.alias for nommee in arbre.find_all(exp.Alias)}
    colonnes = [colonne for colonne in arbre.find_all(exp.Column) if colonne.name not in alias]

    # Il cherche une colonne du catalogue dans les articles commandés.
    if tables.keys() == {"order_items"} and DU_CATALOGUE & {c.name for c in colonnes}:
        arbre.join("products", on=f"products.id = {tables['order_items']}.product_id", copy=False)

    # Dans le catalogue, il donne à la clé le nom qu'elle porte ailleurs.
    if tables.keys() == {"products"}:
        for colonne in colonnes:
            if colonne.name == "product_id":
                colonne.set("this", exp.to_identifier("id"))

    # Il fait des groupes, sans afficher lequel est lequel.
    if (groupes := arbre.args.get("group")) and not arbre.args.get("distinct"):
        affichees = {choix.unalias().name for choix in arbre.selects} | alias
        for groupe in groupes.expressions:
            if isinstance(groupe, exp.Column) and groupe.name not in affichees:
                arbre.select(groupe.copy(), copy=False)

    return requete if arbre == original else arbre.sql(dialect=dialecte)
