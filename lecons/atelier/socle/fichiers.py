"""Lire et écrire des fichiers."""

import codecs
import glob
import json
import os
from collections.abc import Iterator
from pathlib import Path
from typing import Any


def decoder(octets: bytes) -> str:
    """Le texte d'un fichier en UTF-8 (avec ou sans BOM), en UTF-16 ou en Windows-1252."""
    if octets.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return octets.decode("utf-16", errors="replace")
    if b"\0" in octets[:2]:  # de l'UTF-16 sans BOM
        return octets.decode("utf-16-le" if octets[0] else "utf-16-be", errors="replace")
    try:
        return octets.decode("utf-8-sig")
    except UnicodeDecodeError:
        return octets.decode("cp1252", errors="replace")


def en_octets(contenu: dict[str, Any]) -> bytes:
    """La mise en forme de Jupyter : enregistrer un notebook intact ne le change pas."""
    texte = json.dumps(contenu, indent=1, sort_keys=True, ensure_ascii=False) + "\n"
    return texte.encode(errors="backslashreplace")


def ecrire_sans_risque(fichier: Path, contenu: bytes, durable: bool = False) -> None:
    """Écrit à côté, puis renomme : une interruption ne laisse jamais un fichier à moitié écrit.

    `durable` attend le disque avant de renommer, contre une coupure de courant.
    """
    fichier.parent.mkdir(parents=True, exist_ok=True)
    provisoire = fichier.with_name(f".{fichier.name}.{os.getpid()}.tmp")
    try:
        with provisoire.open("wb") as sortie:
            sortie.write(contenu)
            if durable:
                sortie.flush()
                os.fsync(sortie.fileno())
        provisoire.replace(fichier)
    finally:
        provisoire.unlink(missing_ok=True)


def balayer(fichier: Path) -> None:
    """Retire ce qu'a laissé un processus tué en écrivant ce fichier. Nul autre ne doit l'écrire."""
    for reste in fichier.parent.glob(f".{glob.escape(fichier.name)}.[0-9]*.tmp"):
        reste.unlink(missing_ok=True)


def lire_le_dossier(dossier: Path) -> Iterator[tuple[str, bytes]]:
    """Chaque chemin relatif et son contenu. Ni fichier caché, où peut dormir une clé, ni code compilé."""
    for fichier in sorted(dossier.rglob("*")):
        nom = fichier.relative_to(dossier)
        if fichier.is_file() and not any(p.startswith((".", "__pycache__")) for p in nom.parts):
            yield nom.as_posix(), fichier.read_bytes()
