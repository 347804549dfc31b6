"""Des dossiers jetables, pour les validations qui mettent des fichiers en scène."""

import tempfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path


@contextmanager
def decor(fichiers: Mapping[str, str]) -> Iterator[Path]:
    """Un dossier temporaire qui contient ces textes, sous ces chemins."""
    with tempfile.TemporaryDirectory() as nom:
        racine = Path(nom).resolve()
        for chemin, texte in fichiers.items():
            (racine / chemin).parent.mkdir(parents=True, exist_ok=True)
            (racine / chemin).write_bytes(texte.encode())
        yield racine
