"""La copie intacte que garde d'elle-même une édition, ou un dossier déposé par pip."""

import json
from pathlib import Path

from atelier.socle.archive import Archive
from atelier.socle.fichiers import decoder

ORIGINE = ".atelier/origine.zip"
DATE = ".edition-date"  # de deux éditions, elle dit la plus récente


def dans_une_edition(nom: str) -> str:
    """Où une édition garde ce notebook tel qu'elle l'a remis. En `.ipynb`, on le noterait."""
    return f"lecons/.originaux/{Path(nom).stem}.json"


def empreinte_notee(notebook: bytes) -> str | None:
    """Ce qu'un notebook garde de sa génération, même une fois travaillé."""
    try:
        return str(json.loads(decoder(notebook))["metadata"]["atelier"]["empreinte"])
    except (ValueError, KeyError, TypeError):
        return None


def lire_l_origine(cours: Path) -> Archive:
    """Ce que pip a déposé dans `cours` ; rien si la copie est perdue."""
    try:
        return Archive.lire((cours / ORIGINE).read_bytes())
    except (FileNotFoundError, ValueError):
        return Archive({})
