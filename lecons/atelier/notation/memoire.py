"""Ce qu'une notation laisse à la suivante, dans le dossier caché `.notation` de sa sortie."""

import hashlib
import json
import secrets
from contextlib import suppress
from datetime import datetime
from pathlib import Path
from typing import Any

from atelier.socle.erreurs import ErreurAtelier
from atelier.socle.fichiers import ecrire_sans_risque


def resumer(contenu: bytes) -> str:
    return hashlib.sha256(contenu).hexdigest()[:32]


def date_de(fichier: Path) -> int | None:
    """Elle change quand ce fichier est enregistré."""
    with suppress(FileNotFoundError):
        return fichier.stat().st_mtime_ns
    return None


class Memoire:
    def __init__(self, sortie: Path) -> None:
        self.dossier = sortie / ".notation"
        self.dossier.mkdir(parents=True, exist_ok=True)
        self._fichier = self.dossier / "etat.json"
        self.etat: dict[str, Any] = {}
        try:
            self.etat |= json.loads(self._fichier.read_bytes())
        except FileNotFoundError:
            pass
        except (ValueError, TypeError):
            raise ErreurAtelier(
                f"{self._fichier} est abîmé : supprimez-le, puis relancez sur toutes les copies et "
                "avec toutes vos options. corrections.csv et attributions.csv seront repris."
            ) from None

    def retenir(self, **valeurs: Any) -> None:
        self.etat |= valeurs
        ecrire_sans_risque(self._fichier, json.dumps(self.etat).encode())

    def graine(self, choisie: str | None) -> str:
        """Celle de l'enseignant ; sinon celle de la fois précédente ; sinon une nouvelle."""
        graine = choisie or self.etat.get("graine") or secrets.token_hex(4)
        if graine != self.etat.get("graine"):
            self.retenir(graine=graine)
        return str(self.etat["graine"])

    def a_ecrit(self, fichier: Path) -> bool:
        """Vrai si ce fichier est tel que nous l'avons laissé."""
        return resumer(fichier.read_bytes()) in self.etat.get("ecrits", ())

    def sauvegarder(self, fichier: str, contenu: bytes) -> Path:
        """Met à l'abri un fichier que nous allons remplacer."""
        abri = self.dossier.parent / "sauvegardes"
        nom = f"{datetime.now():%Y-%m-%d_%H%M%S}_{resumer(contenu)[:4]}_{fichier}"
        ecrire_sans_risque(abri / nom, contenu)
        return abri

    def jugement(self, cle: str) -> dict[str, Any] | None:
        with suppress(OSError, ValueError, TypeError):
            return dict(json.loads((self.dossier / f"{cle}.json").read_bytes()))
        return None

    def garder(self, cle: str, jugement: dict[str, Any]) -> None:
        ecrire_sans_risque(self.dossier / f"{cle}.json", json.dumps(jugement).encode())
