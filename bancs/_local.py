"""Ce que partagent les bancs des modèles locaux."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from unittest import mock

import psutil

from atelier.modeles.local import inventaire, serveur


def absent(nom: str) -> bool:
    if nom in inventaire.installes():
        return False
    print(f"Rien n'est mesuré : lancez d'abord « atelier modele installer {nom} ».")
    return True


@contextmanager
def serveur_neuf(nom: str) -> Iterator[serveur.Annonce]:
    """À part de celui des notebooks ouverts : ni son cache ni sa mémoire ne comptent."""
    with (
        tempfile.TemporaryDirectory() as etat,
        mock.patch.dict(os.environ, XDG_STATE_HOME=etat, MODEL=f"local/{nom}"),
    ):
        try:
            yield serveur.joindre(inventaire.trouver(nom))
        finally:
            serveur.arreter(nom)


def pic_de_memoire(pid: int) -> int:
    """Hors de Linux, qui retient le pic, la mémoire résidente du moment."""
    if not psutil.LINUX:
        return psutil.Process(pid).memory_info().rss
    lignes = Path(f"/proc/{pid}/status").read_text().splitlines()
    return next(int(ligne.split()[1]) * 1024 for ligne in lignes if ligne.startswith("VmHWM"))
