"""Reconnaître qu'un nom manque parce qu'une cellule précédente n'a pas été exécutée."""

from collections.abc import Iterable
from textwrap import shorten

from atelier.cours.courant import cours_courant, lecon_courante
from atelier.exercices import enregistre
from atelier.exercices.enregistre import Cellule, normaliser
from atelier.exercices.journal import Journal
from atelier.socle.noms import analyser_cellule

REMEDE = (
    "Cliquez sur « Reprendre où j'en étais », dans la barre du notebook, ou exécutez les cellules "
    "précédentes. Relancez ensuite votre cellule."
)


def _precedentes(cellule: Cellule) -> list[Cellule]:
    fichier, lecon = enregistre.ouvert(), lecon_courante()
    if not fichier and lecon:
        fichier = enregistre.de_la_lecon(cours_courant(), lecon)
    cellules = enregistre.cellules(fichier) if fichier else []
    # Une cellule toute neuve n'est pas encore sur le disque : sa place est inconnue.
    rangs = [rang for rang, c in enumerate(cellules) if c.id == cellule.id] or [
        rang for rang, c in enumerate(cellules) if c.code == cellule.code
    ]
    return cellules[: rangs[0] if rangs else None]


def _sautees(journal: Journal, cellules: list[Cellule]) -> list[Cellule]:
    """Celles que ce noyau n'a pas menées à bien."""
    faites = [e.cellule for e in journal.executions if not e.erreur]
    ids, textes = {c.id for c in faites if c.id}, {normaliser(c.code) for c in faites}
    return [c for c in cellules if c.id not in ids and normaliser(c.code) not in {"", *textes}]


def seance_incomplete(journal: Journal, cellule: Cellule) -> bool:
    """Vrai s'il reste une cellule à exécuter entre le début de la séance et celle-ci."""
    cellules = _precedentes(cellule)
    debuts = [rang for rang, c in enumerate(cellules) if c.id.startswith(enregistre.REPRISE)]
    return bool(_sautees(journal, cellules[max(debuts, default=0) :]))


def expliquer(journal: Journal, noms: Iterable[str], cellule: Cellule) -> str:
    """Vide si aucune cellule sautée ne définit un de ces noms : c'est alors une autre faute."""
    absents = [nom for nom in noms if nom and nom not in journal.espace]
    candidates = _sautees(journal, _precedentes(cellule)) if absents else []
    for nom in absents:
        for sautee in reversed(candidates):
            if nom in analyser_cellule(sautee.code).lies:
                debut = shorten(normaliser(sautee.code).partition("\n")[0], 70, placeholder="…")
                return (
                    f"`{nom}` est défini plus haut, dans une cellule que ce noyau n'a pas exécutée "
                    f"jusqu'au bout. Elle commence par `{debut}`.\n{REMEDE}"
                )
    return ""
