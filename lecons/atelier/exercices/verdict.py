"""Le résultat d'une validation, et sa présentation."""

from dataclasses import dataclass, field
from html import escape

from atelier.affichage.vue import Vue, encart, volet
from atelier.reglages import ErreurAtelier

ECHECS_MONTRES = 3


class ValidationEchouee(ErreurAtelier, AssertionError):
    """Levée en mode strict, celui des corrigés."""


@dataclass(frozen=True)
class Cas:
    situation: str
    reussi: bool
    constat: str = ""
    attendu: str = ""

    def __str__(self) -> str:
        phrase = f"{self.situation}, {self.constat}" if self.situation else self.constat
        lignes = [phrase, *([f"Attendu : {self.attendu}"] if self.attendu else [])]
        return "\n".join(ligne if ligne.endswith((".", "?")) else f"{ligne}." for ligne in lignes)


@dataclass
class Verdict:
    exercice: str
    cas: list[Cas] = field(default_factory=list)
    arret: str = ""  # pourquoi tous les cas n'ont pas pu être joués
    partiel: int = 0
    sortie: str = ""  # ce que la réponse a imprimé

    @property
    def reussi(self) -> bool:
        return bool(self.cas) and not self.arret and all(cas.reussi for cas in self.cas)

    @property
    def part(self) -> float:
        """La part des points obtenue, de 0 à 1."""
        if self.partiel:
            return min(1.0, sum(cas.reussi for cas in self.cas) / self.partiel)
        return float(self.reussi)

    @property
    def titre(self) -> str:
        score = f"{sum(cas.reussi for cas in self.cas)} cas sur {self.partiel or len(self.cas)}"
        return f"{'✓' if self.reussi else '✗'} {self.exercice} : {self.arret or score}"

    @property
    def explications(self) -> list[str]:
        """Les cas manqués ; une erreur levée à la même ligne n'est donnée qu'une fois."""
        uniques: dict[str, str] = {}
        for cas in self.cas:
            if not cas.reussi:
                uniques.setdefault(cas.constat if "(ligne " in cas.constat else str(cas), str(cas))
        return list(uniques.values())

    def __str__(self) -> str:
        lignes = "\n".join(self._montrees()).splitlines()
        return "\n".join([self.titre, *(f"  {ligne}" for ligne in lignes)])

    def _montrees(self) -> list[str]:
        # Celui qui a interrompu la validation vient en dernier, et compte le plus.
        montrees = self.explications[: self.partiel or ECHECS_MONTRES]
        return montrees if not self.arret else [*montrees[:-1], *self.explications[-1:]]

    def vue(self) -> Vue:
        classe = "reussite" if self.reussi else "echec"
        html = encart(self.titre, "\n\n".join(self._montrees()), classe).html
        if self.sortie.strip():
            titre = '<span class="discret">Ce que votre code a imprimé</span>'
            html += volet(titre, f"<pre>{escape(self.sortie)}</pre>")
        return Vue(html, str(self), {"exercice": self.exercice, "reussi": self.reussi})
