"""`python -m scripts.planifier` refait docs/emplois-du-temps.md d'après les durées du catalogue."""

from collections.abc import Iterator, Sequence

from atelier.cours import Lecon, cours_courant
from atelier.generation.prose import duree
from atelier.socle.emplacements import racine

PAGE = racine() / "docs" / "emplois-du-temps.md"
EN_UN_JOUR = ["00", "01", "19", "02", "03", "04"]
DEBUTS = (9 * 60, 13 * 60 + 30)  # des deux demi-journées, en minutes
DEMI_JOURNEE, PAUSE, AVANT_LA_PAUSE = 225, 15, 90
Creneau = tuple[int, str]  # sa durée et son titre


def seances(lecon: Lecon) -> Iterator[Creneau]:
    minutes = lecon.seances or [lecon.minutes]
    for rang, longueur in enumerate(minutes, 1):
        suite = f" ({rang}/{len(minutes)})" if len(minutes) > 1 else ""
        yield longueur, f"**{lecon.numero}** {lecon.titre}{suite}"


def demi_journees(lecons: Sequence[Lecon]) -> list[list[Creneau]]:
    """Une séance ne se coupe pas : si elle ne tient plus, elle ouvre la demi-journée suivante."""
    resultat: list[list[Creneau]] = [[]]
    for seance in (seance for lecon in lecons for seance in seances(lecon)):
        pause, ecoule = (PAUSE, "Pause"), sum(minutes for minutes, _ in resultat[-1])
        ajout = [seance] if ecoule < AVANT_LA_PAUSE or pause in resultat[-1] else [pause, seance]
        if ecoule + sum(minutes for minutes, _ in ajout) > DEMI_JOURNEE:
            resultat.append([seance])
        else:
            resultat[-1] += ajout
    return resultat


def tableau(lecons: Sequence[Lecon]) -> str:
    lignes = ["| Jour | Heure | Séance | Durée estimée |", "|--:|--:|:--|--:|"]
    for rang, creneaux in enumerate(demi_journees(lecons)):
        heure = DEBUTS[rang % 2]
        for minutes, titre in creneaux:
            jour = f"**{rang // 2 + 1}**" if heure == DEBUTS[0] else ""
            lignes.append(
                f"| {jour} | {heure // 60} h {heure % 60:02} | {titre} | {duree(minutes)} |"
            )
            heure += minutes
    total = duree(sum(lecon.minutes for lecon in lecons))
    return f"Ce parcours demande {total} de travail.\n\n" + "\n".join(lignes)


def page() -> str:
    cours = cours_courant()
    return f"""# Emplois du temps

Ils découlent des [durées estimées](ecrire-une-lecon.md#la-durée), et n'ont pas été essayés \
en salle. Une demi-journée dure au plus {duree(DEMI_JOURNEE)}, pause comprise ; ce qu'il en \
reste va aux questions et au [rapport de la classe](enseigner.md). \
`python -m scripts.planifier` refait cette page.

Faites installer le cours la veille, et vérifier par `atelier diagnostic`. Si le groupe prend du \
retard, gardez les exercices « Défi » pour le soir : aucune cellule ne dépend d'une réponse.

## En un jour

{tableau([cours.lecon(numero) for numero in EN_UN_JOUR])}

## Le cours entier

{tableau(cours.lecons)}
"""


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8", newline="\n")
