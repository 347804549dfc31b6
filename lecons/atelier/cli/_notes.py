"""Ce que partagent les verbes qui ouvrent un dossier de notes."""

from pathlib import Path
from typing import TYPE_CHECKING

from atelier.cli._terminal import dire
from atelier.socle import emplacements

if TYPE_CHECKING:
    from atelier.notation.copie import Copie


def cours_des_notes(sortie: Path) -> Path:
    from atelier.notation import dossier

    ici = emplacements.racine()
    # Le dossier courant peut être celui qu'a rendu un étudiant, validations retouchées comprises.
    if emplacements.installe_par_pip() and emplacements.contient_le_moteur(ici):
        ici = emplacements.racine_par_defaut()
    return dossier.cours_des_notes(sortie, ici)


def suivre(faites: int, total: int, copie: "Copie") -> None:
    reussis = sum(reponse.part >= 1 for reponse in copie.reponses.values())
    notee = copie.lue and not copie.panne
    score = f"réussis : {reussis} sur {len(copie.reponses)}" if notee else "non notée"
    dire(f"[{faites:{len(str(total))}}/{total}] {copie.etudiant}, leçon {copie.lecon}, {score}")
