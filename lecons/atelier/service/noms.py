"""Un nom par fichier : sous un nom déjà pris, ADK range une version, qui cache la précédente."""

from collections.abc import Iterable
from pathlib import PurePosixPath

from google.genai import types

RADICAL_MAX = 135  # octets : avec son numéro et son extension, le nom tient en 150


def nom_libre(nom: str, pris: Iterable[str]) -> str:
    """« colis.csv », ou à défaut « colis (2).csv », puis « colis (3).csv »."""
    # Sous Windows et macOS, « Colis.csv » et « colis.csv » sont le même fichier.
    occupes = {autre.casefold() for autre in pris}
    chemin = PurePosixPath(nom)
    radical = chemin.stem.encode()[:RADICAL_MAX].decode(errors="ignore").rstrip()
    numero = 1
    while nom.casefold() in occupes:
        numero += 1
        nom = f"{radical} ({numero}){chemin.suffix}"
    return nom


def renommer_les_homonymes(parties: list[types.Part], pris: Iterable[str]) -> None:
    """Donne à chaque fichier d'un message un nom qui n'est ni dans `pris`, ni celui d'un voisin."""
    noms = list(pris)
    for partie in parties:
        if fichier := partie.inline_data:
            fichier.display_name = nom_libre(fichier.display_name or "", noms)
            noms.append(fichier.display_name)
