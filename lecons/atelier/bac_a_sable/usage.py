"""Les deux façons de confiner : lancer une commande, ou dédoubler ce processus."""

import errno
import os
from collections.abc import Callable, Collection, Sequence
from pathlib import Path

from atelier.socle.erreurs import ErreurAtelier

from . import choix
from .lancement import Resultat, dedoubler, lancer
from .politique import BacIndisponible, Politique

_PAR_DEFAUT = Politique()


def _exiger(demande: str) -> str:
    mecanisme = choix.mecanisme_en_vigueur(demande)
    if mecanisme.nom is None:
        raise BacIndisponible(f"Exécution refusée : {mecanisme.description}. {mecanisme.remede}")
    return mecanisme.nom


def run_confined(
    argv: Sequence[str | Path],
    cwd: Path | str,
    timeout: float = 10,
    *,
    politique: Politique = _PAR_DEFAUT,
    mecanisme: str = "",
) -> Resultat:
    """Exécute `argv` dans `cwd`, sans secret, sans réseau et sans accès à vos fichiers.

    Un délai ou un plafond dépassé donne un résultat de code non nul, pas une exception.
    `mecanisme` remplace, pour cet appel, le réglage `ATELIER_BAC_A_SABLE`.
    """
    if isinstance(argv, str | Path) or not argv:
        raise ErreurAtelier('argv attend une liste non vide, comme ["python", "script.py"].')
    commande = [str(argument) for argument in argv]
    if any("\0" in argument for argument in commande):
        return Resultat("", "Un argument contient le caractère nul : retirez-le.\n", 126)
    try:
        return lancer(_exiger(mecanisme), commande, cwd, timeout, politique)
    except OSError as erreur:
        if erreur.errno != errno.E2BIG:
            raise
        return Resultat("", "Un argument est trop long : passez-le dans un fichier.\n", 126)


def fork_confined(
    fonction: Callable[[], object],
    cwd: Path | str,
    timeout: float = 10,
    *,
    politique: Politique = _PAR_DEFAUT,
    garder: Collection[int] = (),
) -> Resultat:
    """Appelle `fonction` dans une copie confinée de ce processus, qui garde ses imports.

    La copie hérite de toute la mémoire : démarrez le processus avec `environnement_propre` et
    n'y chargez aucun secret. Des fichiers ouverts, elle ne conserve que les descripteurs de
    `garder`. Seul Landlock sait confiner un processus déjà lancé : sans lui, lève
    `BacIndisponible`, et `run_confined` reste possible.
    """
    if not hasattr(os, "fork"):
        raise BacIndisponible("Ce système n'a pas fork : employez run_confined.")
    nom = _exiger("")
    if nom != "aucun":
        if raison := choix.essayer("landlock"):
            raise BacIndisponible(f"Landlock manque ({raison}) : employez run_confined.")
        nom = "landlock"

    def dans_la_copie() -> None:
        choix.essayer.cache_clear()  # Ce qui marchait dehors ne marche pas forcément dedans.
        fonction()

    return dedoubler(nom, dans_la_copie, cwd, timeout, politique, garder)
