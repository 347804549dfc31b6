"""Copier un fichier de l'apprenant avant d'y toucher."""

from datetime import datetime
from pathlib import Path

from atelier.socle.fichiers import balayer, ecrire_sans_risque
from atelier.socle.personnel import dossier_personnel

CONNUE = ".connue"
"""Marque une sauvegarde dont l'apprenant est averti ; la version 0.2 en laissait d'autres."""


def dossier_des_sauvegardes() -> Path:
    return dossier_personnel() / "sauvegardes"


class Sauvegarde:
    """Un dossier daté de `mon_travail/sauvegardes/`, créé au premier fichier qu'il reçoit."""

    def __init__(self, dossier: Path | None = None) -> None:
        date = f"{datetime.now():%Y-%m-%d_%H%M%S_%f}"
        self.dossier = dossier or dossier_des_sauvegardes() / date

    def depuis(self, cours: Path) -> str:
        """Un chemin qui reste bon si le cours est déplacé."""
        dedans = self.dossier.is_relative_to(cours)
        return str(self.dossier.relative_to(cours) if dedans else self.dossier)

    def copies(self, nom: str) -> list[Path]:
        """Celles de ce fichier, dans l'ordre : une opération reprise peut en faire plusieurs."""
        copies: list[Path] = []
        while (copie := self._place(nom, len(copies))).exists():
            copies.append(copie)
        return copies

    def garder(self, nom: str, contenu: bytes) -> Path:
        """N'écrase jamais une copie, et ne fait pas deux fois la même."""
        copies = self.copies(nom)
        for copie in copies:
            if copie.read_bytes() == contenu:
                return copie
        self.dossier.mkdir(parents=True, exist_ok=True)
        (self.dossier / CONNUE).touch()
        copie = self._place(nom, len(copies))
        balayer(copie)
        ecrire_sans_risque(copie, contenu, durable=True)
        return copie

    def _place(self, nom: str, rang: int) -> Path:
        place = self.dossier / nom
        return place.with_stem(f"{place.stem}-{rang + 1}") if rang else place
