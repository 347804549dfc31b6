"""Lire la source d'une leçon (format « percent » de jupytext) : voir docs/ecrire-une-lecon.md."""

import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from atelier.reglages import ErreurAtelier, decoder


@dataclass(frozen=True)
class Bloc:
    """Une cellule de la source."""

    genre: str  # « code » ou « markdown »
    texte: str
    options: dict[str, Any]


@dataclass(frozen=True)
class Source:
    nom: str
    titre: str
    partie: str
    minutes: int
    prerequis: list[str]
    blocs: list[Bloc]

    @property
    def numero(self) -> str:
        return self.nom[:2]


def fichiers(racine: Path) -> list[Path]:
    trouves = sorted((racine / "solutions" / "sources").glob("[0-9][0-9]_*.py"))
    if not trouves:
        raise ErreurAtelier(
            "Aucune source dans solutions/sources : cette commande demande le dépôt complet du cours."
        )
    return trouves


def lire(fichier: Path) -> Source:
    import jupytext  # long à charger, et la notation importe ce module sans lire de source

    texte = decoder(fichier.read_bytes()).replace("\r\n", "\n")
    cellules = jupytext.reads(texte, fmt="py:percent").cells
    blocs = [Bloc(c.cell_type, c.source.strip("\n"), dict(c.metadata)) for c in cellules]
    for bloc in blocs:
        bloc.options.pop("lines_to_next_cell", None)
    titre = re.match(r"# (.+)", blocs[0].texte) if blocs else None
    if not titre or not {"partie", "minutes"} <= blocs[0].options.keys():
        raise ErreurAtelier(
            f'{fichier.name} doit commencer par « # %% [markdown] partie="…" minutes=40 », '
            "puis par le titre de la leçon."
        )
    tete = blocs[0].options
    return Source(
        fichier.stem, titre[1], tete["partie"], tete["minutes"], tete.get("prerequis", []), blocs
    )
