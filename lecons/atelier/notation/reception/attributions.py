"""`attributions.csv` : nos questions sur l'auteur d'une copie, et les réponses de l'enseignant."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import astuple, dataclass, field
from pathlib import Path

from filelock import FileLock

from atelier.notation.identite import PARTICIPANT, citer, cle
from atelier.notation.memoire import date_de
from atelier.notation.reception.auteurs import de_moodle
from atelier.notation.reception.recus import FichierRecu
from atelier.notation.tableur.ecriture import avec_ajouts, ecrire_la_table
from atelier.notation.tableur.lecture import CasesDeplacees, lire_par_titres
from atelier.notation.tableur.textes import nettoyer, retrouver
from atelier.socle.erreurs import ErreurAtelier

FICHIER = "attributions.csv"
RETIREE = "retirée"
_TETE = ["Copie", "Étudiant", "Proposition", "Question", "Repère"]
_REPERE = "c[0-9a-f]{8}"


@dataclass
class Attribution:
    copie: str  # un fichier, un dossier ou un compte Moodle
    reponse: str = ""
    proposition: str = ""
    question: str = ""
    repere: str = ""  # celui du fichier reçu : deux envois peuvent contenir un même nom de fichier
    ajouts: dict[str, str] = field(default_factory=dict)  # les colonnes de l'enseignant

    @property
    def etudiant(self) -> str:
        return self.proposition if cle(self.reponse) == "oui" else self.reponse

    @property
    def compte(self) -> str:
        """Le numéro de Moodle, si la ligne vise tout un compte et non l'un de ses fichiers."""
        dernier = self.copie.rpartition("/")[2]
        if participant := PARTICIPANT.fullmatch(dernier):
            return participant[1]
        return auteur.moodle if (auteur := de_moodle(dernier)) else ""

    @property
    def retire(self) -> bool:
        return cle(self.reponse) in ("retiree", "retire", "retirer")

    @property
    def laisse_a_part(self) -> bool:
        return cle(self.reponse) in ("non", "a part")


class Attributions:
    def __init__(self, sortie: Path) -> None:
        self._fichier = sortie / FICHIER
        # La page d'« atelier corriger » y écrit, même pendant une notation.
        self._verrou = FileLock(sortie / ".notation" / "verrou-des-attributions")
        self.date = date_de(self._fichier)  # celle de la version dont nous avons les réponses
        self.lignes = list(self._lire())
        self.reponses = [attribution for attribution in self.lignes if attribution.reponse]

    def _lire(self) -> Iterator[Attribution]:
        if not self._fichier.exists():
            return
        remede = "Supprimez cette ligne, et relancez : sa question vous sera posée de nouveau."
        for lieu, valeurs, ajouts in lire_par_titres(self._fichier, _TETE, 2, remede):
            copie, reponse, proposition, question, repere = valeurs
            if not re.fullmatch(f"({_REPERE})?", repere) or re.fullmatch(_REPERE, question):
                raise CasesDeplacees(lieu, remede)
            copie = copie.replace("\\", "/").rstrip("/")
            yield Attribution(copie, reponse, proposition, question, repere, ajouts)

    def par_fichier_recu(self, recus: Sequence[FichierRecu]) -> dict[FichierRecu, Attribution]:
        """La réponse qui vaut pour chaque fichier : un retrait, sinon la plus précise."""
        designees = _designations(recus)
        trouvees: dict[FichierRecu, Attribution] = {}
        sans_compte = _dossiers_sans_compte(recus)
        for attribution in sorted(self.reponses, key=lambda a: (a.retire, a.copie.count("/"))):
            numero = "" if attribution.copie in sans_compte else attribution.compte
            compte = numero and f"Participant{numero}"
            nom = attribution.repere or compte or retrouver(attribution.copie, designees)
            trouvees |= dict.fromkeys(designees.get(nom or "", []), attribution)
        return trouvees

    def par_compte(self, recus: Sequence[FichierRecu]) -> dict[str, Attribution]:
        """Les réponses qui visent tout un compte de Moodle, par numéro."""
        sans_compte = _dossiers_sans_compte(recus)
        return {a.compte: a for a in self.reponses if a.copie not in sans_compte}

    def retirer(self, nom: str, recus: Sequence[FichierRecu]) -> None:
        nom = nettoyer(nom).replace("\\", "/").rstrip("/")
        visees = _designations(recus).get(nom)
        un_dossier = visees and not any(recu.fichier == nom for recu in visees)
        visees = visees or [recu for recu in recus if cle(recu.auteur.nom) == cle(nom)]
        if not visees:
            raise ErreurAtelier(
                f"--retirer : aucune copie ne s'appelle « {nom} ». Donnez le fichier tel que "
                "l'indique la page de l'étudiant, ou son dossier."
            )
        auteurs = {p.repere if p.anonyme else (cle(p.auteur.nom), p.auteur.moodle) for p in visees}
        if len(auteurs) > 1 and not un_dossier:
            choix = citer(f"{p.repere} ({p.auteur.nom}, {p.fichier})" for p in visees)
            raise ErreurAtelier(f"--retirer : « {nom} » a plusieurs auteurs. Choisissez : {choix}.")
        for recu in visees:
            if (
                retrait := Attribution(recu.fichier, RETIREE, repere=recu.repere)
            ) not in self.reponses:
                self.reponses.append(retrait)

    def ecrire(self, questions: Sequence[Attribution]) -> None:
        """Relit le fichier : l'enseignant a pu répondre pendant la notation."""
        with self._verrou:
            inchange = self.date == date_de(self._fichier)
            lignes = [attribution for attribution in self._lire() if attribution.reponse]
            lignes += [a for a in self.reponses if a not in self.lignes]
            repondues = {(attribution.copie, attribution.repere) for attribution in lignes}
            self._ecrire([*lignes, *(q for q in questions if (q.copie, q.repere) not in repondues)])
            if inchange:
                self.date = date_de(self._fichier)

    def repondre(self, copie: str, repere: str, reponse: str) -> None:
        """Comme l'enseignant le ferait dans le fichier. Une réponse vide repose la question."""
        with self._verrou:
            lignes = list(self._lire())
            visees = [ligne for ligne in lignes if (ligne.copie, ligne.repere) == (copie, repere)]
            if not visees:
                raise ErreurAtelier(
                    f"Cette question n'est plus dans {FICHIER} : rechargez la page."
                )
            for ligne in visees:
                ligne.reponse = reponse
            self._ecrire(lignes)

    def _ecrire(self, lignes: Sequence[Attribution]) -> None:
        table = avec_ajouts(_TETE, [(astuple(a)[:-1], a.ajouts) for a in lignes])
        ecrire_la_table(self._fichier, table)


def _dossiers_sans_compte(recus: Sequence[FichierRecu]) -> set[str]:
    """Celui d'un groupe porte un numéro qui n'est pas celui d'un participant."""
    return {recu.auteur.lieu for recu in recus if not recu.participant}


def _designations(recus: Sequence[FichierRecu]) -> dict[str, list[FichierRecu]]:
    """Un fichier se désigne par son repère, son nom, l'un de ses dossiers ou son envoi."""
    designees = defaultdict(list)
    for recu in recus:
        parties, envoi = recu.fichier.split("/"), recu.envoi.rpartition("/")[2]
        chemins = ["/".join(parties[:rang]) for rang in range(1, len(parties) + 1)]
        for nom in {recu.repere, envoi, *chemins, *(f"{envoi}/{chemin}" for chemin in chemins)}:
            designees[nom].append(recu)
        if recu.participant:
            designees[f"Participant{recu.participant}"].append(recu)
    return designees
