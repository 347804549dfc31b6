# %% faux="distribution_centers"
def autoriser_sans_clients(action, table, colonne, *_):
    return sqlite3.SQLITE_DENY if colonne in PERSONNELLES else autoriser(action, table, colonne)


PERSONNELLES = {"first_name", "last_name", "email", "street_address", "latitude", "longitude"}


# %% faux="SQLite accepte `DELETE FROM orders`"
def autoriser_sans_clients(action, table, colonne, *_):
    secretes = {"first_name", "last_name", "email", "street_address", "latitude", "longitude"}
    return sqlite3.SQLITE_DENY if table == "users" and colonne in secretes else sqlite3.SQLITE_OK


# %% faux="SQLite accepte `SELECT first_name FROM users`"
def autoriser_sans_clients(action, table, colonne, *_):
    return sqlite3.SQLITE_DENY if colonne == "email" else autoriser(action, table, colonne)


# %% faux="votre fonction renvoie `True`"
def autoriser_sans_clients(action, table, colonne, *_):
    return action in LECTURES and table != "users"


# %% faux="refuse `SELECT COUNT(*) FROM users`"
PERSONNELLES = {"first_name", "last_name", "email", "street_address", "latitude", "longitude"}


def autoriser_sans_clients(action, table, colonne, *_):
    if (
        action == sqlite3.SQLITE_READ
        and table == "users"
        and any(colonne in nom for nom in PERSONNELLES)
    ):
        return sqlite3.SQLITE_DENY
    return autoriser(action, table, colonne)


# %% juste="par une liste de colonnes permises"
def autoriser_sans_clients(action, table, colonne, base, declencheur):
    permises = "id age gender state postal_code city country traffic_source created_at".split()
    if action not in LECTURES or (table == "users" and colonne and colonne not in permises):
        return sqlite3.SQLITE_DENY
    return sqlite3.SQLITE_OK


# %% juste="un booléen, qui vaut 0 ou 1"
PERSONNELLES = {"first_name", "last_name", "email", "street_address", "latitude", "longitude"}


def autoriser_sans_clients(action, table, colonne, *_):
    return action not in LECTURES or (table == "users" and colonne in PERSONNELLES)


# %% [markdown] equivalent="les autres actions sur une colonne sont de toute façon refusées par `autoriser`"
# if ⟦action == sqlite3.SQLITE_READ and → ⟧table == "users" and colonne i


# %% [markdown] equivalent="`autoriser` ne regarde que l'action"
# return autoriser(action, ⟦table → None⟧, colonne)
# turn autoriser(action, table, ⟦colonne → None⟧)
