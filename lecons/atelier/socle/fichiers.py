"""Lire et écrire des fichiers."""

import glob
import hashlib
import json
import os
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from atelier.service.encodage import ENCODAGES
from atelier.service.encodage import decoder as decoder

# Excel propose aussi les CSV « Macintosh » et « DOS ». À réserver aux listes de noms : dans un
# tableau de prix, le « € » de Windows passe souvent pour le « Ä » du Mac.
ENCODAGES_DES_TABLEURS = (*ENCODAGES, "mac_roman", "cp850")


def somme_de_controle(contenu: bytes) -> str:
    return hashlib.sha256(contenu).hexdigest()[:16]


def en_octets(contenu: dict[str, Any]) -> bytes:
    """La mise en forme de Jupyter : enregistrer un notebook intact ne le change pas."""
    texte = json.dumps(contenu, indent=1, sort_keys=True, ensure_ascii=False) + "\n"
    return texte.encode(errors="backslashreplace")


def ecrire_sans_risque(
    fichier: Path, contenu: bytes, durable: bool = False, droits: int = 0o666
) -> None:
    """Écrit à côté, puis renomme : une interruption ne laisse jamais un fichier à moitié écrit.

    `durable` attend le disque avant de renommer, contre une coupure de courant.
    """
    fichier.parent.mkdir(parents=True, exist_ok=True)
    provisoire = fichier.with_name(f".{fichier.name}.{os.getpid()}.tmp")
    try:
        provisoire.touch(droits)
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
