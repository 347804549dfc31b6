import asyncio

import pytest
from google.adk.agents import Agent, BaseAgent
from google.adk.models.llm_response import LlmResponse
from google.adk.tools import ToolContext
from google.adk.tools.agent_tool import AgentTool

from atelier import Conversation, ModeleFaux, ModeleScripte, TourEchoue, appel, lancer_pytest
from atelier.execution.etapes import Changement, comparer
from atelier.modeles import imposer_le_faux
from atelier.socle.erreurs import ErreurAtelier


def dire(agent, **reglages):
    return asyncio.run(Conversation(agent, **reglages).dire("Bonjour"))


def test_la_trace_en_texte():
    def monter(pas: int, tool_context: ToolContext) -> dict:
        tool_context.state["fiche"] = {"niveau": 1 + pas, "nom": "x"}
        return {"ok": True}

    agent = Agent(name="a", model=ModeleScripte([appel("monter", pas=2), "Fait."]), tools=[monter])
    assert str(dire(agent, etat={"fiche": {"niveau": 1, "nom": "x"}})).splitlines() == [
        "vous : Bonjour",
        "a appelle monter(pas=2)",
        "monter renvoie {'ok': True}",
        "    état fiche › niveau : 1 → 3",
        "a : Fait.",
    ]


def test_d_une_longue_liste_allongee_on_ne_lit_que_l_ajout():
    avant = ["une longue ligne de journal"] * 3
    assert list(comparer("j", avant, [*avant, "fin"])) == [Changement("j › [3]", None, "'fin'")]
    assert [c.avant for c in comparer("j", avant, ["début", *avant])] == [repr(avant)]


def test_la_requete_notee_est_celle_que_recoit_le_modele():
    def ajouter(callback_context, llm_request):
        llm_request.append_instructions(["Ajout tardif."])

    modele = ModeleScripte([lambda demande: demande.consigne])
    trace = dire(Agent(name="a", model=modele, before_model_callback=ajouter))
    assert "Ajout tardif." in trace.reponse == trace.requetes[0].consigne


class EnErreur(ModeleFaux):
    def repondre(self, requete):
        return LlmResponse(error_code="INTERNE")


class Silencieux(BaseAgent):
    async def _run_async_impl(self, ctx):
        for evenement in ():
            yield evenement


@pytest.mark.parametrize(
    "agent",
    [
        Agent(name="a", model=ModeleFaux(panne="muet")),
        Agent(name="a", model=ModeleScripte([" "])),
        Agent(name="a", model=EnErreur()),
        Silencieux(name="a"),
    ],
)
def test_un_tour_sans_reponse_est_une_erreur(agent):
    with pytest.raises(TourEchoue, match="réponse finale"):
        dire(agent)


def test_pendant_une_validation_le_faux_remplace_tout_vrai_modele():
    aide = Agent(name="aide", model="gemini-3.5-flash")
    script = ModeleScripte([appel("aide", request="Bonjour"), "Fait."])
    with imposer_le_faux():
        trace = dire(Agent(name="a", model=script, tools=[AgentTool(aide)]))
    assert "faux modèle" in str(trace.resultats[0])
    assert aide.model == "gemini-3.5-flash"


def test_lancer_pytest_relit_un_fichier_modifie(tmp_path, capsys):
    fichier = tmp_path / "test_du_moment.py"
    fichier.write_text("def test(): assert 1 == 1")
    lancer_pytest(fichier)
    fichier.write_text("def test(): assert 1 == 2")
    with pytest.raises(ErreurAtelier, match="pytest a échoué"):
        lancer_pytest(fichier)
    assert "1 failed" in capsys.readouterr().out
