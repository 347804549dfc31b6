"""Soumettre à chaque validation les mutants de sa solution : elle doit les refuser."""

from dataclasses import dataclass, field
from random import Random
from textwrap import indent

from atelier.cours import Cours, Exercice, Lecon
from atelier.originaux.reference import reference
from atelier.preuves import candidats, noyau
from atelier.preuves.deroulement import GRAINES, Halte, derouler, soumettre
from atelier.preuves.mutations import Mutant, muter
from atelier.preuves.noyau import CelluleEchouee, Noyau, NoyauPerdu
from atelier.socle.erreurs import FauteDuCours, situer


@dataclass
class Bilan:
    lecon: Lecon
    refuses: int = 0
    equivalents: int = 0
    survivants: int = 0
    defauts: list[str] = field(default_factory=list)


@dataclass
class _Lot:
    """Les mutants d'un exercice."""

    exercice: Exercice
    tous: list[Mutant]
    a_juger: list[Mutant]
    acceptes: dict[str, bool] = field(default_factory=dict)
    prudent: bool = False  # l'un d'eux a abîmé le noyau : on le contrôle après chacun


def eprouver(cours: Cours, lecon: Lecon, echantillon: int | None, graine: str) -> Bilan:
    """`echantillon` borne le nombre de mutants par exercice ; `graine` les choisit."""
    bilan, origine, lots = Bilan(lecon), reference(lecon.numero, cours), {}
    for exercice in lecon.exercices:
        try:
            tous = muter(origine.solution(exercice.id))
        except SyntaxError:
            bilan.defauts.append(
                f"{exercice.id} : la solution n'est pas du Python seul, et ne peut pas être mutée. "
                "Retirez-en les commandes d'IPython (% et !)."
            )
            continue
        choisis = tous
        if echantillon is not None and echantillon < len(tous):
            choisis = Random(f"{exercice.id}/{graine}").sample(tous, echantillon)
        lots[exercice.id] = _Lot(exercice, tous, list(choisis))
    try:
        while any(lot.a_juger for lot in lots.values()):
            _dans_un_noyau_neuf(cours, lecon, lots)
        for lot in lots.values():
            _conclure(cours, lot, bilan)
    except FauteDuCours as faute:
        bilan.defauts.append(str(faute))
    return bilan


def _dans_un_noyau_neuf(cours: Cours, lecon: Lecon, lots: dict[str, _Lot]) -> None:
    """Avance tant que le noyau reste sain."""
    # Un mutant écrit parfois ailleurs que prévu : ce ne doit pas être dans `lecons/`.
    with noyau.ouvrir(cours, a_l_ecart=True) as python:
        for halte in derouler(python, cours, lecon, []):
            if not _accepte(python, halte, halte.solution.code):
                cause = f"{halte.exercice.id}, la solution échoue dans le noyau des mutants"
                remede = "Ce noyau s'ouvre hors de lecons/ : lisez vos fichiers par donnees(…)"
                raise FauteDuCours(
                    halte.solution.fichier, halte.solution.ligne, f"{cause}. {remede}"
                )
            lot = lots.get(halte.exercice.id)
            if lot and lot.a_juger and not _juger(python, halte, lot):
                return
            if not any(lot.a_juger for lot in lots.values()):
                return


def _juger(python: Noyau, halte: Halte, lot: _Lot) -> bool:
    """Faux si le noyau est abîmé. Un refus ne compte que si la solution y réussit encore."""
    while lot.a_juger:
        serie = lot.a_juger[:1] if lot.prudent else lot.a_juger
        acceptes = dict.fromkeys((mutant.nom for mutant in serie), False)
        try:
            for mutant in serie:
                acceptes[mutant.nom] = _accepte(python, halte, mutant.code)
            sain = _accepte(python, halte, halte.solution.code)
        except NoyauPerdu:
            sain = False
        if sain or lot.prudent:
            lot.acceptes |= acceptes
            lot.a_juger = lot.a_juger[len(serie) :]
        if not sain:
            lot.prudent = True
            return False
    return True


def _accepte(python: Noyau, halte: Halte, code: str) -> bool:
    """Vrai s'il réussit sur l'une des graines d'une réponse fausse."""
    exercice = halte.exercice
    try:
        return any(
            soumettre(python, exercice, code, [graine], exercice.secret)[0][0].reussi
            for graine in GRAINES[:2]
        )
    except CelluleEchouee:
        return False


def _conclure(cours: Cours, lot: _Lot, bilan: Bilan) -> None:
    fichier, nom = cours.fichier_de_reponses(lot.exercice), lot.exercice.id
    declares, existants = candidats.equivalents(cours, lot.exercice), {m.nom for m in lot.tous}
    acceptes = [mutant for mutant, accepte in lot.acceptes.items() if accepte]
    survivants = [mutant for mutant in acceptes if mutant not in declares]
    bilan.refuses += len(lot.acceptes) - len(acceptes)
    bilan.equivalents += len(acceptes) - len(survivants)
    bilan.survivants += len(survivants)
    if survivants:
        bilan.defauts.append(
            f"{situer(fichier, None)} : {nom} accepte ces mutants. Ajoutez un cas à sa validation "
            "ou, s'ils respectent l'énoncé, recopiez-les dans ce fichier sous « # %% [markdown] "
            'equivalent="la raison" ».\n' + indent("\n".join(survivants), "# ")
        )
    for mutant, ligne in declares.items():
        if mutant not in existants or lot.acceptes.get(mutant) is False:
            sort = "est refusé" if mutant in existants else "n'existe pas"
            bilan.defauts.append(
                f"{situer(fichier, ligne)} : {nom}, ce mutant {sort}. Retirez-le des équivalents.\n"
                f"# {mutant}"
            )
