from atelier.cours import cours_courant
from scripts import planifier


def test_la_page_suit_les_durees():
    page = planifier.PAGE.read_text(encoding="utf-8")
    assert page == planifier.page(), "Lancez python -m scripts.planifier."


def test_le_parcours_d_un_jour_tient_en_un_jour_avec_ses_prerequis():
    lecons = [cours_courant().lecon(numero) for numero in planifier.EN_UN_JOUR]
    assert len(planifier.demi_journees(lecons)) == 2
    for rang, lecon in enumerate(lecons):
        assert set(lecon.prerequis) <= set(planifier.EN_UN_JOUR[:rang])


def test_le_cours_entier_place_chaque_minute_sans_deborder():
    lecons = cours_courant().lecons
    demies = planifier.demi_journees(lecons)
    travail = [minutes for demie in demies for minutes, titre in demie if titre != "Pause"]
    assert sum(travail) == sum(lecon.minutes for lecon in lecons)
    assert all(sum(minutes for minutes, _ in demie) <= planifier.DEMI_JOURNEE for demie in demies)
