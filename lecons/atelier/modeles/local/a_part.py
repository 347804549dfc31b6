"""Une installation dans un autre processus : il s'arrête à tout moment, et rend sa mémoire.

Il écrit une ligne de JSON à chaque progrès, et une dernière s'il échoue.
"""

import json
import subprocess
import sys
from contextlib import suppress
from tempfile import TemporaryFile

import psutil

from atelier.modeles.local.plan import Avancer, preparer
from atelier.socle.erreurs import ErreurAtelier

COMMANDE = [sys.executable, "-m", "atelier.modeles.local.a_part"]
_INTERROMPUE = 130


class Annulee(Exception):
    """L'utilisateur a arrêté l'installation."""


class InstallationAPart:
    def __init__(self, nom: str) -> None:
        self._annulee = False
        self._journal = TemporaryFile()  # noqa: SIM115 (`suivre` le ferme)
        self._processus = psutil.Popen(
            [*COMMANDE, nom], stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, stderr=self._journal
        )

    def suivre(self, avancer: Avancer) -> None:
        """Attend la fin. Lève `Annulee`, ou l'`ErreurAtelier` de l'installation."""
        erreur = ""
        with self._journal:
            with self._processus:
                for ligne in self._processus.stdout:
                    match json.loads(ligne):
                        case {"etape": etape, "pourcent": pourcent}:
                            avancer(etape, pourcent)
                        case {"erreur": phrase}:
                            erreur = phrase
            self._journal.seek(0)
            fin = self._journal.read().decode(errors="replace").strip().rpartition("\n")[2]
        code = self._processus.returncode
        if self._annulee or code == _INTERROMPUE:
            raise Annulee
        if code:
            raise ErreurAtelier(
                erreur
                or f"L'installation s'est arrêtée net (code {code}), peut-être faute de mémoire : "
                f"fermez des programmes, puis recommencez. Le téléchargement est gardé.\n{fin}".strip()
            )

    def annuler(self) -> None:
        """Avec pip, s'il tourne. Rien ne compte comme installé avant la toute dernière écriture."""
        self._annulee = True
        with suppress(psutil.NoSuchProcess):
            for processus in [self._processus, *self._processus.children(recursive=True)]:
                with suppress(psutil.NoSuchProcess):
                    processus.kill()


def installer(nom: str) -> int:
    """Ce qu'exécute l'autre processus."""
    derniere = ""

    def ecrire(**champs: object) -> None:
        nonlocal derniere
        if (ligne := json.dumps(champs)) != derniere:
            derniere = ligne
            print(ligne, flush=True)

    try:
        preparer(nom).executer(lambda etape, pourcent: ecrire(etape=etape, pourcent=pourcent))
    except ErreurAtelier as erreur:
        ecrire(erreur=str(erreur))
        return 2
    except KeyboardInterrupt:  # le bouton d'interruption du notebook atteint aussi ce processus
        return _INTERROMPUE
    return 0


if __name__ == "__main__":
    raise SystemExit(installer(sys.argv[1]))
