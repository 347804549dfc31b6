"""Réécrire les fichiers d'un apprenant. Chaque étape peut se refaire : reprendre, c'est recommencer."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from atelier.installation import branche, journal
from atelier.installation.journal import Operation
from atelier.installation.report import lire, reporter
from atelier.installation.sauvegarde import Sauvegarde
from atelier.originaux.origine import ORIGINE, ecrire_l_origine
from atelier.socle.erreurs import ErreurAtelier
from atelier.socle.fichiers import balayer, ecrire_sans_risque


@contextmanager
def seul(cours: Path) -> Iterator[Iterator[str]]:
    """Réserve le cours. Parcourir ce qui est rendu termine d'abord une opération interrompue."""
    with journal.verrou(cours):
        yield _reprendre(cours)


def reprendre(cours: Path) -> Iterator[str]:
    """Termine l'opération interrompue, s'il y en a une, et le dit."""
    if (cours / journal.JOURNAL).exists():
        try:
            with seul(cours) as reprise:
                yield from reprise
        except OSError as erreur:
            raise _arret(erreur) from erreur


def executer(cours: Path, operation: Operation) -> Iterator[str]:
    """Sous `seul`. Le journal ne se clôt qu'après la dernière ligne : affichez-les à mesure."""
    journal.ecrire(cours, operation)
    yield from _appliquer(cours, operation)
    journal.clore(cours)


def _reprendre(cours: Path) -> Iterator[str]:
    if not (operation := journal.lire(cours)):
        return
    for nom in [*operation.ancienne, *operation.nouvelle, str(ORIGINE)]:
        balayer(cours / nom)
    if not (operation.commits and branche.depassee(cours, operation.commits)):
        quoi = "La remise à neuf" if operation.remplacer else "La mise à jour du cours"
        lignes = _appliquer(cours, operation)
        yield f"{quoi} avait été interrompue : elle est maintenant terminée."
        yield from lignes
    journal.clore(cours)


def _appliquer(cours: Path, operation: Operation) -> list[str]:
    abri = Sauvegarde(cours / operation.sauvegarde)
    try:
        if operation.remplacer:
            lignes = _remplacer(cours, operation, abri)
        else:
            lignes = list(reporter(cours, operation.ancienne, operation.nouvelle, abri))
            lignes += operation.conclusion
        for fichier in filter(Path.is_file, map(cours.joinpath, operation.executables)):
            mode = fichier.stat().st_mode
            fichier.chmod(mode | (mode & 0o444) >> 2)
        if operation.commits:
            lignes += branche.avancer(cours, operation.commits)
        if operation.marque:
            ecrire_l_origine(cours, operation.marque, operation.nouvelle)
    except OSError as erreur:
        if not operation.remplacer:
            raise _arret(erreur) from erreur
        journal.clore(cours)  # le notebook n'a pas changé : il ne reste rien à finir
        raise ErreurAtelier(
            f"{', '.join(operation.nouvelle)} est laissé tel quel ({erreur}) : vérifiez vos "
            "droits sur ce dossier et la place sur le disque."
        ) from erreur
    except KeyboardInterrupt:
        print("Rien n'est perdu : la prochaine commande « atelier » finira.", file=sys.stderr)
        raise
    return lignes


def _remplacer(cours: Path, operation: Operation, abri: Sauvegarde) -> list[str]:
    ((nom, neuf),) = operation.nouvelle.items()
    mien = operation.ancienne.get(nom)
    copie = None if mien is None else abri.garder(nom, mien)
    if lire(cours / nom) not in (None, mien, neuf):
        avis = f"{nom} a été modifié depuis : il est laissé tel quel."
        return [avis if copie is None else f"{avis} Sa version précédente est dans {copie}."]
    # Même à l'identique : c'est sa date qui empêche une réponse validée d'y revenir.
    ecrire_sans_risque(cours / nom, neuf, durable=True)
    return operation.conclusion


def _arret(erreur: OSError) -> ErreurAtelier:
    return ErreurAtelier(
        f"L'écriture du cours s'est arrêtée ({erreur}) : vérifiez vos droits sur ce dossier et la "
        "place sur le disque. Rien n'est perdu : la prochaine commande « atelier » finira."
    )


def main() -> None:
    """Le programme que contient un journal : `python operation.zip COURS`."""
    sys.stdout.reconfigure(errors="replace")  # type: ignore[union-attr]
    try:
        for ligne in reprendre(Path(sys.argv[1])):
            print(ligne, flush=True)
    except ErreurAtelier as erreur:
        print(erreur, file=sys.stderr)
        sys.exit(2)
    except KeyboardInterrupt:
        sys.exit(130)
