"""Ouvre la page où corriger les questions ouvertes, les points et les signalements."""

import signal
import time
import webbrowser
from argparse import ArgumentParser, Namespace
from contextlib import suppress
from pathlib import Path
from threading import Thread

from atelier.cli._cours import declarer_le_cours
from atelier.cli._notes import cours_des_notes, suivre
from atelier.socle.erreurs import ErreurAtelier
from atelier.socle.ramasse_miettes import espacer_les_collectes


def declarer(analyseur: ArgumentParser) -> None:
    option = analyseur.add_argument
    option("notes", type=Path, metavar="NOTES", help="le dossier qu'a écrit « atelier noter »")
    option("--anonyme", action="store_true", help="masque les noms dès l'ouverture")
    option("--sans-navigateur", action="store_true", help="affiche seulement l'adresse")
    declarer_le_cours(analyseur)
    analyseur.set_defaults(choisir_le_cours=_choisir_le_cours)


def _choisir_le_cours(options: Namespace) -> Path:
    from atelier.notation import dossier

    dossier.exiger_des_notes(options.notes)
    return cours_des_notes(options.notes)


def executer(options: Namespace) -> int:
    from atelier.notation.correction.seance import ouvrir
    from atelier.notation.correction.serveur import servir

    espacer_les_collectes()
    with ouvrir(options.notes, options.cours, suivre) as seance:
        with servir(seance) as adresse, suppress(KeyboardInterrupt):
            for arret in signal.Signals:
                # Fermer le terminal vaut Ctrl + C, sauf sous nohup.
                if (
                    arret.name in ("SIGTERM", "SIGHUP")
                    and signal.getsignal(arret) != signal.SIG_IGN
                ):
                    signal.signal(arret, signal.default_int_handler)
            adresse += "?anonyme" if options.anonyme else ""
            print(f"La page de correction est à cette adresse, à garder pour vous :\n{adresse}")
            print("Chaque décision est enregistrée aussitôt. Pour finir, tapez Ctrl + C.")
            if not options.sans_navigateur:
                # Un navigateur en mode texte, ou nommé par BROWSER, ne rend pas la main.
                Thread(target=webbrowser.open, args=[adresse], daemon=True).start()
            while True:
                time.sleep(0.25)
                seance.veiller()
        try:
            if not seance.a_jour:
                seance.publier()
        except ErreurAtelier as erreur:
            raise ErreurAtelier(
                f"{erreur}\nVos décisions sont gardées : « atelier noter --sortie {options.notes} » "
                "les reportera dans les notes."
            ) from None
    restantes = sum(ligne.a_corriger for ligne in seance.bilan.releve.lignes)
    print(f"Les fichiers de {options.notes} sont à jour. Notes encore à corriger : {restantes}.")
    return 0
