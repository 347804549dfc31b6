# %% faux="Avec 1 oui, 0 non et 4 `None`"
def trancher(avis):
    if avis.count(1.0) == avis.count(0.0):
        return None
    return avis.count(1.0) > avis.count(0.0)


# %% faux="renvoie `False`"
def trancher(avis):
    return sum(1 for a in avis if a) > len(avis) / 2


# %% faux="Attendu : `None`"
def trancher(avis):
    if avis.count(1.0) >= 3:
        return True
    if avis.count(0.0) >= 3:
        return False


# %% juste="par l'avis le plus fréquent"
from collections import Counter


def trancher(avis):
    for valeur, nombre in Counter(avis).most_common(1):
        if valeur is not None and 2 * nombre > len(avis):
            return bool(valeur)


# %% [markdown] equivalent="une fonction qui se termine sans valeur renvoie None"
# return⟦None → ⟧
