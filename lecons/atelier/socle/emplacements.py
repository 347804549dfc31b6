"""Où sont le moteur et le dossier du cours : voir docs/installer.md."""

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from atelier.socle.fichiers import decoder

PAQUET = Path(__file__).resolve().parents[1]
MANIFESTE = Path("lecons", "cours", "cours.toml")
INVENTAIRE = ".edition.json"  # dans une édition, la somme de chaque fichier remis
GITIGNORE = b".env\n.env.txt\n.venv/\n.adk/\nmon_travail/\n__pycache__/\n.ipynb_checkpoints/\n"

_designe: Path | None = None


def installe_par_pip() -> bool:
    """Vrai si ce paquet vit dans un environnement Python, et non dans le `lecons/` d'un cours."""
    return PAQUET.parent.name != "lecons"


def contient_le_moteur(dossier: Path) -> bool:
    """Vrai pour un clone, une édition ou un cours déposé ; faux pour celui d'« atelier creer »."""
    return os.path.isfile(dossier / "lecons" / "atelier" / "__init__.py")


def est_un_cours(dossier: Path) -> bool:
    return os.path.isfile(dossier / MANIFESTE) or contient_le_moteur(dossier)


def memo_du_dossier() -> Path:
    """Le fichier qui retient le dernier `atelier --dossier`."""
    return Path.home() / ".atelier-adk"


def racine() -> Path:
    """Le dossier du cours : celui qui contient `lecons/` et `donnees/`."""
    if _designe:
        return _designe
    ici = _cours_du_dossier_courant()
    if ici and (ici == PAQUET.parents[1] or not contient_le_moteur(ici)):
        return ici
    if ici and installe_par_pip() and not os.environ.get("ATELIER_COURS"):
        return ici
    return racine_par_defaut()


def racine_par_defaut() -> Path:
    """Le dossier du cours, sans tenir compte du dossier courant."""
    if choisi := os.environ.get("ATELIER_COURS"):
        return Path(choisi).expanduser().resolve()
    if not installe_par_pip():
        return PAQUET.parents[1]
    with suppress(OSError):
        retenu = Path(decoder(memo_du_dossier().read_bytes()).strip().strip('"'))
        if retenu.is_absolute() and est_un_cours(retenu):
            return retenu
    personnel = Path(os.environ.get("ATELIER_DOSSIER", "")).expanduser()
    return personnel / "cours" if personnel.is_absolute() else Path.home() / "atelier-adk"


@contextmanager
def designer(dossier: Path) -> Iterator[None]:
    """Dans ce bloc, ce dossier est le cours, pour ce processus et pour ceux qu'il lance."""
    global _designe
    avant, variable = _designe, os.environ.get("ATELIER_COURS")
    _designe, os.environ["ATELIER_COURS"] = dossier, str(dossier)
    try:
        yield
    finally:
        _designe = avant
        if variable is None:
            os.environ.pop("ATELIER_COURS", None)
        else:
            os.environ["ATELIER_COURS"] = variable


def _cours_du_dossier_courant() -> Path | None:
    with suppress(OSError):
        for dossier in (Path.cwd(), *Path.cwd().parents):
            # Un formateur de passage dans le dossier d'un étudiant garde son propre cours.
            if est_un_cours(dossier) and (os.name == "nt" or dossier.stat().st_uid == os.getuid()):
                return dossier
    return None
