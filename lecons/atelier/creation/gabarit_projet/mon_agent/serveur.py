"""Met l'agent en ligne, avec sa page : `python -m mon_agent.serveur --help`."""

import os
from pathlib import Path

from . import PROJET
from .service.commande import executer

DOSSIER = Path(os.environ.get("DOSSIER_DU_SERVICE") or PROJET / "donnees_du_service")

if __name__ == "__main__":
    from .agent import app

    executer(app, DOSSIER)
