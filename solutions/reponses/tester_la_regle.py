# %% faux="ne regarde que la première table"
def test_verifier(verifier):
    permise = {"type": "SELECT", "octets": MAX_OCTETS, "tables": [f"{JEU}.orders"]}
    assert verifier(permise) is None
    assert verifier(permise | {"octets": MAX_OCTETS + 1})
    assert verifier(permise | {"type": "DELETE"})
    assert verifier(permise | {"tables": ["a.b.orders"]})
    assert verifier(permise | {"tables": [f"{JEU}.users"]})


# %% faux="Sur un `verifier` correct"
def test_verifier(verifier):
    assert verifier({"type": "SELECT", "octets": MAX_OCTETS, "tables": []})


# %% faux="votre test passe"
def test_verifier(verifier):
    print(verifier({"type": "DELETE", "octets": 10**15, "tables": ["a.b.users"]}))


# %% juste="un tableau de cas, et pytest.fail"
import pytest


def test_verifier(verifier):
    for genre, octets, tables, raison in [
        ("SELECT", 60_000_000, [], ""),
        ("SELECT", 60_000_001, [], "trop coûteuse"),
        ("SCRIPT", 0, [], "SELECT"),
        ("SELECT", 0, [f"{JEU}.products", "bigquery-public-data.autre.orders"], "non autorisées"),
    ]:
        verdict = verifier({"type": genre, "octets": octets, "tables": tables})
        if bool(verdict) != bool(raison) or raison not in (verdict or ""):
            pytest.fail(str(verdict))


# %% juste="parametrize"
import pytest


@pytest.mark.parametrize("exces", [1, 10**15])
def test_verifier(verifier, exces):
    def juge(genre="SELECT", octets=1000, tables=(f"{JEU}.orders",)):
        return verifier({"type": genre, "octets": octets, "tables": list(tables)})

    assert juge() is None
    assert juge(octets=MAX_OCTETS) is None
    assert juge(octets=MAX_OCTETS + exces)
    for genre in (
        "INSERT",
        "UPDATE",
        "DELETE",
        "MERGE",
        "DROP_TABLE",
        "SCRIPT",
        "CREATE_TABLE_AS_SELECT",
    ):
        assert juge(genre)
    bon, mauvais = f"{JEU}.orders", f"{JEU}.users"
    assert juge(tables=[bon, f"{JEU}.products"]) is None
    assert juge(tables=[mauvais])
    assert juge(tables=[bon, mauvais])
    assert juge(tables=[mauvais, bon])
    assert juge(tables=[bon, mauvais, f"{JEU}.products"])
    for table in (
        "autre.jeu.orders",
        "autre.thelook_ecommerce.orders",
        f"{JEU}.orders_secret",
        f"{JEU}.events",
    ):
        assert juge(tables=[table])


# %% [markdown] equivalent="une autre valeur, qui reçoit le même verdict"
# {"type": "SELECT", "octets": ⟦1_000 → 1001⟧, "tables": [f"{JEU}.orders"]}
# verifier(permise | {"type": "⟦UPDATE → XXUPDATE⟧"})
# "tables": [f"{JEU}.orders", f"⟦{JEU} → ⟧.users"]})
# rifier(permise | {"tables": ["⟦autre → XXautre⟧-projet.thelook_ecommerce.orde


# %% [markdown] equivalent="cette ligne du code de départ sert de témoin ; la suivante vérifie aussi un accord"
# ⟦assert verifier(permise) is None → pass⟧
