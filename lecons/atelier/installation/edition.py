"""Le cours que contient la roue, et la copie intacte qu'en garde le dossier de l'apprenant."""

import hashlib
import io
import tempfile
import zipfile
import zlib
from dataclasses import dataclass
from importlib.metadata import version
from pathlib import Path

from atelier.installation.report import Edition
from atelier.reglages import PAQUET, ErreurAtelier, ecrire_sans_risque

ORIGINE = Path(".atelier", "origine.zip")


@dataclass(frozen=True)
class Livraison:
    """Ce que pip a installé à côté du paquet (voir scripts/emballer.py)."""

    archive: bytes

    @classmethod
    def trouver(cls) -> "Livraison":
        for prefixe in PAQUET.parents:
            try:
                return cls((prefixe / "atelier-adk" / "cours.zip").read_bytes())
            except (FileNotFoundError, NotADirectoryError):
                continue
            except PermissionError:
                raise ErreurAtelier(
                    "Sur cette machine, c'est le formateur qui distribue le cours : "
                    "ouvrez le lien qu'il vous a donné."
                ) from None
        raise ErreurAtelier("Cette installation n'a pas ses leçons : réinstallez-la avec pip.")

    @property
    def marque(self) -> str:
        """La version, puis une empreinte : deux commits peuvent porter la même version."""
        return f"{version('atelier-adk')} {hashlib.sha256(self.archive).hexdigest()[:16]}"

    def edition(self) -> Edition:
        from atelier.generation.ecriture import generer

        with tempfile.TemporaryDirectory() as tmp, zipfile.ZipFile(io.BytesIO(self.archive)) as z:
            z.extractall(tmp)
            generes = {f.chemin.relative_to(tmp).as_posix(): f.contenu for f in generer(Path(tmp))}
            return {nom: z.read(nom) for nom in z.namelist()} | generes


def lire_l_origine(cours: Path) -> tuple[str, Edition]:
    """La marque et les fichiers de l'édition déposée dans `cours` ; rien si la copie est perdue."""
    try:
        with zipfile.ZipFile(cours / ORIGINE) as archive:
            return archive.comment.decode(), {nom: archive.read(nom) for nom in archive.namelist()}
    except (FileNotFoundError, zipfile.BadZipFile, zlib.error):
        return "", {}


def ecrire_l_origine(cours: Path, marque: str, edition: Edition) -> None:
    octets = io.BytesIO()
    with zipfile.ZipFile(octets, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.comment = marque.encode()
        for nom, contenu in edition.items():
            archive.writestr(nom, contenu)
    ecrire_sans_risque(cours / ORIGINE, octets.getvalue())
