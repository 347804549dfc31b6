"""Lire `cours.toml` : voir docs/creer-un-cours.md."""

import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from atelier.cours.catalogue import numero_de
from atelier.socle.erreurs import FauteDuCours
from atelier.socle.fichier_toml import lire_le_toml
from atelier.socle.fichiers import decoder
from atelier.socle.francais import suggerer

_FORME = (
    'Écrivez chaque réglage une fois, sous la forme titre = "Mon cours" ou reprendre = ["01", "02"], '
    "avec des guillemets droits"
)
_EXEMPLES: dict[str, Any] = {
    "titre": "Mon cours",
    "prerequis": "savoir écrire une fonction en Python",
    "reprendre": ["01", "02"],
    "donnees": ["tarifs.json"],
    "hors_examen": ["docs/indices.md"],
}


@dataclass(frozen=True)
class Manifeste:
    fichier: Path
    titre: str = "Mon cours"
    prerequis: str = "aucun"  # ceux d'une leçon qui n'en demande pas d'autre
    reprendre: list[str] = field(default_factory=list)  # les numéros des leçons reprises
    donnees: list[str] = field(default_factory=list)  # ce que `donnees/` doit contenir
    hors_examen: list[str] = field(default_factory=list)  # les pages qui serviraient d'indices

    def faute(self, cle: str, cause: str) -> FauteDuCours:
        """Une faute, à la ligne de cette clé."""
        lignes = enumerate(decoder(self.fichier.read_bytes()).splitlines(), 1)
        motif = re.compile(rf"[\s\[\"']*{re.escape(cle)}\b")
        return FauteDuCours(
            self.fichier, next((n for n, x in lignes if motif.match(x)), None), cause
        )


def lire(fichier: Path) -> Manifeste:
    try:
        valeurs = lire_le_toml(fichier, _FORME)
    except FileNotFoundError:
        return Manifeste(fichier)
    except OSError as erreur:
        cause = (
            f"ce fichier ne s'ouvre pas ({erreur.strerror}). Reprenez-le d'une copie neuve du cours"
        )
        raise FauteDuCours(fichier, None, cause) from None
    if isinstance(valeurs.get("reprendre"), list):
        valeurs["reprendre"] = list(dict.fromkeys(map(numero_de, valeurs["reprendre"])))
    for cle, valeur in valeurs.items():
        if cause := _defaut(cle, valeur):
            raise Manifeste(fichier).faute(cle, cause)
    return Manifeste(fichier, **valeurs)


def _defaut(cle: str, valeur: Any) -> str:
    if cle not in _EXEMPLES:
        remede = suggerer(cle, _EXEMPLES, f"Il y a : {', '.join(_EXEMPLES)}")
        return f"« {cle} » n'est pas un réglage. {remede}"
    exemple = _EXEMPLES[cle]
    elements = valeur if isinstance(valeur, list) else []
    if type(valeur) is not type(exemple) or not all(isinstance(e, str) for e in elements):
        ecrit = repr(exemple).replace("'", '"')
        return f"{cle} n'a pas la forme attendue. Écrivez par exemple {cle} = {ecrit}"
    return ""
