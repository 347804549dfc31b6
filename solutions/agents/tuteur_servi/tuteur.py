"""Le tuteur de la leçon 02. Pour déployer ce dossier seul, copiez ici `tuteur/agent.py`."""

import sys
from pathlib import Path

# Le serveur d'ADK ne connaît que le dossier des agents : la racine du cours donne accès au voisin.
sys.path.append(str(Path(__file__).resolve().parents[3]))

from solutions.agents.tuteur.agent import root_agent as root_agent
