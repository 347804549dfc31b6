"""Les réglages (environnement, puis `.env`) et l'emplacement des fichiers."""

import codecs
import io
import os
from pathlib import Path

from dotenv import dotenv_values


class ErreurAtelier(Exception):
    """Une erreur dont le message nomme la cause et le remède : une pile n'y ajouterait rien."""

    def _render_traceback_(self) -> list[str]:
        # IPython affiche ces lignes à la place de la pile d'appels.
        return [str(self)]


def racine() -> Path:
    """Le dossier du cours : celui qui contient `lecons/` et `donnees/`."""
    return Path(__file__).resolve().parents[2]


def donnees(*chemin: str) -> Path:
    """Un fichier ou un dossier de `donnees/`."""
    return racine().joinpath("donnees", *chemin)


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


def decoder(octets: bytes) -> str:
    """Le texte d'un fichier en UTF-8 (avec ou sans BOM), en UTF-16 ou en Windows-1252."""
    if octets.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return octets.decode("utf-16", errors="replace")
    try:
        return octets.decode("utf-8-sig")
    except UnicodeDecodeError:
        return octets.decode("cp1252", errors="replace")


def lire_env() -> dict[str, str]:
    """Le contenu du `.env` du cours ; vide s'il n'y en a pas, ou si `ATELIER_SANS_ENV` est mis."""
    fichier = racine() / ".env"
    if os.environ.get("ATELIER_SANS_ENV") or not fichier.is_file():
        return {}
    flux = io.StringIO(decoder(fichier.read_bytes()), newline=None)
    valeurs = dotenv_values(stream=flux, interpolate=False)
    return {nom: valeur for nom, valeur in valeurs.items() if valeur is not None}


def reglage(nom: str, defaut: str = "") -> str:
    """La valeur d'un réglage. L'environnement l'emporte sur `.env`, relu à chaque appel."""
    return os.environ.get(nom, "").strip() or lire_env().get(nom, "").strip() or defaut


def ecrire_sans_risque(fichier: Path, contenu: bytes) -> None:
    """Écrit à côté, puis renomme : une interruption ne laisse jamais un fichier à moitié écrit."""
    fichier.parent.mkdir(parents=True, exist_ok=True)
    provisoire = fichier.with_name(f".{fichier.name}.{os.getpid()}.tmp")
    try:
        provisoire.write_bytes(contenu)
        provisoire.replace(fichier)
    finally:
        provisoire.unlink(missing_ok=True)
