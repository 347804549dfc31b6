"""L'assistant d'Atelier Nord, qui délègue par A2A l'évaluation des fournisseurs."""

import asyncio
from collections.abc import AsyncGenerator
from functools import cache, lru_cache

from google.adk.a2a.utils.agent_to_a2a import to_a2a
from google.adk.agents import Agent, BaseAgent
from google.adk.agents.invocation_context import InvocationContext
from google.adk.agents.remote_a2a_agent import RemoteA2aAgent
from google.adk.events import Event
from google.adk.runners import InMemoryRunner
from google.adk.tools import AgentTool
from google.genai import types

from atelier import choisir_modele, donnees, dossier_personnel
from atelier.cours.voisins import importer_voisin
from atelier.execution.serveur import Serveur, servir

from .encadrement import guider_l_accueil, verifier_la_demande

build_agent = importer_voisin(__file__, "assistant.agent").build_agent
creer_pipeline = importer_voisin(__file__, "fournisseurs.agent").creer_pipeline
encadrer_le_circuit = importer_voisin(__file__, "fournisseurs.encadrement").encadrer_le_circuit

CARTE = "/.well-known/agent-card.json"
DESCRIPTION = "Évalue le risque d'un fournisseur. La demande doit en nommer un, et un seul."
INJOIGNABLE = "Le service des fournisseurs ne répond pas : aucune évaluation n'est disponible."


class Guichet(BaseAgent):
    """Fait travailler un agent dans une session à part, et ne publie que son dernier message."""

    interne: BaseAgent

    async def _run_async_impl(self, ctx: InvocationContext) -> AsyncGenerator[Event, None]:
        runner = InMemoryRunner(agent=self.interne)
        session = await runner.session_service.create_session(
            app_name=runner.app_name, user_id="a2a"
        )
        tour = runner.run_async(user_id="a2a", session_id=session.id, new_message=ctx.user_content)
        contenus = [evenement.content async for evenement in tour if evenement.content]
        yield Event(author=self.name, invocation_id=ctx.invocation_id, content=contenus[-1])


class Filet(BaseAgent):
    """Rend la réponse de son sous-agent si elle arrive à temps et sans erreur."""

    delai: float

    async def _run_async_impl(self, ctx: InvocationContext) -> AsyncGenerator[Event, None]:
        try:
            async with asyncio.timeout(self.delai):
                evenements = [e async for e in self.sub_agents[0].run_async(ctx)]
        except TimeoutError:
            evenements = []
        if not evenements or any(e.error_code for e in evenements):
            aveu = types.ModelContent(INJOIGNABLE)
            evenements = [Event(author=self.name, invocation_id=ctx.invocation_id, content=aveu)]
        for evenement in evenements:
            yield evenement


def relier(assistant: Agent, fournisseurs: BaseAgent) -> Agent:
    """Une copie de l'assistant, qui sait en plus consulter l'agent des fournisseurs."""
    ajouts = {
        "name": "accueil",
        "tools": [*assistant.tools, AgentTool(fournisseurs)],
        "before_model_callback": [*assistant.canonical_before_model_callbacks, guider_l_accueil],
        "before_tool_callback": [*assistant.canonical_before_tool_callbacks, verifier_la_demande],
    }
    return assistant.clone(update=ajouts)


circuit = encadrer_le_circuit(creer_pipeline(choisir_modele(regles=["fournisseurs"])))
guichet = Guichet(name="fournisseurs", description=DESCRIPTION, interne=circuit)


@cache
def lancer_le_serveur() -> Serveur:
    """Pour tenir en une commande, l'agent lance lui-même le service distant, sur un port libre."""
    return servir(__name__, lambda port: to_a2a(guichet, host="127.0.0.1", port=port))


@lru_cache(maxsize=1)
def client_a2a(boucle: asyncio.AbstractEventLoop) -> RemoteA2aAgent:
    """Un par boucle d'événements : ses connexions ne survivent pas à la sienne."""
    return RemoteA2aAgent(name="distant", agent_card=lancer_le_serveur().url + CARTE)


class Distant(BaseAgent):
    """Transmet la demande au service, qui ne démarre qu'à la première."""

    async def _run_async_impl(self, ctx: InvocationContext) -> AsyncGenerator[Event, None]:
        async for evenement in client_a2a(asyncio.get_running_loop()).run_async(ctx):
            yield evenement


MODELE = choisir_modele(regles=["accueil", "assistant"])
distant = Distant(name="distant")
root_agent = relier(
    build_agent(donnees("skills"), MODELE, dossier_personnel("documents")),
    Filet(name="fournisseurs", description=DESCRIPTION, sub_agents=[distant], delai=180),
)
