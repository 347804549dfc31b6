"""Situer les réponses dans une copie, et en déduire quoi exécuter, dans quel ordre."""

import re
from dataclasses import dataclass, field
from difflib import SequenceMatcher
from typing import Literal

from atelier.generation.notebook import RETIRE
from atelier.notation.copie import ExerciceRendu
from atelier.notation.lecture import APPEL_DE_VALIDER, LIGNE_DU_NOM, Cellule, normaliser
from atelier.notation.noms import analyser_cellule
from atelier.originaux.reference import Reference

_VALIDATION_SEULE = re.compile(r"(\s*#.*\n)*[# ]*valider\(.*\)[ ;]*(\s*#.*)*")


@dataclass(frozen=True)
class Operation:
    genre: Literal["lecon", "etudiant", "validation"]
    code: str = ""
    exercice: str = ""  # celui dont c'est la réponse, ou la validation
    rang: int = 0  # parmi les cellules de la copie, à partir de 1


@dataclass
class Plan:
    operations: list[Operation] = field(default_factory=list)
    reponses: dict[str, ExerciceRendu] = field(default_factory=dict)
    signalements: list[str] = field(default_factory=list)


def planifier(cellules: list[Cellule], reference: Reference) -> Plan:
    cellules = [_retablir(cellule, reference) for cellule in cellules]
    copie, plan = _Alignement(cellules, reference), Plan()
    auteurs: dict[int, str] = {}
    controles: dict[int, list[str]] = {}
    for nom in (exercice.id for exercice in reference.lecon.exercices):
        rangs = copie.reponses(nom, auteurs)
        controle = copie.controle(nom, rangs)
        auteurs |= dict.fromkeys(rangs, nom)
        controles.setdefault(controle, []).append(nom)
        jugees = [cellules[rang].texte for rang in rangs if rang < controle]
        plan.reponses[nom] = ExerciceRendu("\n\n".join(jugees))
        plan.signalements += [f"`{nom}` : {remarque}" for remarque in copie.remarques(nom, rangs)]
    aides: list[str] = []
    for rang in range(max(controles, default=-1) + 1):
        for nom in controles.get(rang, ()):
            plan.operations.append(Operation("validation", exercice=nom))
            plan.reponses[nom].aides, aides = aides, []
        if rang == max(controles):
            break
        texte = cellules[rang].texte
        if rang in auteurs or rang in copie.ajouts:
            plan.operations.append(Operation("etudiant", texte, auteurs.get(rang, ""), rang + 1))
            if rang not in auteurs:
                aides.append(texte)
        elif rang in copie.intactes:
            plan.operations.append(Operation("lecon", texte, rang=rang + 1))
    return plan


def _retablir(cellule: Cellule, reference: Reference) -> Cellule:
    """Le rappel qu'un examen a retiré : son absence ne doit pas coûter de points."""
    if not cellule.texte.startswith(RETIRE):
        return cellule
    rappels = [
        c["id"]
        for c in reference.notebook["cells"]
        if "devoile" in c["metadata"].get("atelier", {})
    ]
    if cellule.id in rappels:
        rappels = [cellule.id]
    if len(rappels) != 1:  # sans son identifiant, on ne le reconnaît que s'il est le seul
        return cellule
    return Cellule(True, normaliser(reference.textes[rappels[0]]), rappels[0])


