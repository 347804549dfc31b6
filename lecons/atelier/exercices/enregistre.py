"""Le notebook tel qu'il est enregistré sur le disque : le noyau n'en connaît pas d'autre."""

import hashlib
import json
import os
from dataclasses import dataclass
from pathlib import Path

from atelier.cours import Cours, Lecon
from atelier.socle.fichiers import decoder

POSITION = (
    "atelier_position"  # dans les métadonnées : la cellule où JupyterLab a laissé l'apprenant
)
REPRISE = "reprise"  # le début de l'identifiant du rappel qui suit une pause


@dataclass(frozen=True)
class Cellule:
    id: str
    code: str

    @property
    def de_la_lecon(self) -> bool:
        """Vrai si personne ne l'a retouchée : son identifiant vient alors de son texte."""
        if self.id == "demarrage" or self.id.startswith(REPRISE):
            return True
        graine = self.code
        for _ in range(4):  # la copie d'une cellule tire le sien de celui de l'original
            graine = "c" + hashlib.sha256(graine.encode(errors="replace")).hexdigest()[:8]
            if graine == self.id:
                return True
        return False


def normaliser(code: str) -> str:
    """Sans ce qui ne se voit pas : lignes vides, et blancs en fin de ligne."""
    return "\n".join(ligne.rstrip() for ligne in code.splitlines() if ligne.strip())


def ouvert() -> Path | None:
    """Le notebook pour lequel Jupyter a lancé ce noyau, s'il n'a pas changé de nom depuis."""
    fichier = Path(os.environ.get("JPY_SESSION_NAME", ""))
    return fichier if fichier.suffix == ".ipynb" and fichier.is_file() else None


def de_la_lecon(cours: Cours, lecon: Lecon) -> Path:
    return cours.racine / "lecons" / f"{lecon.nom}.ipynb"


def position(fichier: Path) -> str:
    """La cellule que JupyterLab y a retenue, si elle existe encore."""
    try:
        retenue = json.loads(decoder(fichier.read_bytes()))["metadata"][POSITION]
        connue = retenue in [cellule.id for cellule in cellules(fichier)]
        return retenue if connue else ""
    except (OSError, ValueError, KeyError, TypeError):
        return ""


def cellules(fichier: Path) -> list[Cellule]:
    """Ses cellules de code ; aucune s'il est absent ou illisible."""
    try:
        return [
            Cellule(str(cellule.get("id", "")), "".join(cellule["source"]))
            for cellule in json.loads(decoder(fichier.read_bytes()))["cells"]
            if cellule["cell_type"] == "code"
        ]
    except (OSError, ValueError, KeyError, TypeError, AttributeError):
        return []
