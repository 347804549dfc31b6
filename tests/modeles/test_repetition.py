"""Un modèle qui tourne en rond est arrêté ; une répétition qui sert à quelque chose, non."""

import asyncio
import itertools

import pytest
from google.adk.agents import Agent, LoopAgent, ParallelAgent
from google.adk.agents.run_config import RunConfig, StreamingMode
from google.adk.runners import InMemoryRunner
from google.adk.tools import BaseTool
from google.genai import types

from atelier import Conversation, ModeleScripte, appel
from atelier.modeles import imposer_le_faux, plafond
from atelier.modeles.acces import Acces
from atelier.modeles.gemini_local import GeminiLocal
from atelier.modeles.reels import modele_reel
from atelier.modeles.repetition import AppelRepete

pytestmark = pytest.mark.filterwarnings(
    "ignore:.*Agent is deprecated", "ignore:Inheritance class AiohttpClientSession"
)
A, B = appel("lire", page=1), appel("lire", page=2)


def lire(page: int) -> dict:
    """Lit une page."""
    return {"texte": "vide"}


def agent(*script, outils=(lire,)):
    return Agent(name="essai", model=ModeleScripte(script), tools=list(outils))


def jouer(agent, config=None):
    return asyncio.run(Conversation(agent).essayer("Lis.", config))


@pytest.mark.parametrize("mode", [StreamingMode.NONE, StreamingMode.SSE])
@pytest.mark.parametrize(
    ("cycle", "appels"), [([A], 5), ([["Je lis.", A]], 5), ([[A, B]], 10), ([A, B], 10)]
)
def test_un_script_qui_tourne_en_rond_est_arrete(cycle, appels, mode):
    trace = jouer(agent(*cycle * 50), RunConfig(streaming_mode=mode))
    assert trace.erreur.startswith("Le modèle tourne en rond : il a appelé lire 5 fois")
    assert len(trace.appels) == len(trace.resultats) == appels
    assert isinstance(trace.exception, AppelRepete)


def test_dans_une_branche_parallele_aussi():
    trace = jouer(ParallelAgent(name="p", sub_agents=[agent(*[A] * 50)]))
    assert trace.erreur.startswith("Le modèle tourne en rond")


def test_un_contexte_glisse_par_adk_ne_cache_pas_la_boucle():
    class Rappel(BaseTool):
        async def process_llm_request(self, *, tool_context, llm_request):
            llm_request._insert_transient_user_content([types.UserContent("Souvenir.")])

    trace = jouer(agent(*[A] * 50, outils=[lire, Rappel(name="rappel", description="")]))
    assert "tourne en rond" in trace.erreur


def test_un_vrai_modele_est_arrete_sous_un_runner_fait_main():
    plafond.remettre_a_zero()
    with GeminiLocal(ModeleScripte([A] * 50)) as simulateur:
        modele = modele_reel(Acces("gemini", simulateur.NOM, simulateur.url, simulateur.cle))
        runner = InMemoryRunner(Agent(name="essai", model=modele, tools=[lire]))
        with pytest.raises(AppelRepete, match="tourne en rond"):
            asyncio.run(runner.run_debug("Lis.", quiet=True))
    assert len(simulateur.requetes) == 6


@pytest.mark.parametrize(
    "script",
    [
        [A] * 5,
        [appel("lire", page=n) for n in range(20)],
        [etape for n in range(10) for etape in (A, appel("lire", page=n + 2))],
    ],
    ids=["cinq fois", "d'autres arguments", "entre d'autres appels"],
)
def test_une_repetition_qui_avance_va_a_son_terme(script):
    assert jouer(agent(*script, "Fini.")).reponse == "Fini."


def test_un_resultat_qui_change_donne_droit_a_trente_appels():
    compte = itertools.count()

    def lire(page: int) -> dict:
        """Lit l'avancement."""
        return {"avancement": next(compte)}

    assert jouer(agent(*[A] * 30, "Fini.", outils=[lire])).reponse == "Fini."
    assert "lire 30 fois de suite" in jouer(agent(*[A] * 99, outils=[lire])).erreur


def test_chaque_passage_d_un_loop_agent_et_chaque_message_repartent_de_zero():
    boucle = LoopAgent(name="boucle", sub_agents=[agent(*[A, "Lu."] * 10)], max_iterations=10)
    trace = jouer(boucle)
    assert (trace.reponse, len(trace.appels)) == ("Lu.", 10)
    conversation = Conversation(agent(*[A, "Lu."] * 10))
    assert {asyncio.run(conversation.dire("Lis.")).reponse for _ in range(10)} == {"Lu."}


def test_qui_fixe_sa_propre_borne_la_garde(monkeypatch):
    script = [*[A] * 12, "Fini."]
    assert len(jouer(agent(*script), RunConfig(max_llm_calls=8)).appels) == 8
    with imposer_le_faux():
        assert jouer(agent(*script)).reponse == "Fini."
    monkeypatch.setenv("ATELIER_MAX_REPETITIONS", "12")
    assert jouer(agent(*script)).reponse == "Fini."
