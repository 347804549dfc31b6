"""Faire passer un dossier d'une édition du cours à la suivante, fichier par fichier."""

import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from atelier.installation.fusion import NotebookIllisible, fusionner
from atelier.installation.sauvegarde import Sauvegarde
from atelier.socle.fichiers import ecrire_sans_risque

Fichiers = dict[str, bytes]
"""Le contenu de chaque fichier, d'après son chemin dans le cours."""


def reporter(
    cours: Path, ancienne: Fichiers, nouvelle: Fichiers, abri: Sauvegarde
) -> Iterator[str]:
    """Met le dossier à jour, et dit ce qu'il advient de chaque fichier travaillé."""
    retires = ancienne.keys() - nouvelle.keys()
    for nom, neuf in nouvelle.items():
        origine, present = nom, _lire(cours / nom)
        if nom not in ancienne and present in (None, neuf):
            # Une leçon dont le nom change garde son numéro.
            origine = next((r for r in retires if _numero(r) and _numero(r) == _numero(nom)), nom)
        ancien, mien = ancienne.get(origine), _lire(cours / origine)
        if mien in (None, ancien, neuf):
            if present != neuf:
                ecrire_sans_risque(cours / nom, neuf)
        elif origine != nom or ancien != neuf:
            try:
                if ancien is None or mien is None or not nom.endswith(".ipynb"):
                    raise NotebookIllisible(nom)
                fusion = fusionner(ancien, mien, neuf)
            except NotebookIllisible:
                copie = abri.garder(f"nouvelles_versions/{nom}", neuf)
                yield f"{origine} : votre version est gardée ; celle du cours est dans {copie}."
                continue
            copie = abri.garder(origine, mien)
            ecrire_sans_risque(cours / nom, fusion.contenu)
            if origine != nom:
                (cours / origine).unlink()
            yield f"{nom} est à jour, avec vos réponses. Sauvegarde : {copie}."
            for exercice in fusion.a_revoir:
                yield f"  L'exercice {exercice} a changé : relisez-le, puis relancez sa validation."
    for nom in sorted(retires):
        if (mien := _lire(cours / nom)) == ancienne[nom]:
            (cours / nom).unlink()
            _elaguer(cours, nom)
        elif mien is not None:
            yield f"{nom} ne fait plus partie du cours ; vous l'avez modifié, il est donc gardé."


def _lire(fichier: Path) -> bytes | None:
    try:
        return fichier.read_bytes()
    except FileNotFoundError:
        return None


def _numero(nom: str) -> str | None:
    lecon = re.fullmatch(r"(\w+/\d\d)_[^/]+\.ipynb", nom)
    return lecon[1] if lecon else None


def _elaguer(cours: Path, nom: str) -> None:
    with suppress(OSError):  # rmdir s'arrête au premier dossier qui n'est pas vide
        for parent in Path(nom).parents[:-1]:
            (cours / parent).rmdir()
