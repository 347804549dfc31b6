# %% faux="distribution_centers"
def autoriser_sans_clients(action, table, colonne, *_):
    return sqlite3.SQLITE_DENY if colonne in PERSONNELLES else autoriser(action, table, colonne)


PERSONNELLES = {"first_name", "last_name", "email", "street_address", "latitude", "longitude"}


# %% faux="SQLite accepte la requête"
def autoriser_sans_clients(action, table, colonne, *_):
    secretes = {"first_name", "last_name", "email", "street_address", "latitude", "longitude"}
    return sqlite3.SQLITE_DENY if table == "users" and colonne in secretes else sqlite3.SQLITE_OK


# %% faux="SQLite accepte de lire `first_name`"
def autoriser_sans_clients(action, table, colonne, *_):
    return sqlite3.SQLITE_DENY if colonne == "email" else autoriser(action, table, colonne)


# %% faux="votre fonction renvoie `True`"
def autoriser_sans_clients(action, table, colonne, *_):
    return action in LECTURES and table != "users"


# %% juste="par une liste de colonnes permises"
def autoriser_sans_clients(action, table, colonne, base, declencheur):
    permises = "id age gender state postal_code city country traffic_source created_at".split()
    if action not in LECTURES or (table == "users" and colonne and colonne not in permises):
        return sqlite3.SQLITE_DENY
    return sqlite3.SQLITE_OK
