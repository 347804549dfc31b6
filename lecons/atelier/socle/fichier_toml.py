"""Lire un fichier TOML qu'une personne a écrit, sous n'importe quel système."""

import re
import tomllib
import unicodedata
from pathlib import Path
from typing import Any

from atelier.socle.erreurs import FauteDuCours
from atelier.socle.fichiers import decoder


def lire_le_toml(fichier: Path, remede: str) -> dict[str, Any]:
    """`remede` dit comment l'écrire. Laisse passer `OSError`."""
    texte = re.sub(r"\r\n?", "\n", decoder(fichier.read_bytes()))
    # Un Mac écrit parfois « é » en deux caractères, et un clavier français, une insécable avant « = ».
    texte = re.sub(r"[\xa0\u202f](?==)", " ", unicodedata.normalize("NFC", texte))
    try:
        return tomllib.loads(texte)
    except tomllib.TOMLDecodeError as erreur:
        ligne = re.search(r"at line (\d+)", str(erreur))
        rang = int(ligne[1]) if ligne else len(texte.splitlines())
        raise FauteDuCours(fichier, rang, f"ce n'est pas du TOML. {remede}") from None
