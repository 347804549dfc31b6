import asyncio
import json

import pytest
from google.adk.agents.run_config import RunConfig, StreamingMode
from google.adk.memory import InMemoryMemoryService
from google.adk.models import Gemini

from atelier import Conversation, ModeleFaux, ModeleScripte, appel
from atelier.modeles.gemini_local import GeminiLocal
from solutions.agents.documentaliste import agent
from solutions.agents.documentaliste.recherche import Index, Passage

QUESTION = "Où est le défibrillateur ?"


def dire(message, memoire=None, utilisateur="camille", **changements):
    conversation = Conversation(
        agent.root_agent.clone(changements),
        utilisateur=utilisateur,
        memory_service=memoire or InMemoryMemoryService(),
    )
    return asyncio.run(conversation.dire(message)).reponse


@pytest.mark.parametrize("panne", ["", "mauvais-argument"])
def test_il_cite_son_passage(panne):
    reponse = dire(f"Bonjour ! {QUESTION}", model=ModeleFaux(panne=panne))
    assert "dans le hall" in reponse and reponse.endswith("[accident#2]")


def test_la_reponse_suit_les_documents(monkeypatch):
    autres = [Passage(f"autre#{n}", "Rien à voir avec cela.") for n in range(99)]
    monkeypatch.setattr(
        agent, "index", Index([Passage("mes notes#7", "Défibrillateur : au quai."), *autres])
    )
    assert dire(QUESTION).endswith("au quai. » [mes notes#7]")


@pytest.mark.parametrize(
    "question", ["Existe-t-il une crèche ?", "Puis-je amener mon chien au bureau ?"]
)
def test_il_dit_qu_il_n_a_rien_trouve(question):
    assert "rien trouvé" in dire(question)


@pytest.mark.parametrize(
    ("citation", "retiree"),
    [("[accident#2]", False), ("[accident#2, accident#2]", False), ("[accident#2, paie#1]", True)],
)
def test_une_source_non_lue_fait_retirer_la_reponse(citation, retiree):
    script = ModeleScripte([appel("chercher_documents", question=QUESTION), f"Ici {citation}."])
    assert (dire(QUESTION, model=script) == agent.RETRAIT) == retiree


@pytest.mark.parametrize("par_gemini", [False, True])
@pytest.mark.parametrize(("source", "retiree"), [("accident#2", False), ("paie#1", True)])
def test_en_flux_rien_ne_sort_avant_le_controle(source, retiree, par_gemini):
    phrase = f"Le défibrillateur se trouve dans le hall, à gauche en entrant [{source}]."
    modele = ModeleScripte([appel("chercher_documents", question=QUESTION), phrase])

    def textes_recus(modele, **changements):
        copie = agent.root_agent.clone({"model": modele, **changements})
        conversation = Conversation(copie, memory_service=InMemoryMemoryService())
        flux = RunConfig(streaming_mode=StreamingMode.SSE)
        evenements = asyncio.run(conversation.dire(QUESTION, flux)).evenements
        return [p.text for e in evenements if e.content for p in e.content.parts if p.text]

    assert textes_recus(modele, after_model_callback=agent.controler_citations)[0] == phrase[:40]
    with GeminiLocal(modele) as simulateur:
        cle = {"api_key": simulateur.cle}
        gemini = Gemini(model=simulateur.NOM, base_url=simulateur.url, client_kwargs=cle)
        recus = textes_recus(gemini if par_gemini else modele)
    assert recus == [agent.RETRAIT if retiree else phrase]


def test_il_se_souvient_de_chacun_d_une_session_a_l_autre():
    memoire, rappel = InMemoryMemoryService(), "Te souviens-tu où je travaille ?"
    assert "aucun souvenir" in dire(rappel, memoire)
    dire("Je travaille au quai.", memoire)
    assert "Je travaille au quai." in dire(rappel, memoire)
    assert "aucun souvenir" in dire(rappel, memoire, utilisateur="malo")


def test_il_garde_les_skills_de_l_assistant():
    question = (
        "Entrée le 10/11/2025, j'ai pris 3 jours : quel est mon solde de congés au 15/10/2026 ?"
    )
    conversation = Conversation(agent.root_agent, memory_service=InMemoryMemoryService())
    trace = asyncio.run(conversation.dire(question))
    sortie = next(resultat["stdout"] for resultat in trace.resultats if "stdout" in resultat)
    assert json.loads(sortie)["solde"] == 6
