"""Lire le dépôt git d'un clone."""

import subprocess
from collections.abc import Iterable
from pathlib import Path

from atelier.socle.erreurs import ErreurAtelier


def est_un_clone(cours: Path) -> bool:
    return (cours / ".git").exists()


def original(cours: Path, nom: str) -> bytes | None:
    """Le fichier tel que le dépôt d'origine l'a livré, sans les commits de l'apprenant."""
    try:
        revision = lancer(cours, "merge-base", "HEAD", "@{u}").decode().strip()
    except ErreurAtelier:
        revision = "HEAD"
    return fichiers(cours, revision, [nom]).get(nom)


def differences(cours: Path, revisions: str) -> set[str]:
    return _noms(lancer(cours, "diff", "--name-only", "--no-renames", "-z", revisions, "--"))


def fichiers(cours: Path, revision: str, noms: Iterable[str]) -> dict[str, bytes]:
    presents = _noms(lancer(cours, "ls-tree", "-r", "--name-only", "-z", revision)) & set(noms)
    return {nom: lancer(cours, "cat-file", "blob", f"{revision}:{nom}") for nom in presents}


def _noms(sortie: bytes) -> set[str]:
    return set(sortie.decode(errors="surrogateescape").split("\0")) - {""}


def lancer(cours: Path, *arguments: str, remede: str = "voyez « git status »") -> bytes:
    try:
        fin = subprocess.run(["git", *arguments], cwd=cours, capture_output=True)
    except FileNotFoundError:
        raise ErreurAtelier(
            "Ce cours est un clone, et git est introuvable : installez-le."
        ) from None
    if fin.returncode:
        detail = (fin.stderr + fin.stdout).decode(errors="replace").strip()
        raise ErreurAtelier(f"git a échoué : {remede}.\n{detail}")
    return fin.stdout
