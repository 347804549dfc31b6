"""Télécharger un fichier de Hugging Face, en reprenant là où un essai s'est arrêté."""

import os
import time
from collections.abc import Callable
from pathlib import Path

import httpx

from atelier.modeles.local.inventaire import empreinte
from atelier.modeles.local.offre import Fichier, Offre
from atelier.socle.erreurs import ErreurAtelier
from atelier.socle.reglages import reglage

ESSAIS = 3  # de suite, sans un octet de plus
PAUSE = 2  # secondes
# ImportError : un proxy SOCKS, que httpx ne suit pas sans un paquet de plus.
_MAUVAIS_REGLAGE = (
    httpx.InvalidURL,
    httpx.UnsupportedProtocol,
    httpx.LocalProtocolError,
    ValueError,
    ImportError,
)
_REPRENDRE = "puis relancez la commande : elle reprendra où elle s'est arrêtée."


def telecharger(
    offre: Offre, fichier: Fichier, dossier: Path, avancer: Callable[[int], None]
) -> None:
    """Au retour, `dossier` contient ce fichier, entier et vérifié. `avancer` reçoit sa taille."""
    cible = dossier / fichier.nom
    cible.touch()
    echecs = 0
    while (avant := cible.stat().st_size) < fichier.octets:
        cause = "le transfert s'arrête avant la fin"
        try:
            _completer(offre, fichier, cible, avancer)
        except _MAUVAIS_REGLAGE as erreur:
            raise ErreurAtelier(
                f"Un réglage du réseau est inutilisable ({type(erreur).__name__}) : corrigez "
                "HF_ENDPOINT, HF_TOKEN ou l'adresse du proxy."
            ) from None
        except httpx.RequestError as erreur:
            cause = str(erreur) or type(erreur).__name__
        echecs = 0 if cible.stat().st_size > avant else echecs + 1
        if echecs == ESSAIS:
            raise ErreurAtelier(
                f"Impossible de télécharger {offre.depot} ({cause}) : vérifiez le réseau, le proxy "
                f"et HF_ENDPOINT, {_REPRENDRE}"
            )
        time.sleep(PAUSE * echecs)
    avancer(fichier.octets)
    if empreinte(cible) != fichier.sha256:
        cible.unlink()
        raise ErreurAtelier(
            f"{fichier.nom} est arrivé abîmé, et a été supprimé : relancez la commande. Si cela "
            "se répète, un portail ou un proxy répond à la place du site, ou l'éditeur a changé "
            "ce fichier."
        )


def _completer(offre: Offre, fichier: Fichier, cible: Path, avancer: Callable[[int], None]) -> None:
    if reglage("HF_HUB_OFFLINE").lower() in ("1", "true", "yes", "on"):
        raise ErreurAtelier("HF_HUB_OFFLINE interdit tout téléchargement : retirez ce réglage.")
    site = reglage("HF_ENDPOINT", "https://huggingface.co").rstrip("/")
    delai = reglage("HF_HUB_DOWNLOAD_TIMEOUT")
    debut = cible.stat().st_size
    en_tetes = {"Accept-Encoding": "identity"}
    if debut:
        en_tetes["Range"] = f"bytes={debut}-"
    if jeton := reglage("HF_TOKEN"):
        en_tetes["Authorization"] = f"Bearer {jeton}"  # httpx l'ôte s'il est renvoyé ailleurs
    with httpx.stream(
        "GET",
        f"{site}/{offre.depot}/resolve/{offre.revision}/{fichier.nom}",
        headers=en_tetes,
        follow_redirects=True,
        timeout=int(delai) if delai.isdecimal() else 30,
    ) as reponse:
        if reponse.status_code not in (200, 206):
            raise ErreurAtelier(_expliquer(offre, reponse.status_code))
        if reponse.headers.get("Content-Type", "").startswith("text/html"):
            raise ErreurAtelier(
                "Une page web arrive à la place du modèle : identifiez-vous sur le portail de "
                f"votre réseau ou changez de réseau, {_REPRENDRE}"
            )
        # Un serveur qui ne sait pas reprendre renvoie tout : le début, déjà là, est sauté.
        a_sauter = debut if reponse.status_code == 200 else 0
        with cible.open("ab") as sortie:
            for morceau in reponse.iter_bytes():
                sortie.write(morceau[a_sauter:])
                a_sauter = max(0, a_sauter - len(morceau))
                avancer(sortie.tell())
                if sortie.tell() > fichier.octets:
                    break
            sortie.flush()
            os.fsync(sortie.fileno())


def _expliquer(offre: Offre, statut: int) -> str:
    if statut == 429 or statut >= 500:
        return f"Le site est surchargé ou en panne (erreur {statut}) : attendez, {_REPRENDRE}"
    return (
        f"Le site refuse {offre.depot} (erreur {statut}) : vérifiez que votre réseau y donne "
        "accès, ainsi que HF_ENDPOINT et HF_TOKEN si vous les avez réglés. Un fichier GGUF obtenu "
        "autrement s'installe par « atelier modele installer FICHIER.gguf »."
    )
