"""Le modèle écrit `orders`, et le code le nom complet : une douzaine de jetons de moins par table."""

import sqlglot
from sqlglot import exp


def qualifier(requete: str, jeu: str) -> str:
    """La même requête, où chaque table sans jeu de données reçoit celui-ci."""
    try:
        arbre = sqlglot.parse_one(requete, dialect="bigquery")
    except sqlglot.errors.SqlglotError:
        return requete  # l'essai à blanc dira au modèle ce qui ne va pas
    temporaires = {sous_requete.alias for sous_requete in arbre.find_all(exp.CTE)}
    noms = [
        table.this
        for table in arbre.find_all(exp.Table)
        if table.name and not table.db and table.name not in temporaires
    ]
    for nom in sorted(noms, key=lambda nom: nom.meta["start"], reverse=True):
        avant, apres = requete[: nom.meta["start"]], requete[nom.meta["end"] + 1 :]
        requete = f"{avant}`{jeu}.{nom.name}`{apres}"
    return requete
