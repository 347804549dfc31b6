"""Joindre le serveur d'un modèle, et le lancer s'il le faut : un seul pour tous les notebooks."""

import json
import os
import platform
import subprocess
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path

import psutil
from filelock import FileLock, Timeout
from platformdirs import user_state_path

from atelier.modeles.local import inventaire, programmes
from atelier.modeles.local.inventaire import Installe
from atelier.modeles.local.offre import OFFRES, Offre, en_clair
from atelier.modeles.plafond import lire_limite
from atelier.modeles.recommandation import PANNEAU
from atelier.socle.cles import proteger
from atelier.socle.erreurs import ErreurAtelier
from atelier.socle.fichiers import somme_de_controle

CONTEXTE = "ATELIER_CONTEXTE"
DELAI = 300  # secondes, pour charger un modèle
_SANS_CONSOLE = getattr(subprocess, "CREATE_NO_WINDOW", 0)  # Windows


@dataclass(frozen=True)
class Annonce:
    """Ce que publie un serveur prêt à répondre."""

    url: str
    cle: str = field(repr=False)
    pid: int


def contexte() -> int:
    """En jetons."""
    return lire_limite(CONTEXTE, 16_384)


def inactivite() -> int:
    """En secondes."""
    return lire_limite("ATELIER_INACTIVITE", 600)


def verifier_les_prealables(modele: Installe) -> None:
    """Ce qui se sait sans relire le modèle."""
    contexte()
    inactivite()
    if not programmes.presents():
        raise ErreurAtelier(
            f"llama.cpp manque, ou le cours en demande une autre version : choisissez de nouveau ce "
            f"modèle {PANNEAU}, ou lancez « {modele.commande} »."
        )


def verifier_la_memoire(modele: Installe) -> None:
    if (libre := psutil.virtual_memory().available) < modele.memoire:
        raise ErreurAtelier(
            f"Le modèle local « {modele.nom} » demande {en_clair(modele.memoire)} de mémoire, et il "
            f"n'en reste que {en_clair(libre)} : fermez des notebooks ou d'autres programmes, ou "
            f"prenez un autre modèle {PANNEAU}."
        )


def joindre(modele: Installe) -> Annonce:
    """Le serveur, prêt à répondre. Son délai d'inactivité repart de zéro."""
    with _seul_client(modele.nom) as etat:
        return _annonce(etat, toucher=True) or _lancer(modele, etat)


def en_marche(nom: str, retenir: bool = False) -> Annonce | None:
    """Ne lance rien. Avec `retenir`, son délai d'inactivité repart de zéro."""
    with _seul_client(nom) as etat:
        return _annonce(etat, toucher=retenir)


def arreter(nom: str) -> bool:
    """Vrai s'il était en marche."""
    with _seul_client(nom) as etat:
        vivant = _vivant(etat)
        _arreter(etat)
        return vivant


@contextmanager
def _seul_client(nom: str) -> Iterator[Path]:
    """Le dossier d'état de ce serveur, qu'aucun autre client ne lit ni ne change dans ce bloc."""
    # Chez l'utilisateur, car les modèles peuvent être communs ; par machine, car son dossier aussi.
    lieu = somme_de_controle(os.fsencode(f"{platform.node()} {inventaire.dossier()}"))
    etat = user_state_path("atelier-adk", appauthor=False) / "serveurs" / f"{nom}-{lieu[:12]}"
    try:
        etat.mkdir(mode=0o700, parents=True, exist_ok=True)
        with FileLock(etat / "clients", timeout=2 * DELAI):
            yield etat
    except Timeout:
        raise ErreurAtelier(
            "Le serveur du modèle local est bloqué : fermez les autres notebooks, arrêtez le "
            "programme « processus.py » s'il tourne encore, puis recommencez."
        ) from None
    except OSError as erreur:
        raise ErreurAtelier(
            f"Le serveur du modèle local ne peut pas écrire dans {etat} ({erreur.strerror}) : "
            "vérifiez vos droits sur ce dossier et la place sur le disque."
        ) from None


def _vivant(etat: Path) -> bool:
    # Un numéro de processus ou de port se réattribue ; un verrou disparaît avec son processus.
    try:
        with FileLock(etat / "vie", timeout=0):
            return False
    except Timeout:
        return True


def _annonce(etat: Path, toucher: bool) -> Annonce | None:
    if not _vivant(etat):
        return None
    try:
        serveur = Annonce(**json.loads((etat / "annonce").read_bytes()))
    except (FileNotFoundError, ValueError, TypeError):
        return None
    if toucher:
        os.utime(etat / "annonce")
    proteger(serveur.cle)
    return serveur


def _arreter(etat: Path) -> None:
    limite = time.monotonic() + DELAI
    # À chaque tour : un serveur dont le client a été tué peut s'annoncer entre-temps.
    while (etat / "annonce").exists() or _vivant(etat):
        (etat / "annonce").unlink(missing_ok=True)
        if time.monotonic() > limite:
            raise Timeout(str(etat / "vie"))
        time.sleep(0.05)


def _lancer(modele: Installe, etat: Path) -> Annonce:
    _arreter(etat)
    verifier_les_prealables(modele)
    verifier_la_memoire(modele)
    inventaire.verifier(modele)
    ordre = {
        **{nom: str(etat / nom) for nom in ("annonce", "clients", "vie")},
        "programmes": str(programmes.dossier()),
        "fichier": str(modele.chemin),
        "contexte": contexte(),
        "inactivite": inactivite(),
        "coeurs": _coeurs(),
        "cache": modele.offre.cache if modele.offre else Offre.cache,
        "du_cours": modele.nom in OFFRES,
    }
    with (etat / "journal").open("wb") as journal:
        processus = subprocess.Popen(
            [sys.executable, "-P", Path(__file__).with_name("processus.py"), json.dumps(ordre)],
            stdin=subprocess.DEVNULL,
            stdout=journal,
            stderr=journal,
            cwd=etat,
            # Par défaut, un fil d'OpenMP attend son voisin sans lâcher son cœur : dès qu'un autre
            # programme travaille, le modèle devient plusieurs fois plus lent.
            env={"GOMP_SPINCOUNT": "3000", **os.environ},
            # Il survit au notebook qui l'a lancé, et à son bouton d'interruption.
            start_new_session=True,
            creationflags=_SANS_CONSOLE,
        )
    threading.Thread(target=processus.wait, daemon=True).start()  # pour ne pas laisser de zombie
    limite = time.monotonic() + DELAI
    try:
        while not (etat / "annonce").exists():
            if processus.returncode is not None or time.monotonic() > limite:
                break
            time.sleep(0.02)
    finally:
        if not (serveur := _annonce(etat, toucher=True)):
            processus.kill()
    if not serveur:
        raise ErreurAtelier(
            f"llama.cpp n'a pas pu charger {modele.chemin}. Soit la mémoire manque : fermez des "
            f"programmes, ou réduisez {CONTEXTE}. Soit ce fichier est incomplet, ou d'un modèle qu'il "
            f"ne connaît pas : prenez-en un autre. Son journal est dans {etat / 'journal'}."
        )
    return serveur


def _coeurs() -> int:
    """Plus de fils que de cœurs physiques ralentit llama.cpp."""
    coeurs = psutil.cpu_count(logical=False) or 1
    with suppress(AttributeError):  # macOS n'a pas d'affinité
        coeurs = min(coeurs, len(psutil.Process().cpu_affinity()))
    return coeurs
