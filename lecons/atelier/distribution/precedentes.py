"""Les leçons déjà remises dans un dossier : en distribuer une autre ne les retire pas."""

import json
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from atelier.cellules import Cellule, Role
from atelier.cours import Cours
from atelier.distribution import fuites, sujet
from atelier.originaux import git
from atelier.originaux.reference import Reference
from atelier.socle.emplacements import INVENTAIRE
from atelier.socle.erreurs import ErreurAtelier

_NEUF = "donnez à --sortie un dossier neuf"


@dataclass
class Precedentes:
    numeros: list[str] = field(default_factory=list)
    examens: set[str] = field(default_factory=set)  # même ceux que la commande nomme
    avec_solutions: set[str] = field(default_factory=set)
    points: dict[str, float] = field(default_factory=dict)  # ceux qu'y lit nbgrader


def retrouver(
    dossier: Path, demandees: Collection[str], partiel: bool, cours: Cours
) -> Precedentes:
    """Celles que la commande ne nomme pas. Refuse de changer leurs règles sans qu'on le demande."""
    gardees = Precedentes()
    if not (dossier / INVENTAIRE).exists():
        return gardees
    for fichier in sorted(Cours(dossier).code.glob("catalogue/*.json")):
        numero = fichier.stem
        try:
            fiche = json.loads(fichier.read_bytes())
            nom = f"lecons/{fiche['nom']}.ipynb"
            if not (dossier / nom).exists():
                continue
            brutes = json.loads((dossier / nom).read_bytes())["cells"]
            gardees.points |= sujet.lire_les_points(brutes)
            etait_un_examen = sujet.est_un_examen(fiche, map(Cellule.de, brutes))
        except (ValueError, KeyError, TypeError):
            raise ErreurAtelier(
                f"La leçon {numero} de {dossier} est abîmée : déplacez son notebook, ou {_NEUF}."
            ) from None
        if fiche["nom"] not in (lecon.nom for lecon in cours.lecons):
            raise ErreurAtelier(
                f"{dossier} contient {nom}, que ce cours n'a pas, ou plus : supprimez ce fichier "
                f"pour retirer cette leçon, ou {_NEUF}."
            )
        if etait_un_examen is not None:
            (gardees.examens if etait_un_examen else gardees.avec_solutions).add(numero)
        if numero in demandees:
            continue
        if (avant := _partiel(dossier)) not in (None, partiel):
            raise ErreurAtelier(
                f"{dossier} contient déjà la leçon {numero}, distribuée "
                f"{'avec' if avant else 'sans'} --partiel, et cette option vaut pour tout un "
                f"dossier. Rien n'est écrit : {_NEUF}, ou nommez aussi la leçon {numero} "
                f"pour la refaire {'sans' if avant else 'avec'} --partiel."
            )
        gardees.numeros.append(numero)
    return gardees


def exiger_un_historique_sans_solution(dossier: Path, examens: Sequence[Reference]) -> None:
    """Qui clone le dépôt d'un examen reçoit aussi tous ses anciens fichiers."""
    if not examens or not git.est_un_clone(dossier):
        return
    volets = {Role.SOLUTION.id(e.id) for examen in examens for e in examen.lecon.exercices}
    versions = {f"{rang}/{nom}": v for rang, (nom, v) in enumerate(git.historique(dossier))}
    publies = {c.id for nom, version in versions.items() for c in fuites.cellules_de(nom, version)}
    if volets & publies or fuites.chercher(versions, examens):
        raise ErreurAtelier(
            f"{dossier} est un dépôt git dont l'historique contient des solutions de cet examen : "
            f"{_NEUF}, ou choisissez une autre leçon."
        )


def _partiel(dossier: Path) -> bool | None:
    """Une édition ne garde cette option que dans la règle qu'annonce son README."""
    accueil = dossier / "README.md"
    return sujet.PAR_CAS.encode() in accueil.read_bytes() if accueil.exists() else None
