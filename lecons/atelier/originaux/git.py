"""Lire le dépôt git d'un clone."""

import io
import os
import subprocess
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any, NamedTuple

from atelier.originaux.origine import empreinte_notee
from atelier.socle.erreurs import ErreurAtelier


class Entree(NamedTuple):
    mode: str
    objet: str


Arbre = dict[str, Entree]


class GitTue(ErreurAtelier):
    """Un signal a arrêté git, qui n'a peut-être pas rendu ses verrous."""


def est_un_clone(cours: Path) -> bool:
    return (cours / ".git").exists()


def publiee(cours: Path) -> str:
    """La dernière révision reçue du dépôt d'origine, sans les commits de l'apprenant."""
    try:
        return mot(cours, "merge-base", "HEAD", "@{u}")
    except ErreurAtelier:
        return "HEAD"


def original(cours: Path, nom: str) -> bytes | None:
    """Le fichier tel que le dépôt d'origine l'a livré."""
    return fichiers(cours, publiee(cours), [nom]).get(nom)


def version_d_origine(cours: Path, revision: str, nom: str, notebook: bytes) -> bytes | None:
    """Dans l'histoire de ce fichier, la version dont ce notebook est parti."""
    if not (cherchee := empreinte_notee(notebook)):
        return None
    commits = mot(cours, "rev-list", revision, "--", nom).split()
    versions = _objets(cours, [f"{commit}:{nom}" for commit in commits])
    return next((v for v in versions if v and empreinte_notee(v) == cherchee), None)


def arbre(cours: Path, revision: str) -> Arbre:
    sortie = lancer(cours, "ls-tree", "-r", "-z", revision).decode(errors="surrogateescape")
    lignes = (ligne.split("\t", 1) for ligne in sortie.split("\0") if ligne)
    return {nom: Entree(tete.split()[0], tete.split()[2]) for tete, nom in lignes}


def ecarts(avant: Arbre, apres: Arbre) -> set[str]:
    return {nom for nom, _ in avant.items() ^ apres.items()}


def fichiers(cours: Path, revision: str, noms: Iterable[str]) -> dict[str, bytes]:
    entrees = arbre(cours, revision)
    presents = sorted(entrees.keys() & set(noms))
    contenus = _objets(cours, [entrees[nom].objet for nom in presents])
    return {nom: c for nom, c in zip(presents, contenus, strict=True) if c is not None}


def historique(cours: Path) -> Iterator[tuple[str, bytes]]:
    """Chaque version de chaque fichier, une seule fois."""
    commits = mot(cours, "rev-list", "--all").split()
    noms = {e.objet: nom for commit in commits for nom, e in arbre(cours, commit).items()}
    for nom, contenu in zip(noms.values(), _objets(cours, list(noms)), strict=True):
        yield nom, contenu or b""


def _objets(cours: Path, noms: list[str]) -> Iterator[bytes | None]:
    demande = "".join(f"{nom}\n" for nom in noms).encode(errors="surrogateescape")
    sortie = io.BytesIO(lancer(cours, "cat-file", "--batch", entree=demande) if noms else b"")
    for _ in noms:
        taille = sortie.readline().split()[-1]
        yield sortie.read(int(taille) + 1)[:-1] if taille.isdigit() else None


def mot(cours: Path, *arguments: str, **options: Any) -> str:
    return os.fsdecode(lancer(cours, *arguments, **options)).strip()


def lancer(
    cours: Path,
    *arguments: str,
    remede: str = "voyez « git status »",
    entree: bytes | None = None,
    env: Mapping[str, str] | None = None,
) -> bytes:
    try:
        fin = subprocess.run(
            ["git", *arguments],
            cwd=cours,
            capture_output=True,
            input=entree,
            env={**os.environ, **(env or {})},
        )
    except FileNotFoundError:
        raise ErreurAtelier(
            "Ce cours est un clone, et git est introuvable : installez-le."
        ) from None
    if fin.returncode < 0:
        raise GitTue("git a été interrompu : relancez la commande. Rien n'est perdu.")
    if fin.returncode:
        detail = (fin.stderr + fin.stdout).decode(errors="replace").strip()
        raise ErreurAtelier(f"git a échoué : {remede}.\n{detail}")
    return fin.stdout
