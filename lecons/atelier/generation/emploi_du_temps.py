"""Répartir des leçons en demi-journées ou en semaines, d'après leurs durées."""

from collections.abc import Iterator, Sequence
from functools import cache

from atelier.generation.prose import duree
from atelier.generation.source import Source

DEBUTS = (9 * 60, 13 * 60 + 30)  # des deux demi-journées, en minutes
DEMI_JOURNEE, PAUSE, AVANT_LA_PAUSE = 225, 15, 90
Creneau = tuple[int, str]  # sa durée et son titre


def _seances(lecon: Source) -> Iterator[Creneau]:
    minutes = lecon.seances if len(lecon.seances) > 1 else [lecon.minutes]
    for rang, longueur in enumerate(minutes, 1):
        suite = f" ({rang}/{len(minutes)})" if len(minutes) > 1 else ""
        yield longueur, f"**{lecon.numero}** {lecon.titre}{suite}"


def demi_journees(lecons: Sequence[Source]) -> list[list[Creneau]]:
    """Une séance ne se coupe pas : si elle ne tient plus, elle ouvre la demi-journée suivante."""
    resultat: list[list[Creneau]] = [[]]
    for seance in (seance for lecon in lecons for seance in _seances(lecon)):
        pause, ecoule = (PAUSE, "Pause"), sum(minutes for minutes, _ in resultat[-1])
        ajout = [seance] if ecoule < AVANT_LA_PAUSE or pause in resultat[-1] else [pause, seance]
        if ecoule + sum(minutes for minutes, _ in ajout) > DEMI_JOURNEE:
            resultat.append([seance])
        else:
            resultat[-1] += ajout
    return resultat


def tableau(lecons: Sequence[Source]) -> str:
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


def semaines(lecons: Sequence[Source], nombre: int) -> list[Sequence[Source]]:
    """Des leçons entières et dans l'ordre, pour des semaines aussi égales que possible."""

    @cache
    def repartir(debut: int, restantes: int) -> tuple[int, list[Sequence[Source]]]:
        """La somme des carrés des durées, que l'égalité rend la plus petite, et ces semaines."""
        if restantes == 1:
            return sum(lecon.minutes for lecon in lecons[debut:]) ** 2, [lecons[debut:]]
        choix = []
        for fin in range(debut + 1, len(lecons) - restantes + 2):
            premiere, (carres, suite) = lecons[debut:fin], repartir(fin, restantes - 1)
            choix.append((sum(x.minutes for x in premiere) ** 2 + carres, [premiere, *suite]))
        return min(choix, key=lambda repartition: repartition[0])

    return repartir(0, max(1, min(nombre, len(lecons))))[1]


def tableau_des_semaines(lecons: Sequence[Source], nombre: int) -> str:
    lignes = ["| Semaine | Leçons | Durée estimée |", "|--:|:--|--:|"]
    for rang, siennes in enumerate(semaines(lecons, nombre), 1):
        titres = " · ".join(f"**{lecon.numero}** {lecon.titre}" for lecon in siennes)
        lignes.append(f"| {rang} | {titres} | {duree(sum(x.minutes for x in siennes))} |")
    return "\n".join(lignes)
