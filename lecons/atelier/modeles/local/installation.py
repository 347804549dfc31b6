"""Installer un modèle de l'offre ou un fichier de l'utilisateur, et le retirer."""

import errno
import re
import shutil
import unicodedata
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from atelier.modeles.local import inventaire, programmes, serveur
from atelier.modeles.local.conversion import convertir
from atelier.modeles.local.inventaire import Installe
from atelier.modeles.local.offre import OFFRES, en_clair
from atelier.modeles.local.telechargement import telecharger
from atelier.socle.erreurs import ErreurAtelier

_AILLEURS = f"donnez à {inventaire.REGLAGE}, dans .env, un autre dossier"


def intact(nom: str) -> bool:
    """Vrai si le modèle proposé sous ce nom est installé, et en bon état."""
    try:
        modele = inventaire.trouver(nom)
        inventaire.verifier(modele)
    except ErreurAtelier:
        return False
    return modele.offre is not None


@contextmanager
def modifier_le_dossier() -> Iterator[None]:
    """Une seule installation à la fois, et une phrase pour chaque refus du disque."""
    dossier = inventaire.dossier()
    try:
        dossier.mkdir(parents=True, exist_ok=True)
        with FileLock(dossier / "installation.verrou", timeout=0):
            yield
    except Timeout:
        raise ErreurAtelier("Une autre installation est en cours : attendez sa fin.") from None
    except MemoryError:
        raise ErreurAtelier(
            "La mémoire manque pour convertir le modèle : fermez des programmes, puis "
            "recommencez. Le téléchargement est gardé."
        ) from None
    except OSError as erreur:
        # numpy signale un disque plein par une OSError sans numéro.
        if erreur.errno in (errno.ENOSPC, errno.EDQUOT, None):
            raise ErreurAtelier(
                f"Le disque de {dossier} est plein : libérez de la place et recommencez (ce qui est "
                f"téléchargé est gardé), ou {_AILLEURS}."
            ) from None
        raise ErreurAtelier(
            f"Impossible d'écrire dans {dossier} ({erreur.strerror}) : {_AILLEURS}."
        ) from None


def verifier_la_place(nom: str) -> None:
    offre = OFFRES[nom]
    deja = sum(fichier.stat().st_size for fichier in _en_cours(nom).glob("*"))
    besoin = offre.octets_au_plus - deja
    if not programmes.presents():
        besoin += programmes.OCTETS
    if (libre := shutil.disk_usage(inventaire.dossier()).free) < besoin:
        raise ErreurAtelier(
            f"Il faut {en_clair(besoin)} sur le disque de {inventaire.dossier()}, qui n'en a que "
            f"{en_clair(libre)} : libérez de la place, ou {_AILLEURS}."
        )


def rapatrier(nom: str, avancer: Callable[[int], None]) -> None:
    """Télécharge les fichiers de ce modèle ; `avancer` reçoit le total des octets présents."""
    offre, termines = OFFRES[nom], 0
    _en_cours(nom).mkdir(exist_ok=True)

    def cumuler(octets: int) -> None:
        avancer(termines + octets)

    for fichier in offre.fichiers:
        telecharger(offre, fichier, _en_cours(nom), cumuler)
        termines += fichier.octets


def assembler(nom: str, avancer: Callable[[float], None] = lambda part: None) -> Installe:
    """Des fichiers téléchargés au fichier GGUF, à sa place définitive."""
    offre, sources = OFFRES[nom], _en_cours(nom)
    pret = sources / offre.fichiers[0].nom
    if offre.octets_convertis:
        pret = sources / "converti.gguf"
        convertir(sources, pret, avancer)
    modele = Installe(nom, f"{nom}.gguf", pret.stat().st_size, inventaire.empreinte(pret))
    serveur.arreter(nom)
    pret.replace(modele.chemin)
    shutil.rmtree(sources)
    return modele


def decrire_le_fichier(fichier: Path) -> Installe:
    """Un fichier de l'utilisateur reste où il est, et donne son nom au modèle."""
    try:
        with fichier.open("rb") as flux:
            if flux.read(4) != b"GGUF":
                raise ErreurAtelier(
                    f"{fichier} n'est pas un fichier GGUF : téléchargez la version GGUF du modèle."
                )
        empreinte = inventaire.empreinte(fichier)
    except FileNotFoundError:
        raise ErreurAtelier(f"{fichier} n'existe pas : vérifiez son chemin.") from None
    except OSError as erreur:
        raise ErreurAtelier(f"Impossible de lire {fichier} ({erreur.strerror}).") from None
    sans_accents = unicodedata.normalize("NFKD", fichier.stem).encode("ascii", "ignore").decode()
    nom = re.sub(r"[^\w.]+", "-", sans_accents.lower()).strip("-.")[:80] or "modele"
    if nom in OFFRES:
        nom = f"mon-{nom}"
    return Installe(nom, str(fichier.absolute()), fichier.stat().st_size, empreinte)


def supprimer(nom: str) -> None:
    """Un fichier de l'utilisateur est seulement oublié."""
    if nom not in OFFRES or not _en_cours(nom).exists():
        nom = inventaire.trouver(nom).nom
    serveur.arreter(nom)
    inventaire.rayer(nom)
    if nom in OFFRES:
        (inventaire.dossier() / f"{nom}.gguf").unlink(missing_ok=True)
        shutil.rmtree(_en_cours(nom), ignore_errors=True)
    if not inventaire.installes():
        shutil.rmtree(programmes.dossier().parent, ignore_errors=True)


def _en_cours(nom: str) -> Path:
    return inventaire.dossier() / f"{nom}.en-cours"
