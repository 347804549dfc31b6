"""Écrire une édition dans un dossier, ou en remplacer une, sans écraser le travail de personne."""

import json
import shutil
from collections.abc import Mapping
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path

from atelier.cours import Cours
from atelier.originaux.origine import DATE
from atelier.socle.emplacements import INVENTAIRE, PAQUET
from atelier.socle.erreurs import ErreurAtelier
from atelier.socle.fichiers import balayer, ecrire_sans_risque, somme_de_controle

_HORS_EDITION = {".git", ".gitattributes", ".reprise", "__pycache__", INVENTAIRE}


def ecrire(fichiers: Mapping[str, bytes], dossier: Path, examen: bool, cours: Cours) -> None:
    copies = (
        PAQUET,
        cours.code,
        cours.donnees(),
        cours.racine / "docs",
        cours.racine / "solutions" / "agents",
    )
    if any(dossier.resolve().is_relative_to(copie) for copie in copies):
        raise ErreurAtelier(f"{dossier} fait partie du cours : donnez à --sortie un autre dossier.")
    try:
        for nom in (INVENTAIRE, DATE, *fichiers):
            balayer(dossier / nom)
        anciens = _anciens(dossier, fichiers, examen)
        sommes = {nom: somme_de_controle(contenu) for nom, contenu in fichiers.items()}
        inchangee = DATE in anciens and anciens == sommes | {DATE: anciens[DATE]}
        date = (dossier / DATE).read_bytes() if inchangee else _maintenant()
        fichiers, sommes[DATE] = {**fichiers, DATE: date}, somme_de_controle(date)
        # Après une interruption, la commande suivante reconnaîtra les fichiers des deux éditions.
        _inventorier(dossier, [*anciens.values(), *sommes.values()])
        for nom in anciens.keys() - fichiers.keys():
            (dossier / nom).unlink()
        for nom, contenu in fichiers.items():
            ecrire_sans_risque(dossier / nom, contenu)
        for sous_dossier in ("lecons", "solutions"):
            _nettoyer(dossier / sous_dossier)
        _inventorier(dossier, list(sommes.values()))
    except OSError as erreur:
        raise ErreurAtelier(
            f"Impossible d'écrire dans {dossier} ({erreur.strerror}) : choisissez un autre dossier."
        ) from erreur


def _maintenant() -> bytes:
    return datetime.now(UTC).isoformat(timespec="microseconds").encode()


def _inventorier(dossier: Path, sommes: list[str]) -> None:
    ecrire_sans_risque(dossier / INVENTAIRE, json.dumps(sorted(set(sommes)), indent=0).encode())


def _anciens(dossier: Path, fichiers: Mapping[str, bytes], examen: bool) -> dict[str, str]:
    """Les fichiers qu'une édition précédente a laissés là, et auxquels nul n'a touché."""
    connues, anciens = [], {}
    with suppress(FileNotFoundError, ValueError):
        connues = json.loads((dossier / INVENTAIRE).read_bytes())
    for fichier in dossier.rglob("*"):
        nom = fichier.relative_to(dossier)
        if not fichier.is_file() or _HORS_EDITION & {*nom.parts}:
            continue
        somme = somme_de_controle(fichier.read_bytes())
        if somme in connues and nom.parts[0] not in (".venv", "mon_travail"):
            anciens[nom.as_posix()] = somme
        elif examen or not connues or nom.as_posix() in fichiers:
            raise ErreurAtelier(
                f"{dossier} contient déjà {nom}, qui ne vient pas de cette commande ou a été "
                "modifié : déplacez-le, ou donnez à --sortie un dossier neuf."
            )
    return anciens


def _nettoyer(dossier: Path) -> None:
    """Retire le code compilé et les dossiers vides d'une édition précédente."""
    for sous_dossier in [*sorted(dossier.rglob("*/"), reverse=True), dossier]:
        if sous_dossier.name == "__pycache__":
            shutil.rmtree(sous_dossier)
        with suppress(OSError):
            sous_dossier.rmdir()
