"""Met le cours à jour, en gardant vos réponses et votre progression."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from atelier.cli._cours import declarer_le_dossier
from atelier.socle.emplacements import contient_le_moteur, est_un_cours, installe_par_pip
from atelier.socle.erreurs import ErreurAtelier


def declarer(analyseur: ArgumentParser) -> None:
    analyseur.add_argument(
        "edition",
        type=Path,
        nargs="?",
        metavar="EDITION",
        help="le zip ou le dossier d'une nouvelle édition, à ajouter à la vôtre",
    )
    declarer_le_dossier(analyseur)


def executer(options: Namespace) -> int:
    from atelier.installation import clone, dossier, edition, migration, reponses_egarees
    from atelier.installation.mise_a_jour import mettre_a_jour
    from atelier.originaux.git import est_un_clone

    racine = options.cours.racine
    if options.edition:
        for ligne in edition.ajouter(racine, options.edition):
            print(ligne)
        return 0
    if est_un_cours(racine) and not contient_le_moteur(racine):
        raise ErreurAtelier(
            f"{racine} est un cours à vous : « atelier generer » le met à jour. Pour le cours "
            "livré avec atelier, relancez cette commande depuis un autre dossier."
        )
    for ligne in dossier.preparer(options.dossier_du_cours, completer=True):
        print(ligne)
    if dossier.est_depose(racine):
        if not installe_par_pip():
            raise ErreurAtelier("Lancez la commande « atelier actualiser » que pip a installée.")
        print("Pour recevoir une version plus récente du cours : pip install --upgrade.")
    elif est_un_clone(racine):
        try:
            for ligne in clone.actualiser(racine):
                print(ligne)
        except OSError as erreur:
            raise ErreurAtelier(
                f"La mise à jour s'est arrêtée ({erreur}) : vérifiez vos droits sur ce dossier. "
                "Rien n'est perdu."
            ) from erreur
        else:
            print("Le cours est à jour.")
        finally:  # l'interruption qui a égaré des réponses a pu aussi bloquer git
            for ligne in reponses_egarees.signaler(racine):
                print(ligne)
    elif migration.prevoir(racine).nouvelle:  # des leçons recopiées d'une édition plus ancienne
        for ligne in mettre_a_jour(racine):
            print(ligne)
    else:
        raise ErreurAtelier(
            f"{racine} ne vient ni de git ni de pip. Si c'est une édition, ajoutez à cette commande "
            "le zip ou le dossier de la suivante. Sinon, décompressez la nouvelle version dans un "
            "autre dossier, puis copiez-y mon_travail/ et les leçons que vous avez commencées."
        )
    return 0
