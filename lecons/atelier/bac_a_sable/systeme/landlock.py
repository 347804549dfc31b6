"""Landlock : le processus renonce lui-même à tout fichier qui n'est pas sur sa liste."""

import os
import stat
import struct
from collections.abc import Iterable

from . import Confinement
from .linux import syscall

_CREER, _AJOUTER, _RESTREINDRE = 444, 445, 446

_EXECUTER, _ECRIRE, _LIRE, _LISTER = 1, 2, 4, 8
_CREER_PERIPHERIQUE = 1 << 6 | 1 << 11
_TRONQUER, _IOCTL = 1 << 14, 1 << 15
_DROITS_DE_FICHIER = _EXECUTER | _ECRIRE | _LIRE | _TRONQUER | _IOCTL
_ECOUTER, _CONNECTER = 1, 2
_SOCKETS_ABSTRAITS_ET_SIGNAUX = 3

_TOUJOURS = ("/dev/zero", "/dev/random", "/dev/urandom", "/sys/devices/system/cpu")
# DuckDB et IPython y lisent la mémoire et les cœurs dont ils disposent.
_POUR_UN_NOTEBOOK = ("/proc/self", "/proc/cpuinfo", "/proc/meminfo", "/proc/stat", "/sys/fs/cgroup")


def version() -> int:
    """La version de Landlock qu'offre le noyau. Lève `OSError` s'il n'en offre pas."""
    try:
        return syscall(_CREER, None, 0, 1)
    except OSError as erreur:
        raise OSError(f"ce noyau n'offre pas Landlock ({erreur.strerror})") from erreur


def _autoriser(regles: int, chemin: str, droits: int) -> None:
    try:
        cible = os.open(chemin, os.O_PATH)
    except (FileNotFoundError, PermissionError):
        return
    if not stat.S_ISDIR(os.fstat(cible).st_mode):
        droits &= _DROITS_DE_FICHIER
    syscall(_AJOUTER, regles, 1, struct.pack("=Qi", droits, cible), 0)
    os.close(cible)


def restreindre(confinement: Confinement, abi: int, ports: Iterable[int]) -> None:
    """Applique le confinement au processus et à sa descendance, sans retour possible."""
    tous = (1 << {1: 13, 2: 14, 3: 15, 4: 15}.get(abi, 16)) - 1
    reseau = _ECOUTER | _CONNECTER if abi >= 4 else 0
    portee = _SOCKETS_ABSTRAITS_ET_SIGNAUX if abi >= 6 else 0
    regles = syscall(_CREER, struct.pack("=QQQ", tous, reseau, portee), 24, 0)
    annexes = _TOUJOURS + (_POUR_UN_NOTEBOOK if confinement.imbrication else ())
    for chemin in (*confinement.lecture, *annexes):
        _autoriser(regles, chemin, _EXECUTER | _LIRE | _LISTER)
    for chemin in confinement.sommaires:
        _autoriser(regles, chemin, _LISTER)
    for chemin in (*confinement.ecriture, "/dev/null"):
        _autoriser(regles, chemin, tous & ~_CREER_PERIPHERIQUE)
    if reseau:
        for port in ports:
            syscall(_AJOUTER, regles, 2, struct.pack("=QQ", reseau, port), 0)
    syscall(_RESTREINDRE, regles, 0)
    os.close(regles)
