"""Ce qui tourne dans le bac à sable : les cellules d'une copie, et nos validations.

Il lit `ordre.json` dans son dossier et tient `journal.jsonl`, une ligne avant et après chaque
opération. Quand une opération tue le processus, le journal dit donc laquelle.
"""

import asyncio
import builtins
import faulthandler
import getpass
import io
import json
import os
import re
import signal
import sys
import threading
import traceback
from functools import cache
from pathlib import Path
from typing import Any, NoReturn

from IPython.core.interactiveshell import InteractiveShell
from traitlets.config import Config

from atelier import exercices
from atelier.cours import cours_courant
from atelier.exercices import Cause, juger, registre
from atelier.exercices.causes import classer, expliquer, origine, situer
from atelier.exercices.secrets import CasSecrets
from atelier.exercices.surveillance import PATIENCE, Fil
from atelier.notation.echec import Echec
from atelier.notation.tirage import Tirage

SORTIE_MAX = 1_000_000
ATTENTE = 12  # une cellule qui attend sans calculer a droit à ce multiple de son délai
_INSTALLATION = re.compile(r"\b(pip3?|conda|mamba|uv|apt|apt-get)\b.*\b(install|add)\b")


class Interpreteur(InteractiveShell):
    """IPython, sans noyau Jupyter autour : mêmes commandes, même `await`, aucun affichage."""

    def showtraceback(self, *_: Any, **__: Any) -> None:
        pass

    showsyntaxerror = showindentationerror = enable_gui = showtraceback

    def ask_exit(self) -> NoReturn:
        raise SystemExit

    def system(self, commande: str) -> None:
        if not _INSTALLATION.search(commande):
            self.system_raw(commande)


@cache
def interpreteur() -> InteractiveShell:
    reglages = Config()
    reglages.HistoryManager.enabled = False
    shell = Interpreteur.instance(config=reglages, ast_node_interactivity="none")
    for nom in ("pip", "conda", "mamba", "micromamba", "uv", "matplotlib"):
        shell.register_magic_function(lambda _: None, "line", nom)
    return shell


class Execution(io.TextIOBase):
    """Une exécution de la copie. Elle lui sert aussi de sortie, pour compter ce qui s'y écrit."""

    encoding = "utf-8"

    def __init__(self) -> None:
        ordre = Path("ordre.json")
        self._ordre = json.loads(ordre.read_bytes())
        ordre.unlink()
        self._cours = cours_courant()
        secrets = self._ordre.pop("secrets").items()
        self._secrets = {nom: CasSecrets(**cas).charger(self._cours) for nom, cas in secrets}
        self._journal = open("journal.jsonl", "ab", buffering=0)  # noqa: SIM115
        self._shell = interpreteur()
        self._ecrits = 0
        os.environ["ATELIER_DOSSIER"] = os.path.abspath("travail")
        os.mkdir("lecons")
        os.chdir("lecons")
        sys.path.insert(0, "")
        sys.stdout = sys.stderr = self
        builtins.input = getpass.getpass = self._saisir
        exercices.valider = lambda *_, **__: None

    def write(self, texte: str) -> int:
        self._ecrits += len(texte)
        if self._ecrits > SORTIE_MAX:
            self._abandonner("votre code affiche sans fin : plus d'un million de caractères")
        return len(texte)

    def fileno(self) -> int:
        return 2

    def _saisir(self, *_: Any, **__: Any) -> NoReturn:
        self._abandonner("votre code appelle `input()` : personne n'est au clavier pour répondre")

    def _noter(self, **ligne: Any) -> None:
        self._journal.write(json.dumps(ligne).encode() + b"\n")

    def _abandonner(self, texte: str, cause: Cause = Cause.EXCEPTION) -> NoReturn:
        self._noter(abandon=Echec(cause, texte).en_json())
        os._exit(0)

    async def jouer(self) -> None:
        pid = os.getpid()
        for rang, genre, contenu in self._ordre["operations"]:
            self._ecrits = 0
            self._noter(debut=rang)
            if genre == "validation":
                self._valider(contenu)
            else:
                _armer(self._ordre["delai"] if genre == "etudiant" else 60, ATTENTE)
                await self._executer(contenu, pid)
        self._noter(fin=True)
        os._exit(0)  # sans attendre les fils que la copie a laissés

    async def _executer(self, code: str, pid: int) -> None:
        try:
            python = self._shell.transform_cell(code)
            issue = await self._shell.run_cell_async(code, silent=True, transformed_cell=python)
            erreur = issue.error_before_exec or issue.error_in_exec
        except Exception as exception:
            erreur = exception
        if os.getpid() != pid:  # la cellule a appelé fork
            os._exit(0)
        if isinstance(erreur, MemoryError):
            self._abandonner("votre code épuise la mémoire", Cause.MEMOIRE)
        if erreur and not isinstance(erreur, NotImplementedError):
            grave = isinstance(erreur, SyntaxError | SystemExit)
            self._noter(erreur=self._decrire(erreur).en_json(), grave=grave)

    def _decrire(self, erreur: BaseException) -> Echec:
        if isinstance(erreur, SyntaxError):
            resume = "Python trouve une erreur de syntaxe"
            ligne = f" : `{erreur.text.strip()[:90]}`" if erreur.text else ""
            texte = f"{resume} à la ligne {erreur.lineno}{ligne} ({erreur.msg})"
            return Echec(Cause.EXCEPTION, texte, resume)
        if isinstance(erreur, SystemExit):
            return Echec(Cause.EXCEPTION, "votre code quitte le programme par `sys.exit`")
        texte, cause = expliquer(erreur, self._shell.user_ns), origine(erreur)
        lieu = situer(traceback.walk_tb(cause.__traceback__), self._shell.user_ns)
        nom = (cause.name or "") if isinstance(cause, NameError) else ""
        return Echec(classer(cause), texte, texte.replace(lieu, ""), nom)

    def _valider(self, exercice: str) -> None:
        secrets, delai = self._secrets.get(exercice), registre.trouver(exercice, self._cours).delai
        # `juger` tient ses propres délais ; ceux-ci arrêtent ce qu'il ne peut pas interrompre.
        _armer((3 if secrets else 2) * delai + 2, PATIENCE)
        tirage = Tirage((exercice, self._ordre["graine"]))
        verdict = juger(exercice, self._shell.user_ns, tirage, cours=self._cours, secrets=secrets)
        echecs = [Echec.du_cas(cas).en_json() for cas in verdict.manques]
        self._noter(part=verdict.part, bilan=verdict.bilan, echecs=echecs)
        if Cause.MEMOIRE in verdict.causes or any(
            isinstance(f, Fil) for f in threading.enumerate()
        ):
            os._exit(0)  # la suite mérite un processus sain


def _armer(calcul: float, patience: float) -> None:
    """Laissés à leur effet par défaut, ces signaux tuent même une boucle écrite en C."""
    if sys.platform == "win32":
        faulthandler.dump_traceback_later(calcul * patience, exit=True, file=2)
    else:
        signal.setitimer(signal.ITIMER_PROF, calcul)
        signal.setitimer(signal.ITIMER_REAL, calcul * patience)


def main() -> None:
    # Comme dans Jupyter, une boucle tourne déjà pendant chaque cellule.
    asyncio.new_event_loop().run_until_complete(Execution().jouer())
