"""Met l'agent du courrier en ligne : `python -m solutions.agents.courrier.serveur --help`."""

import os
from pathlib import Path

from .agent import app
from .service.commande import executer

DOSSIER = Path(os.environ.get("DOSSIER_DU_SERVICE") or Path(__file__).parent / ".adk" / "service")

if __name__ == "__main__":
    executer(app, DOSSIER)
