"""Lire un PDF dans un processus à part : un fil ne s'arrête pas, et ralentit tout le serveur."""

import asyncio
import json
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from weakref import WeakValueDictionary

PROGRAMME = Path(__file__).with_name("texte_du_pdf.py")
PAGES_MAX = 50
DUREE_MAX = 10  # secondes, pour une lecture
ATTENTE_MAX = 40  # secondes, file d'attente comprise
MEMOIRE_MAX = 400_000_000  # octets, pour une lecture ; la limite ne vaut que sous Linux
LECTEURS_MAX = 4

TROP_LOURD = "ce PDF est trop lourd à lire. Un conseiller doit le regarder."
_lecteurs = ThreadPoolExecutor(LECTEURS_MAX)
_verrous: WeakValueDictionary[tuple, asyncio.Lock] = WeakValueDictionary()


async def lire_le_pdf(octets: bytes, personne: str, caracteres: int) -> str:
    """Le texte, jusqu'à la page qui dépasse `caracteres`. Lève `ValueError`, avec la raison."""
    boucle = asyncio.get_running_loop()
    # Une personne n'occupe qu'un lecteur à la fois : les autres restent à ses collègues.
    verrou = _verrous.setdefault((boucle, personne), asyncio.Lock())
    try:
        async with asyncio.timeout(ATTENTE_MAX), verrou:
            lecture = await boucle.run_in_executor(_lecteurs, _lancer, octets, caracteres)
    except TimeoutError:
        raise ValueError("trop de PDF attendent d'être lus. Réessayez dans une minute.") from None
    return _assembler(*lecture)


def _lancer(octets: bytes, caracteres: int) -> tuple[list[dict], bool]:
    """Les lignes qu'a écrites le programme, et s'il a pu finir."""
    limites = [caracteres, PAGES_MAX, DUREE_MAX, MEMOIRE_MAX]
    commande = [sys.executable, "-P", str(PROGRAMME), *map(str, limites)]
    try:
        fin = subprocess.run(
            commande,
            input=octets,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            timeout=DUREE_MAX,
        )
        sortie, acheve = fin.stdout, fin.returncode == 0
    except subprocess.TimeoutExpired as arret:
        sortie, acheve = arret.stdout or b"", False
    return [json.loads(ligne) for ligne in sortie.split(b"\n")[:-1]], acheve


def _assembler(lignes: list[dict], acheve: bool) -> str:
    if lignes and "erreur" in lignes[-1]:
        raise ValueError(lignes[-1]["erreur"])
    textes = [ligne["texte"] for ligne in lignes]
    if not any(textes):
        scan = "ce PDF n'a pas de texte, comme un scan. Un conseiller doit le regarder."
        raise ValueError(scan if acheve else TROP_LOURD)
    textes = [t or f"[Page {n} : aucun texte lisible.]" for n, t in enumerate(textes, 1)]
    if (pages := lignes[0]["pages"]) > PAGES_MAX:
        textes.insert(0, f"[Seules les {PAGES_MAX} premières pages sur {pages} sont lues.]")
    if not acheve:
        textes.append(f"[Lecture arrêtée après la page {len(lignes)} sur {pages} : {TROP_LOURD}]")
    return "\n".join(textes)
