"""L'agent du banc `service`, sur un modèle factice. Lancé comme un programme, il se met en ligne.

« OUTIL CLÉ » appelle cet outil, qui inscrit sa clé dans le fichier `passages.txt`. Aucun n'est idempotent.
"""

import asyncio
import os
from pathlib import Path

from google.adk.agents import Agent
from google.adk.apps import App
from google.adk.tools import FunctionTool

from atelier import ModeleFaux, appel
from atelier.modeles.demande import Demande, Reponse

LATENCE = float(os.environ.get("LATENCE_DU_BANC", 0))  # du modèle, comme de chaque outil


class Factice(ModeleFaux):
    def decider(self, demande: Demande) -> Reponse:
        if demande.resultats:
            return "C'est noté, et voici une phrase assez longue pour partir en plusieurs morceaux."
        outil, cle = demande.message.split()
        return appel(outil, cle=cle)


async def noter(cle: str) -> dict:
    """Inscrit cette clé."""
    with Path(os.environ["PASSAGES_DU_BANC"]).open("a", encoding="utf-8") as passages:
        print(cle, file=passages)
    await asyncio.sleep(LATENCE)
    return {"statut": "inscrit"}


async def verser(cle: str) -> dict:
    """Inscrit cette clé, après un accord."""
    return await noter(cle)


outils = [noter, FunctionTool(verser, require_confirmation=True)]
root_agent = Agent(name="banc", model=Factice(latence=LATENCE), tools=outils)
app = App(name="banc", root_agent=root_agent)

if __name__ == "__main__":
    from atelier.service.commande import executer

    executer(app, Path(os.environ["DOSSIER_DU_SERVICE"]))
