"""Nommer ce qui a mal tourné dans une réponse, et à quelle ligne."""

import errno
import linecache
import os
import re
import sqlite3
import traceback
from collections.abc import Iterable
from difflib import get_close_matches
from textwrap import shorten
from types import FrameType
from typing import Any

from atelier.bac_a_sable import BacIndisponible
from atelier.execution import TourEchoue
from atelier.execution.erreurs import decrire_exception, premiere_cause
from atelier.exercices.verdict import Cause
from atelier.socle.erreurs import ErreurAtelier

AWAIT_OUBLIE = "Il manque sans doute un `await` devant l'appel d'une fonction asynchrone."

_PANNES = (errno.ENOSPC, errno.EDQUOT, errno.ENFILE, errno.EIO)


def de_l_apprenant(cadre: FrameType, espace: dict[str, Any]) -> bool:
    """Vrai pour le code du notebook, et pour les fichiers du dossier `_DOSSIER_JUGE`, s'il y en a un."""
    dossier = espace.get("_DOSSIER_JUGE")
    return cadre.f_globals is espace or (
        dossier is not None and cadre.f_code.co_filename.startswith(f"{dossier}{os.sep}")
    )


def situer(cadres: Iterable[tuple[FrameType, int]], espace: dict[str, Any]) -> str:
    """La ligne du notebook la plus proche de l'incident ; `cadres` va du dehors vers le dedans."""
    siens = [(cadre, ligne) for cadre, ligne in cadres if de_l_apprenant(cadre, espace)]
    if not siens:
        return ""
    cadre, ligne = siens[-1]
    code = cadre.f_code
    # Si l'incident est dans une fonction de la leçon, ce n'est plus « votre cellule ».
    meme_cellule = code.co_filename == siens[0][0].f_code.co_filename
    lieu = "de votre cellule" if meme_cellule else f"de la cellule qui définit `{code.co_name}`"
    if cadre.f_globals is not espace:
        lieu = f"de {os.path.basename(code.co_filename)}"
        linecache.checkcache(code.co_filename)
    texte = linecache.getline(code.co_filename, ligne or 0).strip()
    return f" (ligne {ligne} {lieu}{f' : `{texte[:90]}`' if texte else ''})"


def origine(exception: BaseException) -> BaseException:
    """L'exception de départ, sous celles qui l'emballent."""
    if isinstance(exception, TourEchoue) and exception.trace.exception:
        exception = exception.trace.exception
    return premiere_cause(exception)


def classer(exception: BaseException) -> Cause:
    from httpx import TransportError

    cause = origine(exception)
    if isinstance(cause, MemoryError):
        return Cause.MEMOIRE
    if _vient_de_la_machine(cause):
        return Cause.MACHINE
    if isinstance(cause, NameError):
        return Cause.NOM_ABSENT
    absentes = FileNotFoundError | ModuleNotFoundError | ConnectionError | TransportError
    if isinstance(cause, absentes | PermissionError | sqlite3.OperationalError):
        return Cause.RESSOURCE_ABSENTE
    # Python n'a pas de type pour une coroutine prise pour son résultat : seul son message le dit.
    if not isinstance(cause, ErreurAtelier) and re.search(r"\bcoroutine\b", _detailler(cause)):
        return Cause.AWAIT_OUBLIE
    return Cause.EXCEPTION


def _vient_de_la_machine(cause: BaseException) -> bool:
    if isinstance(cause, ErreurAtelier) and isinstance(cause.__cause__, OSError):
        cause = cause.__cause__
    if isinstance(cause, sqlite3.OperationalError):
        return getattr(cause, "sqlite_errorcode", 0) == sqlite3.SQLITE_FULL
    if isinstance(cause, OSError):
        return cause.errno in _PANNES
    return isinstance(cause, BacIndisponible)


def _detailler(cause: BaseException) -> str:
    """Le message d'une exception ; celui de Pydantic, long et en anglais, est résumé."""
    from pydantic import ValidationError

    if not isinstance(cause, ValidationError):
        return shorten(str(cause), 300, placeholder="…")
    erreur = cause.errors()[0]
    champ = f"`{erreur['loc'][0]}`" if erreur["loc"] else ""
    if erreur["type"] == "extra_forbidden":
        return f"`{cause.title}` n'a pas de champ {champ}"
    if erreur["type"] == "missing":
        return f"`{cause.title}` exige le champ {champ}"
    recu = shorten(repr(erreur["input"]), 80, placeholder="…")
    refus = f"`{recu}` pour {champ}" if champ else "ce qu'il reçoit"
    return f"`{cause.title}` refuse {refus} ({shorten(erreur['msg'], 200, placeholder='…')})"


def _nom_proche(erreur: NameError, espace: dict[str, Any]) -> str:
    cadres = [cadre for cadre, _ in traceback.walk_tb(erreur.__traceback__)]
    if not erreur.name or not cadres or not de_l_apprenant(cadres[-1], espace):
        return ""
    connus = [*cadres[-1].f_code.co_varnames, *cadres[-1].f_globals, *cadres[-1].f_builtins]
    proches = get_close_matches(erreur.name, {*connus} - {erreur.name}, n=1, cutoff=0.8)
    return f"Est-ce une faute de frappe pour `{proches[0]}` ?" if proches else ""


def expliquer(exception: BaseException, espace: dict[str, Any]) -> str:
    """La suite d'une phrase qui commence par la situation : « Avec…, votre code lève… »."""
    cause = origine(exception)
    lieu = situer(traceback.walk_tb(cause.__traceback__), espace)
    detail = _detailler(cause)
    if isinstance(cause, SystemExit):
        return f"votre code quitte le programme{lieu} : renvoyez une valeur à la place"
    if isinstance(cause, RecursionError):
        return f"votre code s'appelle lui-même sans fin{lieu}"
    if isinstance(cause, ErreurAtelier) or "Context variable not found" in detail:
        return f"l'exécution s'arrête{lieu}. {decrire_exception(cause)}"
    constat = f"votre code lève {type(cause).__name__}{lieu}{f' : {detail}' if detail else ''}"
    if isinstance(cause, NameError) and (proche := _nom_proche(cause, espace)):
        return f"{constat}. {proche}"
    if "asyncio.run() cannot be called" in detail:
        return f"{constat}. Dans un notebook, `await` remplace `asyncio.run`."
    if "'async_generator' object" in detail or "object async_generator" in detail:
        return f"{constat}. Un générateur asynchrone se parcourt avec `async for`."
    if classer(cause) is Cause.AWAIT_OUBLIE:
        return f"{constat}. {AWAIT_OUBLIE}"
    return constat
