"""Lu par le serveur de chaque étudiant, sous son compte."""

import os
import tempfile

from atelier.installation.hub import brancher

c = get_config()  # noqa: F821
# Chaque leçon ouverte garde un noyau, même une fois son onglet fermé : c'est là que va la mémoire.
c.MappingKernelManager.cull_idle_timeout = 1800
c.LabApp.extension_manager = "readonly"

brancher()  # le lien tire le cours comme « atelier actualiser »

# `adk run` écrit son journal dans `agents_log`, lisible par tous, sous le dossier temporaire : dans
# /tmp, seul le premier étudiant pourrait le lancer.
os.environ["TMPDIR"] = tempfile.mkdtemp(prefix="atelier-")
