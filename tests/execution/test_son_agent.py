"""`Conversation` et `ModeleScripte`, pour l'agent d'un apprenant."""

import ast
import asyncio
import re

import pytest
from google.adk.agents import Agent
from google.adk.apps import App
from google.adk.apps.app import EventsCompactionConfig
from google.adk.apps.llm_event_summarizer import LlmEventSummarizer
from google.adk.plugins.global_instruction_plugin import GlobalInstructionPlugin
from google.adk.runners import InMemoryRunner
from google.adk.sessions.sqlite_session_service import SqliteSessionService

from atelier import Conversation, ModeleScripte, appel
from atelier.modeles.script import RESUME
from atelier.socle.emplacements import racine
from atelier.socle.erreurs import ErreurAtelier

pytestmark = pytest.mark.filterwarnings(r"ignore:\[EXPERIMENTAL\]")
MOTS = ["un", "deux", "trois", "quatre", "cinq", "six", "sept"]


def dire(conversation):
    return asyncio.run(conversation.dire("Encore"))


def compteur():
    return Agent(name="a", model=ModeleScripte(MOTS))


def test_une_app_garde_son_nom_et_ses_plugins_sans_etre_modifiee():
    app = App(name="mienne", root_agent=compteur(), plugins=[GlobalInstructionPlugin("Sois bref.")])
    conversation = Conversation(app)
    assert "Sois bref." in dire(conversation).requetes[0].consigne
    assert conversation.runner.app_name == "mienne" and len(app.plugins) == 1


def test_une_session_se_reprend_par_son_identifiant(tmp_path):
    def ouvrir(**reglages):
        return Conversation(
            compteur(), service=SqliteSessionService(f"{tmp_path}/s.db"), **reglages
        )

    dire(hier := ouvrir(etat={"x": 1}))
    trace = dire(ouvrir(session_id=hier.session_id))
    assert (trace.reponse, trace.etat) == ("deux", {"x": 1})
    for autre in [{"utilisateur": "malo"}, {"application": "b"}, {"session_id": ""}]:
        with pytest.raises(ErreurAtelier, match="pas de session"):
            dire(ouvrir(**{"session_id": hier.session_id} | autre))
    with pytest.raises(ErreurAtelier, match="état de départ"):
        ouvrir(session_id=hier.session_id, etat={})
    with pytest.raises(ErreurAtelier, match="service="):
        Conversation(compteur(), session_id=hier.session_id)


@pytest.mark.parametrize("a_part", [False, True], ids=["même modèle", "autre modèle"])
@pytest.mark.parametrize(
    "reglages",
    [
        {"compaction_interval": 1, "overlap_size": 0},
        {"compaction_interval": 2, "overlap_size": 0},
        {"compaction_interval": 3, "overlap_size": 1},
        {"token_threshold": 1, "event_retention_size": 1},
    ],
)
def test_le_script_garde_sa_place_apres_une_compaction(reglages, a_part):
    auteur = LlmEventSummarizer(ModeleScripte(["Bref."])) if a_part else None
    compaction = EventsCompactionConfig(summarizer=auteur, **reglages)
    app = App(name="x", root_agent=compteur(), events_compaction_config=compaction)
    deux = [Conversation(app), Conversation(app)]
    traces = [dire(conversation) for _ in MOTS for conversation in deux]
    assert [trace.reponse for trace in traces] == [mot for mot in MOTS for _ in deux]
    assert ("Bref." if a_part else RESUME) in str(traces[-1].requetes[0])


def test_de_meme_avec_des_outils_sous_un_simple_runner():
    def noter(mot: str) -> dict:
        return {"mot": mot}

    script = [etape for mot in MOTS for etape in (appel("noter", mot=mot), mot)]
    app = App(
        name="x",
        root_agent=Agent(name="a", model=ModeleScripte(script), tools=[noter]),
        events_compaction_config=EventsCompactionConfig(compaction_interval=2, overlap_size=0),
    )
    evenements = asyncio.run(InMemoryRunner(app=app).run_debug(MOTS, quiet=True))
    assert [e.content.parts[0].text for e in evenements if e.is_final_response()] == MOTS


def test_l_exemple_du_manuel():
    page = (racine() / "docs" / "apprendre.md").read_text(encoding="utf-8")
    (extrait,) = [e for e in re.findall(r"```python\n(.*?)```", page, re.S) if "lambda" in e]
    espace = {}
    asyncio.run(eval(compile(extrait, "manuel", "exec", ast.PyCF_ALLOW_TOP_LEVEL_AWAIT), espace))
    assert espace["trace"].resultats == [{"degres": 17}]
