"""Noter une opération en entier avant de la commencer, pour qu'une autre commande puisse la finir."""

import io
import json
import sys
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass, field
from pathlib import Path

from atelier.socle.emplacements import PAQUET
from atelier.socle.erreurs import ErreurAtelier
from atelier.socle.fichiers import balayer, ecrire_sans_risque, lire_le_dossier

DOSSIER = Path(".reprise")
JOURNAL = DOSSIER / "operation.zip"  # `atelier.cli` connaît ce chemin, sans rien importer
_PROGRAMME = "from atelier.installation.operation import main\n\nmain()\n"

Fichiers = dict[str, bytes]
"""Le contenu de chaque fichier, d'après son chemin dans le cours."""


@dataclass
class Operation:
    """Faire passer des fichiers d'une version à une autre."""

    ancienne: Fichiers
    nouvelle: Fichiers
    sauvegarde: str
    """Le nom de son dossier de sauvegardes, depuis le cours."""
    remplacer: bool = False
    """`ancienne` est alors le travail de l'apprenant, à sauvegarder et non à reporter."""
    commits: list[str] = field(default_factory=list)
    """Dans un clone : celui de départ, celui du cours, et celui qui les réunit."""
    executables: list[str] = field(default_factory=list)
    marque: str = ""
    """Dans un cours déposé par pip, la version d'arrivée."""
    conclusion: list[str] = field(default_factory=list)


@contextmanager
def verrou(cours: Path) -> Iterator[None]:
    """Une seule commande à la fois réécrit un cours. Le système le rend à la mort de celle-ci."""
    from filelock import FileLock, Timeout

    if not (cours / DOSSIER / ".gitignore").exists():
        ecrire_sans_risque(cours / DOSSIER / ".gitignore", b"*\n")
    fichier = FileLock(cours / DOSSIER / "verrou")
    try:
        fichier.acquire(timeout=1)
    except Timeout:
        print(
            "Une autre commande modifie le cours : celle-ci attend qu'elle ait fini.",
            file=sys.stderr,
        )
        fichier.acquire()
    try:
        balayer(cours / JOURNAL)
        yield
    finally:
        fichier.release()


def ecrire(cours: Path, operation: Operation) -> None:
    octets, champs = io.BytesIO(), asdict(operation)
    with zipfile.ZipFile(octets, "w") as archive:
        for version in ("ancienne", "nouvelle"):
            for nom, contenu in champs.pop(version).items():
                archive.writestr(f"{version}/{nom}", contenu)
        archive.writestr("operation.json", json.dumps(champs))
        noms = [*operation.ancienne, *operation.nouvelle]
        if operation.commits and any(nom.startswith("lecons/atelier/") for nom in noms):
            # Un moteur à moitié mis à jour peut ne plus s'importer : le journal emporte celui-ci.
            archive.writestr("__main__.py", _PROGRAMME)
            for nom, contenu in lire_le_dossier(PAQUET):
                if nom.endswith(".py"):
                    archive.writestr(f"atelier/{nom}", contenu)
    ecrire_sans_risque(cours / JOURNAL, octets.getvalue(), durable=True)


def lire(cours: Path) -> Operation | None:
    """L'opération qu'une commande a laissée inachevée."""
    try:
        with zipfile.ZipFile(cours / JOURNAL) as archive:
            ancienne, nouvelle = (
                {n.removeprefix(v): archive.read(n) for n in archive.namelist() if n.startswith(v)}
                for v in ("ancienne/", "nouvelle/")
            )
            return Operation(ancienne, nouvelle, **json.loads(archive.read("operation.json")))
    except FileNotFoundError:
        return None
    except (zipfile.BadZipFile, zlib.error, KeyError, TypeError, ValueError) as erreur:
        raise ErreurAtelier(
            f"Une commande a été interrompue, et son journal est illisible ({erreur}) : supprimez "
            f"{cours / JOURNAL}, puis relancez-la. Un notebook n'est jamais réécrit sans être "
            "d'abord copié dans mon_travail/sauvegardes."
        ) from erreur


def clore(cours: Path) -> None:
    (cours / JOURNAL).unlink()
