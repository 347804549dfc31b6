"""Ce qu'un verdict dit du résultat d'un outil."""

import pytest

from atelier.exercices import juger, validation


@validation("essai-du-champ")
async def essai_du_champ(e):
    for mot in ("a", "b", "c"):
        with e.cas(f"Avec « {mot} »"):
            trace = await e.outil(e.fonction("noter"), {"mot": mot})
            e.egal(e.champ(trace.resultats[0], "mots"), [mot], "`mots` vaut")


def verdict(valeur):
    noms = {}
    exec(f"def noter(mot: str):\n    return {valeur}", noms)
    return juger("essai-du-champ", noms)


@pytest.mark.parametrize(
    ("valeur", "montre"),
    [
        ("[mot]", "`['a']`"),
        ("[]", "`[]`"),
        ("mot", "`'a'`"),
        ("None", "`None` : manque-t-il un `return` ?"),
        ("{'mot': [mot]}", "`{'mot': ['a']}`"),
        ("{'result': {'mots': [mot]}}", "`{'result': {'mots': ['a']}}`"),
    ],
)
def test_un_resultat_sans_le_champ_est_montre_une_fois(valeur, montre):
    rendu = verdict(valeur)
    assert f"Avec « a », votre outil renvoie {montre}" in str(rendu)
    assert str(rendu).count("renvoie") == len(rendu.explications) == 1
    assert "0 cas sur 3" in str(rendu) and "Même constat dans 2 autres cas" in str(rendu)


def test_un_champ_present_est_juge_sur_sa_valeur():
    assert verdict("{'mots': [mot]}").reussi
    assert str(verdict("{'mots': [mot, mot]}")).count("`mots` vaut") == 3
    assert str(verdict("{'mots': None}")).count("`mots` vaut `None`") == 1
