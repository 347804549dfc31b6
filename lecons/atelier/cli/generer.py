"""Écrit les notebooks à partir de leurs sources."""

from argparse import ArgumentParser, Namespace
from datetime import datetime

from atelier.reglages import dossier_personnel, ecrire_sans_risque, racine


def declarer(analyseur: ArgumentParser) -> None:
    option = analyseur.add_argument
    option("lecons", nargs="*", metavar="LECON", help="numéros des leçons ; toutes par défaut")
    option("--verifier", action="store_true", help="n'écrit rien ; échoue si un fichier est périmé")
    option("--strict", action="store_true", help="échoue aussi si un notebook a été retouché")
    option("--forcer", action="store_true", help="remplace un notebook travaillé, après sauvegarde")


def executer(options: Namespace) -> int:
    from atelier.generation.ecriture import generer

    en_defaut = 0
    for fichier in generer(racine(), options.lecons):
        nom, statut = fichier.chemin.relative_to(racine()), fichier.statut()
        if statut == "à jour":
            continue
        if statut == "travaillé" and (options.verifier or not options.forcer):
            print(f"{nom} contient du travail : il est laissé tel quel.")
            en_defaut += options.strict
        elif options.verifier:
            print(f"{nom} est périmé : lancez « atelier generer ».")
            en_defaut += 1
        else:
            if statut == "travaillé":
                dossier = dossier_personnel("sauvegardes", f"{datetime.now():%Y-%m-%d_%H%M%S_%f}")
                ecrire_sans_risque(dossier / nom, fichier.chemin.read_bytes())
                print(f"{nom} est sauvegardé dans {dossier}.")
            ecrire_sans_risque(fichier.chemin, fichier.contenu)
            print(f"{nom} est écrit.")
    if not en_defaut:
        print("Aucun notebook n'est périmé.")
    return 1 if en_defaut else 0
