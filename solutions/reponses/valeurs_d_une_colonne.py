# %% faux="camille@example.com"
def lister_valeurs(table: str, colonne: str) -> dict:
    resultat = executer_sql(f"SELECT DISTINCT {colonne} AS v FROM {table} ORDER BY 1 LIMIT 20")
    if "erreur" in resultat:
        return resultat
    return {"valeurs": [ligne["v"] for ligne in resultat["lignes"]]}


# %% faux="Inconnu"
def lister_valeurs(table: str, colonne: str) -> dict:
    if colonne not in COLONNES.get(table, []):
        return {"erreur": "Inconnu."}
    return {"valeurs": sorted({x[colonne] for x in lire(f"SELECT * FROM {table}")})[:20]}


# %% faux="45 valeurs"
def lister_valeurs(table: str, colonne: str) -> dict:
    if colonne not in COLONNES.get(table, []):
        return {"erreur": SCHEMA}
    return {"valeurs": sorted({x[colonne] for x in lire(f"SELECT * FROM {table}")})}


# %% faux="qui contient un `NULL`"
def lister_valeurs(table: str, colonne: str) -> dict:
    if colonne not in COLONNES.get(table, []):
        return {"erreur": SCHEMA}
    return {"valeurs": sorted({x[colonne] for x in lire(f"SELECT * FROM {table}")})[:20]}


# %% juste="en Python, sans les NULL, avec tout le schéma pour erreur"
def lister_valeurs(table: str, colonne: str) -> dict:
    if colonne not in COLONNES.get(table, []):
        return {"erreur": SCHEMA}
    return {"valeurs": sorted({x[colonne] for x in lire(f"SELECT * FROM {table}")} - {None})[:20]}
