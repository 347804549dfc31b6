# %% faux="fait descendre sous le niveau 1, votre test passe"
def test_descente():
    assert ajuster_niveau(3, [False, False]) == (2, [])
    assert ajuster_niveau(3, [False]) == (3, [False])


# %% faux="Sur la vraie règle, votre code lève AssertionError"
def test_descente():
    assert ajuster_niveau(1, [False, False]) == (1, [])


# %% juste="tous les niveaux"
def test_descente():
    for niveau in range(1, 6):
        assert ajuster_niveau(niveau, [False])[0] == niveau
        nouveau, serie = ajuster_niveau(niveau, [False, False])
        assert nouveau == max(1, niveau - 1) and bool(serie) == (niveau == 1)


# %% faux="0 cas sur 1"
def test_descente():
    assert ajuster_niveau(3, [False, False]) == 2
