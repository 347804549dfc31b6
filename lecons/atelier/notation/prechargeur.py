"""Le processus qui charge ADK une fois, puis se dédouble dans le bac à sable pour chaque copie.

Il ne lit jamais une copie, seulement le nom de son dossier : la suivante n'hérite de rien.
"""

import asyncio
import gc
import io
import json
import sys
import warnings
from contextlib import redirect_stdout, suppress
from pathlib import Path
from typing import Any

from atelier.bac_a_sable import Politique, fork_confined
from atelier.cours import cours_courant
from atelier.cours.courant import ouvrir_la_lecon
from atelier.exercices import registre
from atelier.modeles import par_regles
from atelier.notation import interprete
from atelier.notation.noyau import noyau
from atelier.socle.ramasse_miettes import espacer_les_collectes


def chauffer(lecon: str, imports: list[str]) -> None:
    """Fait d'avance ce que chaque copie referait : les imports de la leçon, et un premier tour."""
    noyau()
    cours = cours_courant()
    ouvrir_la_lecon(cours, cours.lecon(lecon))
    for exercice in cours.lecon(lecon).exercices:
        registre.trouver(exercice.id, cours)
    for nom in cours.lecon(lecon).regles:
        par_regles.charger(cours, nom, cours.lecon(lecon))
    with warnings.catch_warnings(action="ignore"), redirect_stdout(io.StringIO()):
        for instruction in imports:
            with suppress(Exception):  # un module que la leçon écrit elle-même
                exec(instruction, {})
        asyncio.run(_premier_tour())


async def _premier_tour() -> None:
    from google.adk.agents import Agent
    from google.adk.tools import ToolContext

    from atelier import Conversation, ModeleFaux, ModeleScripte, appel

    def retenir(mot: str, tool_context: ToolContext) -> dict:
        """Retient un mot."""
        tool_context.state["user:mot"] = mot
        return {"mot": mot}

    for modele in (ModeleScripte([appel("retenir", mot="bonjour"), "Fait."]), ModeleFaux()):
        agent = Agent(name="essai", model=modele, instruction="{user:mot?}", tools=[retenir])
        await Conversation(agent).essayer("Bonjour")


def main() -> None:
    """Sert les dossiers lus sur l'entrée, ou joue la copie du dossier courant."""
    espacer_les_collectes()
    gc.disable()
    reglages: dict[str, Any] = json.loads(Path(sys.argv[1]).read_bytes())
    reponses = sys.stdout
    chauffer(reglages["lecon"], reglages["imports"])
    gc.freeze()  # Sinon le ramasse-miettes de chaque copie recopierait toute la mémoire partagée.
    gc.enable()
    if not reglages["servir"]:
        interprete.main()
    for ligne in sys.stdin:
        dossier, delai, politique = json.loads(ligne)
        issue = fork_confined(interprete.main, dossier, delai, politique=Politique(**politique))
        print(
            json.dumps([issue.returncode, issue.arret, issue.stderr[-300:]]),
            file=reponses,
            flush=True,
        )


if __name__ == "__main__":
    main()
