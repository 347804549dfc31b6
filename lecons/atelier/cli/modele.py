"""Installe un vrai modèle sur cette machine, pour MODEL=local."""

import os
import sys
import time
from argparse import ArgumentParser, Namespace
from pathlib import Path

from atelier.socle.erreurs import ErreurAtelier
from atelier.socle.francais import suggerer


def declarer(analyseur: ArgumentParser) -> None:
    analyseur.set_defaults(action=_lister)
    actions = analyseur.add_subparsers(title="verbes", metavar="ACTION")
    installer = actions.add_parser(
        "installer", help="télécharge un modèle et ce qui le fait tourner"
    )
    installer.add_argument(
        "nom",
        nargs="?",
        default="petit",
        metavar="NOM",
        help="petit (par défaut), grand, ou le chemin d'un fichier GGUF",
    )
    installer.add_argument("--oui", action="store_true", help="ne demande pas de confirmation")
    installer.set_defaults(action=_installer)
    actions.add_parser("lister", help="montre les modèles proposés et installés")
    servir = actions.add_parser("servir", help="sert un modèle à un autre programme")
    servir.add_argument(
        "nom", nargs="?", default="", metavar="NOM", help="par défaut, le dernier installé"
    )
    servir.set_defaults(action=_servir)
    arreter = actions.add_parser("arreter", help="rend la mémoire sans attendre")
    arreter.set_defaults(action=_arreter)
    supprimer = actions.add_parser("supprimer", help="rend la place d'un modèle sur le disque")
    supprimer.add_argument("nom", metavar="NOM")
    supprimer.set_defaults(action=_supprimer)


def executer(options: Namespace) -> int:
    return options.action(options)


def _installer(options: Namespace) -> int:
    from atelier.modeles.local import installation, inventaire, programmes, serveur
    from atelier.modeles.local.offre import OFFRES, en_clair

    nom = options.nom.lower().removeprefix("local/")
    if nom in OFFRES:
        modele = inventaire.trouver(nom) if installation.intact(nom) else None
        print(_decrire(nom))
    else:
        modele = installation.decrire_le_fichier(_fichier(options.nom, nom))
        print(f"{modele.nom} : {modele.chemin}, {en_clair(modele.octets)}. Il reste où il est.")
    if not (llama_cpp := programmes.fonctionnent()):
        print(f"llama.cpp le fera tourner : {en_clair(programmes.OCTETS)}, licence MIT.")
    print(f"Dossier : {inventaire.dossier()}", flush=True)
    if not (modele and llama_cpp) and not options.oui and not _confirmer():
        print("Rien n'a été installé.", file=sys.stderr)
        return 1
    with installation.modifier_le_dossier():
        if not modele:
            installation.verifier_la_place(nom)
        if not llama_cpp:
            print("Installation de llama.cpp…", flush=True)
            programmes.installer()
        if not modele:
            _telecharger(nom)
            print("Préparation du modèle…", flush=True)
            modele = installation.assembler(nom)
        elif nom not in OFFRES:
            # Seul llama.cpp sait si ce fichier est entier, et d'un modèle qu'il connaît.
            print("Essai de chargement…", flush=True)
            serveur.arreter(modele.nom)
            serveur.joindre(modele)
            serveur.arreter(modele.nom)
        inventaire.inscrire(modele)
    print(
        f"Le modèle « {modele.nom} » est installé. Écrivez MODEL=local dans le fichier .env du cours "
        f"(ou MODEL=local/{modele.nom}), puis redémarrez le noyau."
    )
    return 0


def _fichier(demande: str, nom: str) -> Path:
    from atelier.modeles.local.inventaire import installes
    from atelier.modeles.local.offre import OFFRES

    if nom in installes():
        return installes()[nom].chemin
    fichier = Path(os.path.expanduser(demande))
    if "://" in demande or not (nom.endswith(".gguf") or os.path.isfile(fichier)):
        choix = f"Choisissez {', '.join(OFFRES)}, ou un fichier GGUF déjà sur votre disque."
        raise ErreurAtelier(f"« {demande} » n'est pas proposé. {suggerer(nom, OFFRES, choix)}")
    return fichier


