"""Après `git clone` : recevoir les nouveautés, là où `git pull` bute sur les leçons travaillées."""

import shlex
import subprocess
import sys
import tempfile
from collections.abc import Iterable, Iterator
from pathlib import Path

from atelier.installation.report import Edition, reporter
from atelier.installation.sauvegarde import Sauvegarde
from atelier.reglages import ErreurAtelier, ecrire_sans_risque


def est_un_clone(cours: Path) -> bool:
    return (cours / ".git").exists()


def actualiser(cours: Path) -> Iterator[str]:
    """Fusionne la branche suivie. En cas d'échec, les fichiers restent comme ils étaient."""
    _git(cours, "rev-parse", "@{u}", remede="placez-vous sur la branche du cours (git switch main)")
    if _git(cours, "ls-files", "--unmerged"):
        raise ErreurAtelier(
            "Une fusion git est restée en conflit : terminez-la, ou annulez-la avec "
            "« git merge --abort », puis recommencez."
        )
    _git(cours, "fetch", remede="vérifiez votre connexion, puis recommencez")
    recus = _differences(cours, "HEAD...@{u}")
    if not recus:
        return
    ancienne = _fichiers(cours, "HEAD", recus)
    modifies = _differences(cours, "HEAD") | (recus - ancienne.keys())
    miens = {n: (cours / n).read_bytes() for n in recus & modifies if (cours / n).is_file()}
    abri = Sauvegarde()
    for nom, contenu in miens.items():
        abri.garder(nom, contenu)
    try:
        for nom in miens:
            (cours / nom).unlink()
        if suivis := sorted(recus & modifies & ancienne.keys()):
            _git(cours, "checkout", "HEAD", "--", *suivis)
        _fusionner(cours)
    finally:
        for nom, contenu in miens.items():
            ecrire_sans_risque(cours / nom, contenu)
    nouvelle = _fichiers(cours, "HEAD", recus)
    # Git a mis à jour ce à quoi l'apprenant n'a pas touché ; il reste ses fichiers.
    a_reporter = {nom for nom in recus if nom in miens or nom.endswith(".ipynb")}
    ancienne, nouvelle = (
        {n: e[n] for n in sorted(a_reporter & e.keys())} for e in (ancienne, nouvelle)
    )
    yield from list(reporter(cours, ancienne, nouvelle, abri))
    if recus & {"requirements.txt", "pyproject.toml"}:
        yield "Les dépendances ont changé : relancez l'installation (« make installer »)."


def original(cours: Path, nom: str) -> bytes | None:
    """Le fichier tel que le dépôt d'origine l'a livré, sans les commits de l'apprenant."""
    try:
        revision = _git(cours, "merge-base", "HEAD", "@{u}").decode().strip()
    except ErreurAtelier:
        revision = "HEAD"
    return _fichiers(cours, revision, [nom]).get(nom)


def _fusionner(cours: Path) -> None:
    """Si l'apprenant (ou nbgitpuller) a commité ses notebooks, git les confie à notre pilote."""
    pilote = f"{shlex.quote(Path(sys.executable).as_posix())} -m atelier.installation.fusion"
    with tempfile.TemporaryDirectory() as tmp:
        attributs = Path(tmp, "attributs")
        attributs.write_bytes(b"*.ipynb merge=atelier\n")
        reglages = {
            "core.attributesFile": attributs.as_posix(),
            "merge.atelier.driver": f"{pilote} %O %A %B",
            "user.name": "atelier actualiser",
            "user.email": "atelier@localhost",
        }
        options = [mot for cle, valeur in reglages.items() for mot in ("-c", f"{cle}={valeur}")]
        try:
            remede = "vos fichiers sont restés tels quels ; voyez « git status » et « git pull »"
            _git(cours, *options, "merge", "--ff", "--no-edit", "@{u}", remede=remede)
        except ErreurAtelier:
            if _git(cours, "ls-files", "--unmerged"):
                _git(cours, "merge", "--abort")
            raise


def _differences(cours: Path, revisions: str) -> set[str]:
    return _noms(_git(cours, "diff", "--name-only", "--no-renames", "-z", revisions, "--"))


def _fichiers(cours: Path, revision: str, noms: Iterable[str]) -> Edition:
    presents = _noms(_git(cours, "ls-tree", "-r", "--name-only", "-z", revision)) & set(noms)
    return {nom: _git(cours, "cat-file", "blob", f"{revision}:{nom}") for nom in presents}


def _noms(sortie: bytes) -> set[str]:
    return set(sortie.decode(errors="surrogateescape").split("\0")) - {""}


def _git(cours: Path, *arguments: str, remede: str = "voyez « git status »") -> bytes:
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
