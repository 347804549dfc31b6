"""Les cellules d'un notebook, et leur rôle. En Python, lui seul sait comment s'écrit un identifiant."""

import hashlib
import json
from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import Enum
from typing import Any

from atelier.socle.fichiers import decoder

DEMARRAGE = "demarrage"  # l'identifiant de la cellule qui ouvre une leçon


class Role(Enum):
    """La valeur d'un rôle est le début de l'identifiant de ses cellules."""

    ENONCE = "enonce"
    REPONSE = "reponse"
    VALIDATION = "validation"
    INDICES = "indices"
    SOLUTION = "solution"
    QUESTION = "question"  # l'énoncé d'une question ouverte
    REDACTION = "redaction"  # le texte qui y répond
    CRITERES = "criteres"  # ceux de sa correction, dans le corrigé seulement
    QUIZ = "quiz"
    PAUSE = "pause"
    REPRISE = "reprise"  # le rappel qui suit une pause

    def id(self, sujet: str) -> str:
        """L'identifiant de la cellule qui tient ce rôle dans cet exercice, cette question ou ce quiz."""
        return f"{self.value}-{sujet}"


_ROLES = {role.value: role for role in Role}


def id_du_texte(texte: str) -> str:
    """Tiré du texte, l'identifiant d'une cellule ordinaire ne bouge pas quand on en ajoute une autre."""
    return "c" + hashlib.sha256(texte.encode(errors="replace")).hexdigest()[:8]


@dataclass(frozen=True)
class Cellule:
    id: str
    texte: str
    est_du_code: bool = True
    etiquettes: tuple[str, ...] = ()
    compteur: int | None = field(default=None, compare=False)  # le « [3] » de son exécution

    @classmethod
    def de(cls, brute: Mapping[str, Any]) -> "Cellule":
        """D'après une cellule au format de Jupyter."""
        return cls(
            str(brute.get("id") or ""),
            "".join(brute["source"]),
            brute["cell_type"] == "code",
            tuple(brute.get("metadata", {}).get("tags", ())),
            brute.get("execution_count"),
        )

    @property
    def role(self) -> Role | None:
        """`None` pour une cellule ordinaire de la leçon, ou ajoutée par l'apprenant."""
        return _ROLES.get(self.id.partition("-")[0])

    @property
    def sujet(self) -> str:
        """L'exercice, la question ou le quiz où elle tient son rôle."""
        return self.id.partition("-")[2] if self.role else ""

    @property
    def leve(self) -> bool:
        """Vrai si la leçon annonce qu'elle lève une exception."""
        return "raises-exception" in self.etiquettes

    @property
    def a_part(self) -> bool:
        """Vrai si elle demande un vrai service : une exécution automatique la saute."""
        return "skip-execution" in self.etiquettes

    @property
    def de_la_lecon(self) -> bool:
        """Vrai si c'est une cellule ordinaire que personne n'a retouchée."""
        if self.id == DEMARRAGE or self.role is Role.REPRISE:
            return True
        graine = self.texte
        for _ in range(4):  # la copie d'une cellule tire son identifiant de celui de l'original
            graine = id_du_texte(graine)
            if graine == self.id:
                return True
        return False


def cellules(notebook: Mapping[str, Any]) -> list[Cellule]:
    return [Cellule.de(brute) for brute in notebook["cells"]]


def lire(octets: bytes) -> list[Cellule]:
    """Les cellules d'un fichier `.ipynb`."""
    return cellules(json.loads(decoder(octets)))
