"""Installe un vrai modèle sur cette machine, pour MODEL=local."""

import sys
import time
from argparse import ArgumentParser, Namespace
from contextlib import closing

from atelier.socle.erreurs import ErreurAtelier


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
        help="grand (recommandé), petit (par défaut), ou le chemin d'un fichier GGUF",
    )
    installer.add_argument("--oui", action="store_true", help="ne demande pas de confirmation")
    installer.set_defaults(action=_installer)
    actions.add_parser("lister", help="montre les modèles proposés et installés")
    servir = actions.add_parser("servir", help="sert un modèle à un autre programme")
    servir.add_argument(
        "nom", nargs="?", default="", metavar="NOM", help="par défaut, celui de MODEL=local"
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
    from atelier.modeles.local.plan import preparer
    from atelier.modeles.recommandation import PANNEAU

    plan = preparer(options.nom)
    print(plan.annoncer(), flush=True)
    if plan.telecharge and not options.oui and not _confirmer():
        print("Rien n'a été installé.", file=sys.stderr)
        return 1
    with closing(_Barre()) as barre:
        plan.executer(barre.avancer)
    print(
        f"Le modèle « {plan.nom} » est installé. Choisissez-le {PANNEAU}, ou écrivez "
        f"MODEL=local/{plan.nom} dans le fichier .env du cours. Puis redémarrez le noyau."
    )
    return 0


def _confirmer() -> bool:
    if not (sys.stdin and sys.stdin.isatty() and sys.stdout.isatty()):
        return True
    try:
        return input("Continuer ? [O/n] ").strip().lower() in ("", "o", "oui", "y", "yes")
    except EOFError:
        return False


class _Barre:
    """Dans un terminal, elle se récrit sur sa ligne ; dans un journal, une ligne par dixième."""

    def __init__(self) -> None:
        self._terminal = sys.stdout.isatty()
        self._ligne = ""

    def avancer(self, etape: str, pourcent: int | None) -> None:
        if pourcent is None:
            self.close()
            print(f"{etape}…", flush=True)
            return
        if not self._terminal:
            pourcent -= pourcent % 10
        ligne = f"[{'#' * (pourcent * 30 // 100):.<30}] {pourcent:3} %"
        if ligne != self._ligne:
            self._ligne = ligne
            print(ligne, end="\r" if self._terminal else "\n", flush=True)

    def close(self) -> None:
        if self._terminal and self._ligne:
            print()
        self._ligne = ""


def _lister(options: Namespace) -> int:
    from atelier.modeles.local import inventaire, serveur
    from atelier.modeles.local.offre import OFFRES

    installes = inventaire.installes()
    for nom in OFFRES | installes:
        print(OFFRES[nom].decrire(nom) if nom in OFFRES else f"{nom} : {installes[nom].chemin}")
        if nom not in installes:
            print(f"  Pas installé : atelier modele installer {nom}")
        else:
            print("  Installé, en marche." if serveur.en_marche(nom) else "  Installé, à l'arrêt.")
    if installes:
        print(f"\nMODEL=local désigne : {inventaire.trouver().nom}.")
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
