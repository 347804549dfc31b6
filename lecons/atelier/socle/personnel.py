"""Le dossier où l'apprenant garde ses fichiers."""

from pathlib import Path

from atelier.socle.emplacements import racine
from atelier.socle.erreurs import ErreurAtelier
from atelier.socle.reglages import reglage


def dossier_personnel(*chemin: str) -> Path:
    """Un dossier de l'apprenant, créé au besoin, sous `ATELIER_DOSSIER` ou `mon_travail/`."""
    # Un chemin relatif part du cours, pour que notebooks et terminal désignent le même dossier.
    base = racine() / Path(reglage("ATELIER_DOSSIER") or "mon_travail").expanduser()
    dossier = base.joinpath(*chemin)
    try:
        dossier.mkdir(parents=True, exist_ok=True)
    except OSError as erreur:
        raise ErreurAtelier(
            f"Impossible de créer le dossier {dossier} ({erreur.strerror}) : "
            "donnez à ATELIER_DOSSIER un dossier où vous pouvez écrire."
        ) from erreur
    return dossier
