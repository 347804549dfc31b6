"""La note du semestre. Tant qu'il lui manque quelque chose, elle reste vide."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property

from atelier.bulletin.etudiants import Etudiant
from atelier.bulletin.resultats import Etat, Resultat
from atelier.bulletin.semestre import Absence, Devoir

_EN_ATTENTE = (Etat.A_VENIR, Etat.A_IDENTIFIER, Etat.MENTION)


@dataclass(frozen=True)
class Case:
    """Un devoir, pour un étudiant."""

    devoir: Devoir
    premier: Resultat
    rattrapage: Resultat | None

    @property
    def retenu(self) -> Resultat:
        premier, second = self.premier, self.rattrapage
        if not second or premier.etat in _EN_ATTENTE or premier.note == 20:
            return premier
        if second.etat in _EN_ATTENTE:
            return second
        meilleur = second.note is not None and (premier.note is None or second.note > premier.note)
        return second if meilleur else premier

    @property
    def note(self) -> float | None:
        """Celle qui entre dans la moyenne."""
        if self.retenu.etat is Etat.ABSENT and self.devoir.absence is Absence.ZERO:
            return 0
        return self.retenu.note

    @property
    def bloque(self) -> bool:
        a_trancher = self.retenu.etat is Etat.ABSENT and self.devoir.absence is Absence.ATTENDRE
        return bool(self.devoir.coefficient) and (a_trancher or self.retenu.etat in _EN_ATTENTE)


@dataclass(frozen=True)
class Bulletin:
    etudiant: Etudiant
    cases: list[Case]

    @classmethod
    def de(cls, etudiant: Etudiant, devoirs: Sequence[Devoir]) -> "Bulletin":
        cases = []
        for devoir in devoirs:
            second = etudiant.resultat(devoir.rattrapage) if devoir.rattrapage else None
            cases.append(Case(devoir, etudiant.resultat(devoir.notes), second))
        return cls(etudiant, cases)

    @cached_property
    def obstacles(self) -> set[Etat]:
        return {case.retenu.etat for case in self.cases if case.bloque}

    @cached_property
    def note(self) -> float | None:
        """Au centième, et 9,995 donne 10 : en virgule flottante, il donnerait 9,99."""
        comptees = [
            (Fraction(str(case.note)), Fraction(str(case.devoir.coefficient)))
            for case in self.cases
            if case.note is not None and case.devoir.coefficient
        ]
        if self.obstacles or not comptees:
            return None
        moyenne = sum(note * poids for note, poids in comptees) / sum(p for _, p in comptees)
        return int(100 * moyenne + Fraction(1, 2)) / 100
