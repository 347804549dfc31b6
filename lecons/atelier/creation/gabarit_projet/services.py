"""`adk web` importe ce fichier à son démarrage, quand on le lance depuis ce dossier."""

import mon_agent.services  # noqa: F401
