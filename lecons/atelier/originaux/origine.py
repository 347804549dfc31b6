"""La copie intacte que garde d'elle-même une édition, ou un dossier déposé par pip."""

import io
import zipfile
import zlib
from pathlib import Path

from atelier.socle.fichiers import ecrire_sans_risque

ORIGINE = Path(".atelier", "origine.zip")
INVENTAIRE = ".edition.json"


def dans_une_edition(nom: str) -> str:
    """Où une édition garde ce notebook tel qu'elle l'a remis. En `.ipynb`, on le noterait."""
    return f"lecons/.originaux/{Path(nom).stem}.json"


def lire_l_origine(cours: Path) -> tuple[str, dict[str, bytes]]:
    """La marque et les fichiers de l'édition déposée dans `cours` ; rien si la copie est perdue."""
    try:
        with zipfile.ZipFile(cours / ORIGINE) as archive:
            return archive.comment.decode(), {nom: archive.read(nom) for nom in archive.namelist()}
    except (FileNotFoundError, zipfile.BadZipFile, zlib.error):
        return "", {}


def ecrire_l_origine(cours: Path, marque: str, edition: dict[str, bytes]) -> None:
    octets = io.BytesIO()
    with zipfile.ZipFile(octets, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.comment = marque.encode()
        for nom, contenu in edition.items():
            archive.writestr(nom, contenu)
    ecrire_sans_risque(cours / ORIGINE, octets.getvalue(), durable=True)
