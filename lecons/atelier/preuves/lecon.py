"""À chaque exercice d'une leçon, essayer toutes ses réponses."""

from dataclasses import dataclass, field

from atelier.cours import Cours, Exercice, Lecon
from atelier.originaux.reference import reference
from atelier.preuves import candidats, defauts, noyau
from atelier.preuves.candidats import Candidat, Genre
from atelier.preuves.deroulement import A_LA_REPRISE, GRAINES, Halte, derouler, soumettre
from atelier.preuves.noyau import CelluleEchouee, Noyau, NoyauPerdu
from atelier.socle.erreurs import FauteDuCours, situer


@dataclass
class Rapport:
    lecon: Lecon
    defauts: list[str] = field(default_factory=list)
    prouves: list[Exercice] = field(default_factory=list)
    reponses: int = 0


def prouver(cours: Cours, lecon: Lecon) -> Rapport:
    rapport = Rapport(lecon)
    try:
        with noyau.ouvrir(cours) as python:
            for halte in derouler(python, cours, lecon, rapport.defauts):
                _prouver_l_exercice(python, cours, halte, rapport)
        if not rapport.defauts:
            for seance in range(1, len(lecon.seances)):
                _prouver_la_seance(cours, lecon, seance, rapport)
    except FauteDuCours as faute:  # le noyau est perdu
        rapport.defauts.append(str(faute))
    return rapport


def _prouver_la_seance(cours: Cours, lecon: Lecon, seance: int, rapport: Rapport) -> None:
    """Dans un noyau et un dossier neufs, ses cellules s'exécutent et ses solutions réussissent."""
    origine = reference(lecon.numero, cours)
    with noyau.ouvrir(cours) as python:
        for halte in derouler(python, cours, lecon, rapport.defauts, seance):
            # Le fichier qu'a écrit une réponse, lui, survit à la pause.
            for exercice in lecon.exercices[: lecon.exercices.index(halte.exercice)]:
                if (code := origine.solution(exercice.id)).startswith("%%writefile"):
                    soumettre(python, exercice, code, [], False)
            if defaut := _essayer(python, halte.exercice, halte.solution):
                lieu = situer(halte.solution.fichier, halte.solution.ligne)
                rapport.defauts.append(f"{lieu} : {halte.exercice.id}, {defaut}\n{A_LA_REPRISE}.")


def _prouver_l_exercice(python: Noyau, cours: Cours, halte: Halte, rapport: Rapport) -> None:
    exercice, trouves, autres = halte.exercice, [], []
    try:
        autres = candidats.lire(cours, exercice)
    except FauteDuCours as faute:
        trouves.append(str(faute))
    for candidat in [halte.depart, *autres, halte.solution]:
        if defaut := _essayer(python, exercice, candidat):
            trouves.append(f"{situer(candidat.fichier, candidat.ligne)} : {exercice.id}, {defaut}")
    rapport.defauts += trouves
    rapport.reponses += len(autres) + 2
    if not trouves:
        rapport.prouves.append(exercice)


def _essayer(python: Noyau, exercice: Exercice, candidat: Candidat) -> str:
    graines = GRAINES if candidat.juste else GRAINES[:2]
    avec_secrets = exercice.secret and (candidat.juste or candidat.genre is Genre.FAUSSE_EN_SECRET)
    sujet = defauts.SUJETS[candidat.genre]
    try:
        issues, erreur = soumettre(python, exercice, candidat.code, graines, avec_secrets)
    except CelluleEchouee as echec:
        return f"la validation {echec}."
    except NoyauPerdu as perte:
        raise FauteDuCours(candidat.fichier, candidat.ligne, f"{sujet} {perte}") from None
    if erreur and candidat.juste:
        return f"{sujet} {erreur}."
    return defauts.decrire(candidat, issues, avec_secrets)
