"""La commande `adk` importe le fichier de ce nom à son démarrage, avant l'agent et hors de son paquet."""

import os
import sys
from pathlib import Path

# Le projet lit lui-même son `.env` : ADK ne sait le lire qu'en UTF-8.
os.environ["ADK_DISABLE_LOAD_DOTENV"] = "1"
sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

from mon_agent.modeles import choisir_modele  # noqa: E402

choisir_modele()  # un réglage faux arrête la commande tout de suite, et non au premier message
