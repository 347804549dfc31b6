"""Confronter les leçons au code du cours : validations, règles et cas secrets."""

from collections.abc import Iterator, Sequence

from atelier.cours import Cours, Lecon
from atelier.exercices import registre, secrets
from atelier.generation import ecriture, source
from atelier.modeles import par_regles
from atelier.socle.erreurs import ErreurAtelier, FauteDuCours
from atelier.socle.francais import suggerer


def fautes(cours: Cours, lecons: Sequence[Lecon]) -> list[str]:
    """Une phrase par faute. Le code du cours est importé, mais aucun cas n'est joué."""
    trouvees: list[ErreurAtelier] = []
    for lecon in lecons:
        for controle in (_validations, _regles, _secrets):
            try:
                for faute in controle(cours, lecon):
                    trouvees.append(faute)
            except ErreurAtelier as erreur:
                trouvees.append(erreur)
    return list(dict.fromkeys(map(str, trouvees)))


def exiger(cours: Cours, lecons: Sequence[Lecon]) -> None:
    if trouvees := fautes(cours, lecons):
        raise ErreurAtelier("\n".join(trouvees))


def exiger_un_cours_pret(cours: Cours, numeros: Sequence[str]) -> None:
    """Refuse des leçons en retard sur leurs sources, ou dont le code a une faute."""
    if source.fichiers(cours.racine) or cours.manifeste.reprendre:
        for fichier in ecriture.generer(cours.racine, numeros):
            if (
                fichier.chemin.is_relative_to(cours.racine / "lecons")
                and fichier.statut() == "périmé"
            ):
                raise FauteDuCours(
                    fichier.chemin, None, "ce fichier est périmé. Lancez « atelier generer »"
                )
    exiger(cours, [cours.lecon(numero) for numero in numeros] or cours.lecons)


def _validations(cours: Cours, lecon: Lecon) -> Iterator[FauteDuCours]:
    inscrites = registre.de_la_lecon(cours, lecon)
    attendus = [exercice.id for exercice in lecon.exercices]
    for nom in attendus:
        if nom not in inscrites:
            cause = f"l'exercice « {nom} » {registre.manque(cours, lecon, nom)}"
            yield _dans_la_source(cours, lecon, cause, nom)
    for nom, validation in inscrites.items():
        if nom not in attendus:
            remede = suggerer(nom, attendus, "Écrivez son énoncé, ou retirez cette validation")
            cause = f"la leçon {lecon.numero} n'a pas d'exercice « {nom} ». {remede}"
            yield FauteDuCours(*validation.lieu, cause)


def _regles(cours: Cours, lecon: Lecon) -> Iterator[FauteDuCours]:
    for nom in lecon.regles:
        try:
            par_regles.charger(cours, nom, lecon)
        except FauteDuCours as faute:
            yield faute
        except ErreurAtelier as erreur:
            yield _dans_la_source(cours, lecon, str(erreur))


def _secrets(cours: Cours, lecon: Lecon) -> Iterator[FauteDuCours]:
    trouves = secrets.lire(cours)
    for exercice in lecon.exercices:
        if exercice.id in trouves:
            try:
                trouves[exercice.id].charger(cours)
            except FauteDuCours as faute:
                yield faute


def _dans_la_source(cours: Cours, lecon: Lecon, cause: str, exercice: str = "") -> FauteDuCours:
    """À la ligne qui déclare l'exercice, ou à la première."""
    fichier = cours.sources / f"{lecon.nom}.py"
    if not fichier.is_file():
        return FauteDuCours(cours.racine / "lecons" / f"{lecon.nom}.ipynb", None, cause)
    lue = source.lire(fichier)
    blocs = [b for b in lue.declares("exercice") if b.options["exercice"] == exercice]
    return lue.faute((blocs or lue.blocs)[0], cause)
