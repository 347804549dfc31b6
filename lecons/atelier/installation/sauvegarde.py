"""Copier un fichier de l'apprenant avant d'y toucher."""

from datetime import datetime
from functools import cached_property
from pathlib import Path

from atelier.socle.fichiers import ecrire_sans_risque
from atelier.socle.personnel import dossier_personnel


class Sauvegarde:
    """Un dossier daté de `mon_travail/sauvegardes/`, créé au premier fichier qu'il reçoit."""

    @cached_property
    def dossier(self) -> Path:
        return dossier_personnel("sauvegardes", f"{datetime.now():%Y-%m-%d_%H%M%S_%f}")

    def garder(self, nom: str, contenu: bytes) -> Path:
        ecrire_sans_risque(self.dossier / nom, contenu)
        return self.dossier / nom
