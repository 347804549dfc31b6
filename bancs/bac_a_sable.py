"""Ce que coûte le confinement : le même script, nu puis sous chaque mécanisme."""

import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from typing import Any

from atelier.bac_a_sable import essayer, mecanismes, run_confined
from atelier.cours import donnees

SURCOUT_MAX_MS = 100
REPETITIONS = 30
COMMANDE = [sys.executable, "leave_balance.py", "--entree", "2025-11-10", "--pris", "3"]
COMMANDE += ["--date", "2026-10-15"]


def main() -> bool:
    with tempfile.TemporaryDirectory() as dossier:
        shutil.copy(donnees("skills", "leave-balance-calculator", "scripts", COMMANDE[1]), dossier)
        lanceurs: dict[str, Callable[[], Any]] = {
            "nu": partial(subprocess.run, COMMANDE, cwd=dossier, capture_output=True, text=True)
        }
        for nom in mecanismes():
            debut = time.perf_counter()
            if raison := essayer(nom):
                print(f"{nom} : non mesuré, {raison}")
                continue
            print(f"{nom} : autotest en {(time.perf_counter() - debut) * 1000:.0f} ms, une fois")
            lanceurs[nom] = partial(run_confined, COMMANDE, dossier, 60, mecanisme=nom)
        durees: dict[str, list[float]] = {nom: [] for nom in lanceurs}
        for _ in range(REPETITIONS):  # En alternance : une charge passagère pèse sur tous.
            for nom, lancer in lanceurs.items():
                debut = time.perf_counter()
                resultat = lancer()
                durees[nom].append((time.perf_counter() - debut) * 1000)
                if '"solde": 6' not in resultat.stdout:
                    print(f"{nom} : le script a échoué. {resultat.stderr}")
                    return False
    nu = statistics.median(durees.pop("nu"))
    print(f"Le script des congés, médiane de {REPETITIONS} exécutions :\n  {'nu':<13}{nu:4.0f} ms")
    surcouts = {nom: statistics.median(mesures) - nu for nom, mesures in durees.items()}
    for nom, surcout in surcouts.items():
        print(f"  {nom:<13}{nu + surcout:4.0f} ms, soit {surcout:+.0f} (cible : +{SURCOUT_MAX_MS})")
    return bool(surcouts) and max(surcouts.values()) <= SURCOUT_MAX_MS
