"""Les critères d'une question ouverte. Une copie ne retient que leurs lettres : ses points les suivent."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from string import ascii_uppercase

from atelier.cours import Cours
from atelier.socle.erreurs import FauteDuCours
from atelier.socle.fichiers import decoder

LETTRES = ascii_uppercase
AUCUN = "aucun"  # la réponse est corrigée, et ne remplit aucun critère


@dataclass(frozen=True)
class Critere:
    lettre: str
    texte: str
    points: float
    sur: float  # le barème de la question, quand ces points ont été choisis

    def vaut(self, bareme: float) -> float:
        return self.points * bareme / self.sur


def du_cours(cours: Cours, numero: str) -> dict[str, list[Critere]]:
    """Ceux des questions de cette leçon. Un dossier sans solutions n'en a pas."""
    fichier = cours.criteres / f"{numero}.json"
    if not fichier.exists():
        return {}
    try:
        lus = json.loads(decoder(fichier.read_bytes()))
        return {
            question.id: [
                Critere(lettre, lu["texte"], float(lu["points"]), question.points)
                for lettre, lu in zip(LETTRES, lus[question.id], strict=False)
            ]
            for question in cours.lecon(numero).questions
        }
    except (OSError, ValueError, KeyError, TypeError):
        raise FauteDuCours(
            fichier, None, "ce fichier est abîmé. Lancez « atelier generer »"
        ) from None


def coches(valeur: str, criteres: Sequence[Critere]) -> list[Critere] | None:
    """Ceux que désigne « A C ». Rien si une lettre est inconnue : les points seraient faux."""
    lettres = set() if valeur == AUCUN else set(valeur.upper().replace(",", " ").split())
    trouves = [critere for critere in criteres if critere.lettre in lettres]
    return trouves if len(trouves) == len(lettres) else None


def additionner(criteres: Sequence[Critere], bareme: float) -> float:
    return round(min(max(sum(critere.vaut(bareme) for critere in criteres), 0), bareme), 2)
