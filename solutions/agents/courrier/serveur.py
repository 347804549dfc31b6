"""Met l'agent du courrier en ligne : `python -m solutions.agents.courrier.serveur --help`."""

import os
from functools import partial

from atelier.modeles import exemples
from atelier.service.commande import executer
from atelier.socle.reglages import lire_env

from .agent import DOSSIER, REGLES, app
from .remboursement import preparer_le_registre

if __name__ == "__main__":
    # Le service ne lit que l'environnement : `.env` le complète.
    for nom, valeur in lire_env().items():
        if valeur and not os.environ.get(nom):
            os.environ[nom] = valeur
    executer(
        app,
        DOSSIER,
        exemples=exemples.pour(app.root_agent, REGLES, maximum=None),
        preparer=partial(preparer_le_registre, dossier=DOSSIER),
    )
