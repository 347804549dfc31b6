"""Les fichiers des utilisateurs : ceux qu'on accepte."""

import re
import unicodedata
from pathlib import Path

from google.genai import types

from .encodage import decoder

TAILLE_MAX = 5_000_000  # octets, par fichier
TYPES = {
    ".csv": "text/csv",
    ".txt": "text/plain",
    ".pdf": "application/pdf",
    ".png": "image/png",
    ".jpg": "image/jpeg",
    ".jpeg": "image/jpeg",
}
SIGNATURES = {b"%PDF-": ".pdf", b"\x89PNG\r\n\x1a\n": ".png", b"\xff\xd8\xff": ".jpg"}


class PieceRefusee(ValueError):
    """Son message s'adresse à la personne qui a envoyé le fichier."""


def piece_jointe(nom: str, octets: bytes) -> types.Part:
    """La partie de message qui porte ce fichier, intact. Lève `PieceRefusee`."""
    nom = verifier_le_nom(nom)
    if not octets:
        raise PieceRefusee(f"« {nom} » est vide : enregistrez-le de nouveau, puis renvoyez-le.")
    if len(octets) > TAILLE_MAX:
        limite = f"{TAILLE_MAX / 1e6:g} Mo".replace(".", ",")
        raise PieceRefusee(f"« {nom} » dépasse {limite} : réduisez-le, ou envoyez-en un extrait.")
    blob = types.Blob(data=octets, mime_type=verifier_le_type(nom, octets), display_name=nom)
    return types.Part(inline_data=blob)


def verifier_le_nom(nom: str) -> str:
    """Le nom, aux espaces près. Ni chemin ni préfixe `user:` : il ne choisit pas où il se range."""
    nom = " ".join(unicodedata.normalize("NFC", nom).split())
    if not nom.isprintable() or re.search(r'^\.|^$|[\\/:*?"<>|]', nom):
        raise PieceRefusee(
            f"Ce nom de fichier est refusé : {nom[:40]!r}. Donnez-lui un nom sans point au début, "
            'sans caractère invisible et sans \\ / : * ? " < > |.'
        )
    if len(nom.encode()) > 150:
        raise PieceRefusee(f"Le nom « {nom[:30]}… » est trop long : raccourcissez-le.")
    return nom


def verifier_le_type(nom: str, octets: bytes) -> str:
    """Le type MIME, si les octets confirment ce qu'annonce l'extension."""
    annonce = TYPES.get(Path(nom).suffix.lower(), "")
    reconnue = next((ext for debut, ext in SIGNATURES.items() if octets.startswith(debut)), None)
    if reconnue and TYPES[reconnue] != annonce:
        raise PieceRefusee(f"« {nom} » est un fichier {reconnue} : donnez-lui cette extension.")
    if not annonce:
        raise PieceRefusee(
            f"Le type de « {nom} » n'est pas accepté : envoyez un fichier {', '.join(TYPES)}."
        )
    if not reconnue and not (annonce.startswith("text/") and _est_du_texte(octets)):
        raise PieceRefusee(
            f"Le contenu de « {nom} » n'est pas celui qu'annonce son extension : ouvrez-le, puis "
            "enregistrez-le dans ce format."
        )
    return annonce


def _est_du_texte(octets: bytes) -> bool:
    """Un fichier binaire contient des caractères de contrôle."""
    return not re.search(r"[\x00-\x08]", decoder(octets))
