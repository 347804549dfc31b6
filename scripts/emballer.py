"""Pour hatchling : joint le cours à la roue, afin qu'`atelier` le dépose chez l'apprenant."""

import tempfile
import zipfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

DOSSIERS = ("lecons/atelier", "lecons/cours", "donnees", "docs", "solutions", "classe")
FICHIERS = (".env.example", "LICENSE", "README.md", "requirements.txt")


def contenu(racine: Path) -> Iterator[str]:
    """Ni fichier caché (un `.env`), ni leçon (des réponses) : elles se refont de leurs sources."""
    yield from FICHIERS
    for dossier in DOSSIERS:
        for fichier in sorted((racine / dossier).rglob("*")):
            nom = fichier.relative_to(racine)
            cache = any(partie.startswith((".", "__pycache__")) for partie in nom.parts)
            corrige = nom.parent.name == "solutions" and nom.suffix == ".ipynb"
            if fichier.is_file() and not cache and not corrige:
                yield nom.as_posix()


class Emballage(BuildHookInterface):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        self._provisoire = tempfile.TemporaryDirectory()
        racine, fichier = Path(self.root), Path(self._provisoire.name) / "joint"
        if version != "editable":
            with zipfile.ZipFile(fichier, "w") as archive:
                for nom in contenu(racine):
                    octets = (racine / nom).read_bytes()
                    archive.writestr(zipfile.ZipInfo(nom), octets, zipfile.ZIP_DEFLATED)
            # Hors de lib/ et de share/, que le bac à sable laisse lire : il y a là les corrigés.
            build_data["shared_data"][str(fichier)] = "atelier-adk/cours.zip"
        elif not str(racine).isascii():
            # Sous Windows, Python 3.11 lit en Windows-1252 le .pth que hatchling écrit en UTF-8.
            lecons = str(racine / "lecons")
            fichier.write_text(f"import sys; sys.path.append({lecons!a})\n", encoding="ascii")
            build_data["force_include_editable"][str(fichier)] = "atelier_adk_accents.pth"

    def finalize(self, version: str, build_data: dict[str, Any], artifact_path: str) -> None:
        self._provisoire.cleanup()
