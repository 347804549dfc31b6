"""Les appels système de Linux que Python n'expose pas."""

import ctypes
import os
import sys

PR_SET_PDEATHSIG = 1
PR_SET_CHILD_SUBREAPER = 36
PR_SET_NO_NEW_PRIVS = 38

if sys.platform == "linux":
    _libc = ctypes.CDLL(None, use_errno=True)
    _libc.syscall.restype = ctypes.c_long


def _appeler(fonction: str, *arguments: int | bytes | None) -> int:
    valeurs = [ctypes.c_long(a) if isinstance(a, int) else a for a in arguments]
    resultat = getattr(_libc, fonction)(*valeurs)
    if resultat < 0:
        code = ctypes.get_errno()
        raise OSError(code, os.strerror(code))
    return resultat


def syscall(numero: int, *arguments: int | bytes | None) -> int:
    """Un appel système, par son numéro. Un échec lève `OSError`."""
    return _appeler("syscall", numero, *arguments)


def prctl(option: int, valeur: int) -> None:
    """Règle un attribut du processus."""
    _appeler("prctl", option, valeur, 0, 0, 0)


def renoncer_aux_privileges() -> None:
    """Même lancé par root, le processus perd toute capacité, et aucun `exec` ne lui en rend."""
    prctl(PR_SET_NO_NEW_PRIVS, 1)
    entete = bytes((ctypes.c_uint32 * 2)(0x20080522, 0))
    _appeler("capset", entete, bytes(24))
