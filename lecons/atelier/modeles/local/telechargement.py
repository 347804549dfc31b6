"""Télécharger un fichier par `huggingface_hub`, le vérifier, et dire en français ce qui échoue."""

import os
from collections.abc import Callable
from pathlib import Path
from types import ModuleType
from typing import Any, BinaryIO

import httpx2

from atelier.modeles.local import programmes
from atelier.modeles.local.inventaire import empreinte
from atelier.modeles.local.offre import FichierPublie, Offre
from atelier.socle.erreurs import ErreurAtelier
from atelier.socle.reglages import reglage

# ImportError : un proxy SOCKS, que httpx ne suit pas sans un paquet de plus.
_MAUVAIS_REGLAGE = (
    httpx2.InvalidURL,
    httpx2.UnsupportedProtocol,
    httpx2.LocalProtocolError,
    ValueError,
    ImportError,
)
_REPRENDRE = "puis recommencez : le téléchargement reprendra où il s'est arrêté."


def telecharger(
    offre: Offre, fichier: FichierPublie, dossier: Path, avancer: Callable[[int], None]
) -> None:
    """Au retour, `dossier` contient ce fichier, entier et vérifié. `avancer` reçoit sa taille."""
    cible = dossier / fichier.nom
    with cible.open("ab") as sortie:
        if sortie.tell() < fichier.octets:
            _completer(offre, fichier, sortie, avancer)
    avancer(fichier.octets)
    if empreinte(cible) != fichier.sha256:
        cible.unlink()
        raise ErreurAtelier(
            f"{fichier.nom} est arrivé abîmé, et a été supprimé : recommencez. Si cela "
            "se répète, un portail ou un proxy répond à la place du site, ou l'éditeur a changé "
            "ce fichier."
        )


def _completer(
    offre: Offre, fichier: FichierPublie, sortie: BinaryIO, avancer: Callable[[int], None]
) -> None:
    if reglage("HF_HUB_OFFLINE").lower() in ("1", "true", "yes", "on"):
        raise ErreurAtelier("HF_HUB_OFFLINE interdit tout téléchargement : retirez ce réglage.")
    hub = _regler_le_client()
    site = reglage("HF_ENDPOINT", "https://huggingface.co").rstrip("/")
    url = hub.hf_hub_url(offre.depot, fichier.nom, revision=offre.revision, endpoint=site)
    en_tetes = {"Accept-Encoding": "identity"}
    if jeton := reglage("HF_TOKEN"):
        en_tetes["Authorization"] = f"Bearer {jeton}"  # httpx l'ôte s'il est renvoyé ailleurs

    class Progression(hub.utils.tqdm):  # type: ignore[name-defined]
        def __init__(self, **options: Any) -> None:
            super().__init__(disable=True)

        def update(self, octets: int) -> None:
            avancer(sortie.tell() + octets)

    try:
        # `hf_hub_download` repartirait de zéro après une interruption.
        hub.file_download.http_get(
            url,
            sortie,
            resume_size=sortie.tell(),
            headers=en_tetes,
            expected_size=fichier.octets,
            tqdm_class=Progression,
        )
    except _MAUVAIS_REGLAGE as erreur:
        raise ErreurAtelier(
            f"Un réglage du réseau est inutilisable ({type(erreur).__name__}) : corrigez "
            "HF_ENDPOINT, HF_TOKEN ou l'adresse du proxy."
        ) from None
    except httpx2.RequestError as erreur:
        raise ErreurAtelier(
            f"Impossible de télécharger {offre.depot} ({str(erreur) or type(erreur).__name__}) : "
            f"vérifiez le réseau, le proxy et HF_ENDPOINT, {_REPRENDRE}"
        ) from None
    except hub.errors.HfHubHTTPError as erreur:
        raise ErreurAtelier(_expliquer(offre, erreur.response.status_code)) from None
    except OSError as erreur:
        if erreur.errno:  # sans numéro, c'est la taille reçue qui est fausse : l'empreinte le dira
            raise
    sortie.flush()
    os.fsync(sortie.fileno())


def _regler_le_client() -> ModuleType:
    hub = programmes.importer_huggingface_hub()
    hub.logging.set_verbosity_error()  # il commente ses essais en anglais
    delai = reglage("HF_HUB_DOWNLOAD_TIMEOUT")
    hub.constants.HF_HUB_DOWNLOAD_TIMEOUT = int(delai) if delai.isdecimal() else 30
    hub.set_client_factory(
        lambda: httpx2.Client(follow_redirects=True, event_hooks={"response": [_refuser_une_page]})
    )
    return hub


def _refuser_une_page(reponse: httpx2.Response) -> None:
    """Elle remplacerait ce qui est déjà reçu."""
    if reponse.is_success and reponse.headers.get("Content-Type", "").startswith("text/html"):
        raise ErreurAtelier(
            "Une page web arrive à la place du modèle : identifiez-vous sur le portail de "
            f"votre réseau ou changez de réseau, {_REPRENDRE}"
        )


def _expliquer(offre: Offre, statut: int) -> str:
    if statut == 429 or statut >= 500:
        return f"Le site est surchargé ou en panne (erreur {statut}) : attendez, {_REPRENDRE}"
    return (
        f"Le site refuse {offre.depot} (erreur {statut}) : vérifiez que votre réseau y donne "
        "accès, ainsi que HF_ENDPOINT et HF_TOKEN si vous les avez réglés. Un fichier GGUF obtenu "
        "autrement s'installe par « atelier modele installer FICHIER.gguf »."
    )
