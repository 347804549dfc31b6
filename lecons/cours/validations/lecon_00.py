"""Leçon 00 : prise en main."""

from atelier.exercices import Epreuve, validation


@validation("compter-les-seances")
async def compter_les_seances(e: Epreuve) -> None:
    fonction = e.fonction("compter_seances")
    duree, pleines = e.alea.choice([20, 30, 40, 50, 60]), e.alea.randint(3, 12)
    for cours, seance, attendu in [
        (100, 45, 3),
        (pleines * duree, duree, pleines),
        (pleines * duree + e.alea.randint(1, 9), duree, pleines + 1),
        (0, duree, 0),
    ]:
        with e.cas(f"Pour {cours} minutes de cours en séances de {seance} minutes"):
            e.egal(await e.appeler(fonction, cours, seance), attendu)
