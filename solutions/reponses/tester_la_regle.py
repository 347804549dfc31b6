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
