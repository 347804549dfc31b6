"""Importer un agent depuis un autre, de quelque façon que celui-ci ait été chargé.

Aucun `import` ordinaire ne convient partout : `adk web` met le dossier des agents dans `sys.path`,
un test y met la racine du cours, et `adk eval` n'y met rien.
"""

import hashlib
import importlib
import sys
from importlib.machinery import ModuleSpec
from importlib.util import module_from_spec
from pathlib import Path
from types import ModuleType

from atelier.socle.erreurs import ErreurAtelier


def importer_voisin(fichier: str, module: str) -> ModuleType:
    """Le `module` (« mon_agent.agent ») d'un agent rangé à côté de celui qui contient `fichier`."""
    agents, voisin = Path(fichier).resolve().parents[1], module.partition(".")[0]
    if not (agents / voisin).is_dir():
        raise ErreurAtelier(f"{fichier} a besoin de l'agent {voisin} : copiez-le dans {agents}.")
    return importlib.import_module(f"{_paquet(agents)}.{module}")


def _paquet(agents: Path) -> str:
    """Le nom du paquet qui réunit ces agents. S'il est déjà importé, rien n'est chargé en double."""
    habituel = ".".join(agents.parts[-2:])
    if agents in (Path(p).resolve() for p in getattr(sys.modules.get(habituel), "__path__", [])):
        return habituel
    nom = f"agents_{hashlib.sha256(bytes(agents)).hexdigest()[:8]}"
    spec = ModuleSpec(nom, None, is_package=True)
    spec.submodule_search_locations = [str(agents)]
    sys.modules.setdefault(nom, module_from_spec(spec))
    return nom
