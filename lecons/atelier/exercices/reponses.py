"""Les réponses validées, gardées hors du notebook : une ligne de JSON par essai, jamais récrite."""

import json
import os
from contextlib import suppress
from dataclasses import asdict, dataclass, replace
from datetime import datetime
from pathlib import Path

from atelier.socle.erreurs import ErreurAtelier
from atelier.socle.personnel import dossier_personnel

FORMAT = 1


@dataclass(frozen=True)
class Reponse:
    cellules: list[str]  # leur texte, tel qu'il a été exécuté
    date: float  # celle de cette exécution
    notebook: str = ""  # son nom, quand Jupyter le donne
    a_sa_place: bool = False  # elle tient tout entière dans la cellule de réponse
    reussie: bool = False

    @property
    def code(self) -> str:
        return "\n\n\n".join(self.cellules)

    @property
    def legende(self) -> str:
        quand = datetime.fromtimestamp(self.date).strftime("%d/%m/%Y à %H:%M")
        return f"{'réponse réussie' if self.reussie else 'essai'} du {quand}"


def _fichier(identifiant: str) -> Path:
    return dossier_personnel() / "reponses" / f"{identifiant}.jsonl"


def garder(identifiant: str, reponse: Reponse) -> list[str]:
    """Renvoie les avis à donner à l'apprenant."""
    ligne = json.dumps({"format": FORMAT} | asdict(reponse), ensure_ascii=False)
    try:
        fichier = _fichier(identifiant)
        fichier.parent.mkdir(exist_ok=True)
        with fichier.open("ab") as sortie:
            # Le saut de ligne vient d'abord : une ligne restée à moitié écrite n'en gâte aucune autre.
            sortie.write(f"\n{ligne}".encode(errors="backslashreplace"))
            sortie.flush()
            os.fsync(sortie.fileno())
    except (OSError, ErreurAtelier) as erreur:
        return [
            f"Votre réponse n'a pas pu être mise à l'abri ({erreur}) : enregistrez le notebook."
        ]
    return []


def lire(identifiant: str) -> list[Reponse]:
    """De la plus ancienne à la plus récente ; un même texte n'y figure qu'une fois."""
    try:
        lignes = _fichier(identifiant).read_bytes().splitlines()
    except (OSError, ErreurAtelier):
        return []
    reponses: dict[str, Reponse] = {}
    for ligne in lignes:
        with suppress(ValueError, TypeError, KeyError, OverflowError, OSError):
            champs = json.loads(ligne)
            reponse = Reponse(**{nom: champs[nom] for nom in Reponse.__annotations__})
            datetime.fromtimestamp(reponse.date)
            if (ancienne := reponses.pop(reponse.code, None)) and ancienne.reussie:
                reponse = replace(reponse, reussie=True)
            reponses[reponse.code] = reponse
    return list(reponses.values())


def principales(identifiant: str) -> list[Reponse]:
    """La dernière réussie, puis le dernier essai s'il est plus récent."""
    toutes = lire(identifiant)
    reussies = [reponse for reponse in toutes if reponse.reussie]
    return reussies[-1:] + [reponse for reponse in toutes[-1:] if not reponse.reussie]
