"""Les réglages (environnement, puis `.env`) et l'emplacement des fichiers."""

import codecs
import os
import re
from contextlib import suppress
from pathlib import Path

from atelier import fichier_env

_FORME_D_UNE_CLE = re.compile(r"AIza[\w-]{20,}|\bsk-[\w-]{20,}|\bya29\.[\w.-]{20,}")
_cles_en_service: set[str] = set()

PAQUET = Path(__file__).resolve().parent


class ErreurAtelier(Exception):
    """Une erreur dont le message nomme la cause et le remède : une pile n'y ajouterait rien."""

    def _render_traceback_(self) -> list[str]:
        # IPython affiche ces lignes à la place de la pile d'appels.
        return [str(self)]


def racine() -> Path:
    """Le dossier du cours : celui qui contient `lecons/` et `donnees/`."""
    return _dossier_de_l_apprenant() if installe_par_pip() else PAQUET.parents[1]


def installe_par_pip() -> bool:
    """Vrai si ce paquet vit dans un environnement Python, et non dans le `lecons/` d'un cours."""
    return PAQUET.parent.name != "lecons"


def est_un_cours(dossier: Path) -> bool:
    return os.path.isfile(dossier / "lecons" / "atelier" / "reglages.py")


def memo_du_dossier() -> Path:
    """Le fichier qui retient le dernier `atelier --dossier`."""
    return Path.home() / ".atelier-adk"


def _dossier_de_l_apprenant() -> Path:
    if choisi := os.environ.get("ATELIER_COURS"):
        return Path(choisi).expanduser().resolve()
    with suppress(OSError):
        for dossier in (Path.cwd(), *Path.cwd().parents):
            # Un formateur de passage dans le dossier d'un étudiant garde son propre cours.
            if est_un_cours(dossier) and (os.name == "nt" or dossier.stat().st_uid == os.getuid()):
                return dossier
    with suppress(OSError):
        retenu = Path(decoder(memo_du_dossier().read_bytes()).strip().strip('"'))
        if retenu.is_absolute() and est_un_cours(retenu):
            return retenu
    personnel = Path(os.environ.get("ATELIER_DOSSIER", "")).expanduser()
    return personnel / "cours" if personnel.is_absolute() else Path.home() / "atelier-adk"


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
    if b"\0" in octets[:2]:  # de l'UTF-16 sans BOM
        return octets.decode("utf-16-le" if octets[0] else "utf-16-be", errors="replace")
    try:
        return octets.decode("utf-8-sig")
    except UnicodeDecodeError:
        return octets.decode("cp1252", errors="replace")


def lire_env() -> dict[str, str]:
    """Le contenu du `.env` du cours ; vide s'il n'y en a pas, ou si `ATELIER_SANS_ENV` est mis."""
    return fichier_env.analyser(texte_env())[0]


def texte_env() -> str:
    fichier = racine() / ".env"
    if os.environ.get("ATELIER_SANS_ENV") or not fichier.is_file():
        return ""
    try:
        octets = fichier.read_bytes()
    except OSError as erreur:
        raise ErreurAtelier(
            f"Impossible de lire {fichier} ({erreur.strerror}) : donnez-vous le droit de le lire."
        ) from erreur
    # Sous PowerShell, « echo MODEL=… >> .env » ajoute de l'UTF-16 à un fichier en UTF-8.
    return decoder(octets).replace("\0", "")


def env_mal_nomme() -> str:
    """Une phrase si le `.env` semble enregistré sous un autre nom ; sinon, rien."""
    return "" if os.environ.get("ATELIER_SANS_ENV") else fichier_env.mal_nomme(racine())


def reglage(nom: str, defaut: str = "") -> str:
    """La valeur d'un réglage. L'environnement l'emporte sur `.env`, relu à chaque appel."""
    valeur = os.environ.get(nom, "").strip()
    if valeur.startswith(
        tuple("\"'«“‘")
    ):  # `adk web` et Docker y recopient `.env`, guillemets compris
        valeur = fichier_env.lire_valeur(valeur) or ""
    return valeur or lire_env().get(nom, "").strip() or defaut


def proteger(cle: str) -> str:
    """Renvoie la clé, que `masquer` reconnaîtra désormais."""
    if len(cle) >= 8:  # plus courte, c'est un mot de complaisance, comme « ollama »
        _cles_en_service.add(cle)
    return cle


def masquer(texte: str) -> str:
    """Le texte, sans les clés que le cours a données à un modèle."""
    for cle in tuple(_cles_en_service):
        texte = texte.replace(cle, "[clé masquée]")
    return texte


def masquer_toute_cle(texte: str) -> str:
    """Pour un message d'erreur : masque aussi ce qui a seulement la forme d'une clé."""
    return _FORME_D_UNE_CLE.sub("[clé masquée]", masquer(texte))


def contourner_le_proxy() -> None:
    """Un proxy d'entreprise ne saurait pas joindre un port de cette machine."""
    from urllib.request import getproxies_environment

    # Seul dans l'environnement, no_proxy ferait oublier à Python le proxy de Windows ou de macOS.
    proxys = getproxies_environment()
    exclus = [hote.strip() for hote in proxys.get("no", "").split(",") if hote.strip()]
    if proxys.keys() & {"http", "all"} and "*" not in exclus:
        os.environ["no_proxy"] = ",".join(dict.fromkeys([*exclus, "127.0.0.1", "localhost"]))


def ecrire_sans_risque(fichier: Path, contenu: bytes) -> None:
    """Écrit à côté, puis renomme : une interruption ne laisse jamais un fichier à moitié écrit."""
    fichier.parent.mkdir(parents=True, exist_ok=True)
    provisoire = fichier.with_name(f".{fichier.name}.{os.getpid()}.tmp")
    try:
        provisoire.write_bytes(contenu)
        provisoire.replace(fichier)
    finally:
        provisoire.unlink(missing_ok=True)
