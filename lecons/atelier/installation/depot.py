"""Après `git clone` : recevoir les nouveautés, là où `git pull` bute sur les leçons travaillées."""

import shlex
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

from atelier.installation.report import reporter
from atelier.installation.sauvegarde import Sauvegarde
from atelier.originaux import git
from atelier.originaux.git import est_un_clone as est_un_clone
from atelier.originaux.git import original as original
from atelier.socle.erreurs import ErreurAtelier
from atelier.socle.fichiers import ecrire_sans_risque


def actualiser(cours: Path) -> Iterator[str]:
    """Fusionne la branche suivie. En cas d'échec, les fichiers restent comme ils étaient."""
    git.lancer(
        cours, "rev-parse", "@{u}", remede="placez-vous sur la branche du cours (git switch main)"
    )
    if git.lancer(cours, "ls-files", "--unmerged"):
        raise ErreurAtelier(
            "Une fusion git est restée en conflit : terminez-la, ou annulez-la avec "
            "« git merge --abort », puis recommencez."
        )
    git.lancer(cours, "fetch", remede="vérifiez votre connexion, puis recommencez")
    recus = git.differences(cours, "HEAD...@{u}")
    if not recus:
        return
    ancienne = git.fichiers(cours, "HEAD", recus)
    modifies = git.differences(cours, "HEAD") | (recus - ancienne.keys())
    miens = {n: (cours / n).read_bytes() for n in recus & modifies if (cours / n).is_file()}
    abri = Sauvegarde()
    for nom, contenu in miens.items():
        abri.garder(nom, contenu)
    try:
        for nom in miens:
            (cours / nom).unlink()
        if suivis := sorted(recus & modifies & ancienne.keys()):
            git.lancer(cours, "checkout", "HEAD", "--", *suivis)
        _fusionner(cours)
    finally:
        for nom, contenu in miens.items():
            ecrire_sans_risque(cours / nom, contenu)
    nouvelle = git.fichiers(cours, "HEAD", recus)
    # Git a mis à jour ce à quoi l'apprenant n'a pas touché ; il reste ses fichiers.
    a_reporter = {nom for nom in recus if nom in miens or nom.endswith(".ipynb")}
    ancienne, nouvelle = (
        {n: e[n] for n in sorted(a_reporter & e.keys())} for e in (ancienne, nouvelle)
    )
    yield from list(reporter(cours, ancienne, nouvelle, abri))
    if recus & {"requirements.txt", "pyproject.toml"}:
        yield "Les dépendances ont changé : relancez l'installation (« make installer »)."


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
            git.lancer(cours, *options, "merge", "--ff", "--no-edit", "@{u}", remede=remede)
        except ErreurAtelier:
            if git.lancer(cours, "ls-files", "--unmerged"):
                git.lancer(cours, "merge", "--abort")
            raise
