"""Réunit les notes de plusieurs devoirs en une note pour le semestre."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from atelier.cli._terminal import dire


def declarer(analyseur: ArgumentParser) -> None:
    option = analyseur.add_argument
    option("fichier", type=Path, metavar="FICHIER.toml", help="les devoirs et leurs coefficients")
    option("--sortie", type=Path, required=True, metavar="DOSSIER", help="où écrire le bulletin")


def executer(options: Namespace) -> int:
    from atelier.bulletin import etudiants, phrases, rapports, resultats, semestre
    from atelier.bulletin.moyenne import Bulletin

    declare = semestre.lire(options.fichier)
    classe = etudiants.reunir({dossier: resultats.lire(dossier) for dossier in declare.dossiers})
    bulletins = [Bulletin.de(etudiant, declare.devoirs) for etudiant in classe]
    for avis in [*phrases.avis(bulletins), *rapports.ecrire(declare, bulletins, options.sortie)]:
        dire(avis)
    notes = sum(bulletin.note is not None for bulletin in bulletins)
    print(f"Étudiants notés : {notes} sur {len(bulletins)}.")
    print(f"Ouvrez {options.sortie / 'bulletin.csv'} ; leurs pages sont à côté, dans etudiants/.")
    return 0