def _decrire(nom: str) -> str:
    from atelier.modeles.local.offre import OFFRES, en_clair

    offre = OFFRES[nom]
    return (
        f"{nom} : {offre.depot}, licence {offre.licence}.\n"
        f"  {en_clair(offre.octets)} à télécharger, {en_clair(offre.octets_convertis or offre.octets)} "
        f"sur le disque ensuite, environ {en_clair(offre.memoire)} de mémoire.\n  {offre.aptitudes}"
    )


def _confirmer() -> bool:
    if not (sys.stdin and sys.stdin.isatty() and sys.stdout.isatty()):
        return True
    try:
        return input("Continuer ? [O/n] ").strip().lower() in ("", "o", "oui", "y", "yes")
    except EOFError:
        return False


def _telecharger(nom: str) -> None:
    from atelier.modeles.local.installation import rapatrier
    from atelier.modeles.local.offre import OFFRES, en_clair

    total, terminal, affiche = OFFRES[nom].octets, sys.stdout.isatty(), -1
    pas = 1 if terminal else 10  # dans un journal, une ligne par dixième

    def avancer(octets: int) -> None:
        nonlocal affiche
        part = min(100, 100 * octets // total) // pas * pas
        if part != affiche:
            affiche = part
            barre = f"[{'#' * (part * 30 // 100):.<30}] {part:3} % de {en_clair(total)}"
            print(barre, end="\r" if terminal else "\n", flush=True)

    try:
        rapatrier(nom, avancer)
    finally:
        if terminal:
            print()


def _lister(options: Namespace) -> int:
    from atelier.modeles.local import inventaire, serveur
    from atelier.modeles.local.offre import OFFRES

    installes = inventaire.installes()
    for nom in OFFRES | installes:
        print(_decrire(nom) if nom in OFFRES else f"{nom} : {installes[nom].chemin}")
        if nom not in installes:
            print(f"  Pas installé : atelier modele installer {nom}")
        else:
            print("  Installé, en marche." if serveur.en_marche(nom) else "  Installé, à l'arrêt.")
    if installes:
        print(f"\nMODEL=local désigne le dernier installé : {inventaire.trouver().nom}.")
    return 0


def _servir(options: Namespace) -> int:
    from atelier.modeles.local import inventaire, serveur

    modele = inventaire.trouver(options.nom.lower().removeprefix("local/"))
    joint = serveur.joindre(modele)
    try:
        print(
            f"Le modèle « {modele.nom} » est servi. Copiez ces lignes dans le fichier .env de votre "
            f"projet :\n\nMODEL=openai/local/{modele.nom}\nOPENAI_BASE_URL={joint.url}/v1\n"
            f"OPENAI_API_KEY={joint.cle}\n\nL'adresse et la clé changent à chaque démarrage du "
            "serveur. Laissez ce terminal ouvert ; Ctrl+C pour finir.",
            flush=True,
        )
        while serveur.en_marche(modele.nom, retenir=True) == joint:
            time.sleep(0.5)
    except KeyboardInterrupt:
        print("Il s'arrêtera quand il ne servira plus, ou par « atelier modele arreter ».")
        return 0
    raise ErreurAtelier(
        "Le serveur s'est arrêté, et ces réglages ne valent plus : relancez « atelier modele servir »."
    )


def _arreter(options: Namespace) -> int:
    from atelier.modeles.local import inventaire, serveur

    arretes = [nom for nom in inventaire.installes() if serveur.arreter(nom)]
    print(f"Arrêté : {', '.join(arretes)}." if arretes else "Aucun modèle local n'est en marche.")
    return 0


def _supprimer(options: Namespace) -> int:
    from atelier.modeles.local import installation

    nom = options.nom.lower().removeprefix("local/")
    if not nom:
        raise ErreurAtelier("Nommez le modèle à supprimer : « atelier modele » en donne la liste.")
    with installation.modifier_le_dossier():
        installation.supprimer(nom)
    print(f"Le modèle « {nom} » n'est plus installé.")
    return 0
