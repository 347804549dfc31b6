"""Le cours qui accompagne le moteur : celui du clone, ou l'archive que pip a installée."""

import io
import tempfile
import zipfile
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from pathlib import Path

from atelier.socle.emplacements import PAQUET, installe_par_pip
from atelier.socle.erreurs import ErreurAtelier


def lire_l_archive() -> bytes:
    """Ce que pip a installé à côté du paquet (voir scripts/emballer.py)."""
    for prefixe in PAQUET.parents:
        try:
            return (prefixe / "atelier-adk" / "cours.zip").read_bytes()
        except (FileNotFoundError, NotADirectoryError):
            continue
        except PermissionError:
            raise ErreurAtelier(
                "Sur cette machine, c'est le formateur qui distribue le cours : "
                "ouvrez le lien qu'il vous a donné."
            ) from None
    raise ErreurAtelier("Cette installation n'a pas ses leçons : réinstallez-la avec pip.")


@contextmanager
def extraire(archive: bytes) -> Iterator[Path]:
    with tempfile.TemporaryDirectory() as dossier:
        zipfile.ZipFile(io.BytesIO(archive)).extractall(dossier)
        yield Path(dossier).resolve()


def cours_livre() -> AbstractContextManager[Path]:
    """Son dossier, à lire seulement, et seulement le temps du bloc."""
    return extraire(lire_l_archive()) if installe_par_pip() else nullcontext(PAQUET.parents[1])
