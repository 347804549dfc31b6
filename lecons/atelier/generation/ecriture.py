"""Comparer les fichiers générés à ceux du disque, et les écrire sans détruire de travail."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from atelier.generation import source
from atelier.generation.notebook import Assemblage, empreinte, en_octets
from atelier.reglages import ErreurAtelier

Statut = Literal["à jour", "périmé", "travaillé"]


@dataclass(frozen=True)
class Fichier:
    chemin: Path
    contenu: bytes

    def statut(self) -> Statut:
        if not self.chemin.exists():
            return "périmé"
        present = self.chemin.read_bytes()
        if present == self.contenu:
            return "à jour"
        if self.chemin.suffix != ".ipynb":
            return "périmé"
        if contient_du_travail(present):
            return "travaillé"
        # Ouvrir puis enregistrer un notebook ne touche qu'aux métadonnées : il reste à jour.
        return "à jour" if _essentiel(present) == _essentiel(self.contenu) else "périmé"


def contient_du_travail(octets: bytes) -> bool:
    """Vrai si le notebook a été modifié ou exécuté. Dans le doute, vrai."""
    try:
        notebook = json.loads(octets)
        execute = any(cellule.get("outputs") for cellule in notebook["cells"])
        return (
            execute or empreinte(notebook["cells"]) != notebook["metadata"]["atelier"]["empreinte"]
        )
    except (ValueError, KeyError, TypeError, AttributeError):
        return True


def _essentiel(octets: bytes) -> list[object]:
    cellules = [c for c in json.loads(octets)["cells"] if c["source"]]
    utiles = ("tags", "jupyter", "atelier")
    return [(c.get("id"), "".join(c["source"]), *map(c["metadata"].get, utiles)) for c in cellules]


def generer(racine: Path, numeros: Sequence[str] = ()) -> list[Fichier]:
    """Les trois fichiers de chaque leçon demandée (de toutes, par défaut), en mémoire."""
    cours = [source.lire(fichier) for fichier in source.fichiers(racine)]
    voulus = {Path(numero).name.partition("_")[0].zfill(2) for numero in numeros}
    if inconnus := voulus - {lecon.numero for lecon in cours}:
        raise ErreurAtelier(
            f"Pas de source pour {', '.join(sorted(inconnus))} dans solutions/sources."
        )
    fichiers = []
    for lecon in cours:
        if voulus and lecon.numero not in voulus:
            continue
        vierge, corrige = (Assemblage(lecon, cours, racine, corrige) for corrige in (False, True))
        contenus = {
            f"lecons/{lecon.nom}.ipynb": vierge.notebook(),
            f"solutions/{lecon.nom}.ipynb": corrige.notebook(),
            f"lecons/atelier/catalogue/{lecon.numero}.json": vierge.fiche(),
        }
        fichiers += [Fichier(racine / nom, en_octets(contenu)) for nom, contenu in contenus.items()]
    return fichiers
