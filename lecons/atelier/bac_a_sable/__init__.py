"""Exécuter un programme sans lui donner ni la clé, ni vos fichiers, ni le réseau.

Ce que chaque système garantit est décrit dans `docs/bac-a-sable.md`.
"""

from .choix import Mecanisme, essayer, mecanisme_en_vigueur, mecanismes
from .lancement import Resultat
from .politique import BacIndisponible, Politique, environnement_propre
from .usage import fork_confined, run_confined

__all__ = [
    "BacIndisponible",
    "Mecanisme",
    "Politique",
    "Resultat",
    "environnement_propre",
    "essayer",
    "fork_confined",
    "mecanisme_en_vigueur",
    "mecanismes",
    "run_confined",
]