class _Alignement:
    """Les cellules d'une copie, rapportées à celles de la leçon : par identifiant, sinon par texte."""

    def __init__(self, cellules: list[Cellule], reference: Reference) -> None:
        self._cellules = cellules
        self._textes = {nom: normaliser(texte) for nom, texte in reference.textes.items()}
        self._ordre = {nom: rang for rang, nom in enumerate(self._textes)}
        noms = list(self._textes)
        self._noms = {rang: c.id for rang, c in enumerate(cellules) if c.id in self._ordre}
        pris = set(self._noms.values())
        copie = [self._textes.get(c.id, c.texte) for c in cellules]
        blocs = SequenceMatcher(None, copie, list(self._textes.values()), False)
        for ici, la, longueur in blocs.get_matching_blocks():
            for k in range(longueur):
                if noms[la + k] not in pris:
                    self._noms.setdefault(ici + k, noms[la + k])
        de_la_lecon = {t for nom, t in self._textes.items() if not nom.startswith("reponse-")}
        self.intactes: set[int] = set()
        self.ajouts: set[int] = set()
        self._validations: dict[int, str] = {}
        for rang, cellule in enumerate(cellules):
            genre, _, exercice = self._noms.get(rang, "").partition("-")
            appel = APPEL_DE_VALIDER.search(cellule.texte)
            if genre == "validation":
                self._validations[rang] = exercice
            elif not cellule.code or LIGNE_DU_NOM.fullmatch(cellule.texte):
                continue
            elif appel and len(cellule.texte) < 300 and _VALIDATION_SEULE.fullmatch(cellule.texte):
                self._validations[rang] = appel[1]
            elif genre != "reponse" and cellule.texte.replace(", strict=True)", ")") in de_la_lecon:
                self.intactes.add(rang)
            else:
                self.ajouts.add(rang)

    def _definit(self, rang: int, exercice: str) -> bool:
        depart = analyser_cellule(self._textes[f"reponse-{exercice}"])
        usage = analyser_cellule(self._cellules[rang].texte)
        attendus = depart.lies - depart.importes
        if (fichier := self._textes[f"reponse-{exercice}"].partition("\n")[0]).startswith("%%"):
            return self._cellules[rang].texte.partition("\n")[0] == fichier
        return bool(attendus) and 2 * len(attendus & usage.lies) > len(attendus)

    def _zone(self, exercice: str, marge: int = 0) -> range:
        """Entre les deux cellules de la leçon qui encadrent la réponse."""
        place = self._ordre[f"reponse-{exercice}"]
        reperes = [
            (rang, self._ordre[nom])
            for rang, nom in sorted(self._noms.items())
            if not nom.startswith("validation-")
        ]
        debut = max((rang + 1 for rang, ordre in reperes if ordre < place), default=0)
        suite = (rang for rang, ordre in reperes if rang >= debut and ordre > place + marge)
        return range(debut, next(suite, len(self._cellules)))

    def reponses(self, exercice: str, prises: dict[int, str]) -> list[int]:
        """La cellule de réponse et ses doubles."""
        libres = sorted(r for r in self.ajouts if r not in prises and r not in self._noms)
        rangs = {r for r in self.ajouts if self._noms.get(r) == f"reponse-{exercice}"}
        # La marge couvre la validation, les indices et la solution.
        zone, large = self._zone(exercice), self._zone(exercice, marge=3)
        rangs |= {r for r in libres if r in large and self._definit(r, exercice)}
        if rangs:
            return sorted(rangs)
        fin = min((r for r, nom in self._validations.items() if nom == exercice), default=zone.stop)
        ailleurs = [r for r in libres if self._definit(r, exercice)]
        return [r for r in libres if r in zone and r < fin][-1:] or ailleurs[:1]

    def controle(self, exercice: str, reponses: list[int]) -> int:
        """Le rang de la cellule devant laquelle la réponse est jugée."""
        validations = [rang for rang, nom in self._validations.items() if nom == exercice]
        for reponse in reversed(reponses):
            if suivantes := [rang for rang in validations if rang > reponse]:
                return suivantes[0]
        if not reponses:
            return validations[0] if validations else self._zone(exercice).stop
        fin = reponses[-1] + 1
        while fin in self.ajouts and fin not in self._noms and fin in self._zone(exercice):
            fin += 1
        return fin

    def remarques(self, exercice: str, reponses: list[int]) -> list[str]:
        if not reponses:
            return ["la cellule de réponse est introuvable."]
        remarques = []
        if len(reponses) > 1:
            remarques.append(
                "la cellule de réponse est en double ; la dernière avant la validation l'emporte."
            )
        if any(n == exercice and self._definit(r, n) for r, n in self._validations.items()):
            remarques.append(
                "du code est écrit dans la cellule de validation, qui n'est pas exécutée."
            )
        return remarques
