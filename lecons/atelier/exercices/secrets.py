"""Les cas secrets d'un exercice : rangés sous `solutions/`, ils ne servent qu'à la notation."""

import inspect
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from atelier.cours import Cours, Exercice, code
from atelier.cours.dossier import nom_de_fichier
from atelier.exercices.registre import Controle
from atelier.socle.erreurs import FauteDuCours
from atelier.socle.fichiers import decoder
from atelier.socle.francais import suggerer

FONCTION = "cas_secrets"


@dataclass(frozen=True)
class CasSecrets:
    """Leur texte, et non leur module : le bac à sable ne voit pas `solutions/`."""

    fichier: str
    texte: str

    def charger(self, cours: Cours) -> Controle:
        espace: dict[str, Any] = {"__name__": FONCTION, "__file__": self.fichier}
        with code.fautes_situees(cours.racine):
            code.installer(cours.code)
            exec(compile(self.texte, self.fichier, "exec"), espace)
        if not inspect.iscoroutinefunction(espace.get(FONCTION)):
            cause = f"ce fichier doit définir « async def {FONCTION}(e) »"
            raise FauteDuCours(Path(self.fichier), 1, cause)
        return espace[FONCTION]


def lire(cours: Cours) -> dict[str, CasSecrets]:
    """Par exercice. Un fichier mal nommé ne compterait dans aucune note : c'est une faute."""
    attendus = {nom_de_fichier(identifiant): identifiant for identifiant in cours.exercices}
    trouves = {}
    for fichier in sorted(cours.secrets.glob("[!.]*.[pP][yY]*")):
        if fichier.name not in attendus:
            remede = suggerer(fichier.name, attendus, "Donnez-lui celui de son exercice")
            raise FauteDuCours(fichier, None, f"aucun exercice ne correspond à ce nom. {remede}")
        trouves[attendus[fichier.name]] = CasSecrets(str(fichier), decoder(fichier.read_bytes()))
    return trouves


def exiger(cours: Cours, exercice: Exercice, trouves: dict[str, CasSecrets]) -> None:
    """Noter sans des cas annoncés aux étudiants fausserait les notes."""
    if exercice.secret and exercice.id not in trouves:
        raise FauteDuCours(
            cours.secrets / nom_de_fichier(exercice.id),
            None,
            f"les cas secrets de « {exercice.id} » sont introuvables. Remettez ce fichier, ou "
            "lancez « atelier generer » si vous y renoncez",
        )
