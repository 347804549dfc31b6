import asyncio

import pytest
from google.adk.agents import Agent
from google.adk.apps import App
from google.adk.models import BaseLlm, LlmResponse
from google.genai import types

from atelier import Conversation, ModeleFaux, ModeleScripte
from solutions.agents.courrier.commandes import consulter_la_commande
from solutions.agents.courrier.memoire import creer_la_compaction
from solutions.agents.courrier.tri import CONSIGNE, classer_le_courriel

REGLES = ["courrier", "courrier_memoire"]


def application(modele, outils, **seuil):
    agent = Agent(name="courrier", model=modele, instruction=CONSIGNE, tools=outils)
    compaction = creer_la_compaction(ModeleFaux(regles=REGLES), **seuil)
    return App(name="courrier", root_agent=agent, events_compaction_config=compaction)


def resumes(session):
    return [e.actions.compaction for e in session.events if e.actions.compaction]


def test_une_longue_conversation_reste_sous_le_seuil_et_le_faux_avoue_ce_qu_il_perd():
    outils = [classer_le_courriel, consulter_la_commande]
    conversation = Conversation(application(ModeleFaux(regles=REGLES), outils, seuil=600))

    async def scene():
        await conversation.dire("Où en est la commande C-304 ?")
        for _ in range(12):
            trace = await conversation.dire("Ma commande C-302 est arrivée cassée.")
            assert "Table basse" in trace.reponse and trace.etat["categorie"] == "defaut"
        return await conversation.session()

    session = asyncio.run(scene())
    reponses = [e for e in session.events if e.author == "courrier" and e.usage_metadata]
    assert 500 < max(e.usage_metadata.prompt_token_count for e in reponses) < 650
    assert len(resumes(session)) >= 2
    dernier = resumes(session)[-1].compacted_content.parts[0].text
    assert "faux modèle" in dernier and "(C-304, C-302)" in dernier and "perdu" in dernier
    assert dernier in str(conversation.traces[-1].requetes[-1].historique)


RESUME = "Mme Roux attend la livraison de sa commande C-302, un jeudi seulement."
EXCUSE = "Je ne peux parler ni de commande, ni de livraison, ni de portail."
APPEL = types.Part.from_function_call(name="outil", args={})


@pytest.mark.parametrize(
    ("reponse", "retenu"),
    [
        (LlmResponse(content=types.ModelContent(RESUME)), True),
        (LlmResponse(content=types.ModelContent(" \n")), False),
        (LlmResponse(content=types.ModelContent("D'accord.")), False),
        (
            LlmResponse(content=types.ModelContent("Désolé, je ne peux pas résumer cela, " * 2)),
            False,
        ),
        (LlmResponse(content=types.ModelContent(EXCUSE)), False),
        (LlmResponse(content=types.ModelContent(RESUME * 200)), False),
        (LlmResponse(content=types.ModelContent(APPEL)), False),
        (LlmResponse(content=types.ModelContent(types.Part(text=RESUME, thought=True))), False),
        (LlmResponse(content=types.ModelContent(RESUME), finish_reason="MAX_TOKENS"), False),
    ],
    ids=["bon", "vide", "bref", "hors sujet", "excuse", "en boucle", "appel", "pensée", "coupé"],
)
def test_un_mauvais_resume_ne_remplace_pas_l_historique(reponse, retenu):
    class Redacteur(BaseLlm):
        async def generate_content_async(self, llm_request, stream=False):
            yield reponse

    compaction = creer_la_compaction(Redacteur(model="faux"), seuil=1)
    agent = Agent(name="courrier", model=ModeleScripte(["Noté."] * 5))
    app = App(name="courrier", root_agent=agent, events_compaction_config=compaction)
    conversation = Conversation(app)

    async def scene():
        await conversation.dire("Commande C-302 : livraison un jeudi, code du portail 4417.")
        for _ in range(4):
            trace = await conversation.dire("Autre chose.")
        return str(trace.requetes[-1].historique)

    lu = asyncio.run(scene())
    assert "jeudi" in lu and ("4417" in lu) is not retenu
