"""Le vrai client OpenAI et la classe d'ADK, face à un serveur de test qui récite ses réponses."""

import asyncio
import json
import ssl

import pytest
from fastapi.responses import HTMLResponse
from google.adk.agents import Agent, LoopAgent, ParallelAgent, SequentialAgent
from google.adk.agents.run_config import RunConfig, StreamingMode
from google.adk.apps.app import App, EventsCompactionConfig
from google.adk.apps.llm_event_summarizer import LlmEventSummarizer
from google.genai import types
from pydantic import BaseModel

from atelier import Conversation, ModeleScripte, choisir_modele
from atelier.encadrement import exiger_un_appel, interdire_les_appels, resultats_du_tour
from atelier.execution.serveur import servir
from atelier.modeles import plafond
from atelier.modeles.avertissement import avertir
from atelier.socle.cles import masquer
from tests.modeles.serveur_compatible import application, outil, refus

pytestmark = pytest.mark.filterwarnings("ignore:.*Agent is deprecated")
CLE = "cle-secrete-de-test-0123456789"
ENTIER_ET_FLUX = pytest.mark.parametrize("flux", [False, True], ids=["entier", "flux"])


def heure(ville: str = "Paris") -> dict:
    """Donne l'heure."""
    return {"heure": "midi"}


@pytest.fixture(scope="module")
def lance():
    reponses, recues = [], []
    with servir("compatible", lambda _: application(reponses, recues)) as lance:
        lance.reponses, lance.recues = reponses, recues
        yield lance


@pytest.fixture
def serveur(lance, monkeypatch):
    plafond.remettre_a_zero()
    lance.reponses.clear()
    lance.recues.clear()
    monkeypatch.setenv("MODEL", "openai/local")
    monkeypatch.setenv("OPENAI_BASE_URL", lance.url)
    monkeypatch.setenv("OPENAI_API_KEY", CLE)
    return lance


def jouer(flux=False, agent=None, **options):
    agent = agent or Agent(name="essai", model=choisir_modele(), **{"tools": [heure]} | options)
    config = RunConfig(streaming_mode=StreamingMode.SSE if flux else StreamingMode.NONE)
    return asyncio.run(Conversation(agent).essayer("Quelle heure est-il ?", config))


def test_un_tour_avec_outil_apres_une_attente(serveur, capsys):
    serveur.reponses += [refus(429, "Slow"), outil("heure"), "Midi."]
    trace = jouer()
    assert (trace.reponse, trace.resultats, trace.jetons) == ("Midi.", [{"heure": "midi"}], 24)
    autorisation, corps = serveur.recues[-1]
    assert autorisation == f"Bearer {CLE}" and corps["model"] == "local"
    assert corps["messages"][-1]["tool_call_id"] == "a1"
    assert "Quota atteint (erreur 429) : essai 2 sur 4" in capsys.readouterr().out


def date() -> dict:
    """Donne la date."""
    return {"date": "lundi"}


def test_un_appel_exige_ne_montre_que_les_outils_permis_puis_plus_aucun(serveur):
    def mener(callback_context, llm_request):
        if resultats_du_tour(callback_context):
            interdire_les_appels(llm_request)
        else:
            exiger_un_appel(llm_request, "heure")

    serveur.reponses += [outil("heure"), "Midi."]
    assert jouer(tools=[date, heure], before_model_callback=mener).reponse == "Midi."
    (_, force), (_, libre) = serveur.recues
    assert [o["function"]["name"] for o in force["tools"]] == ["heure"]
    assert force["tool_choice"] == "required"
    assert not force.keys() & {"chat_template_kwargs", "stop"}  # OpenAI refuse le premier
    assert not libre.keys() & {"tools", "tool_choice"}


@ENTIER_ET_FLUX
def test_les_accents_arrivent_au_serveur(serveur, flux):
    def fiche(nom: str) -> dict:
        """Donne une fiche."""
        return {"société": [nom, "12 €", "\\u00e9", "😀"]}

    serveur.reponses += [outil("fiche", json.dumps({"nom": "Bélier"})), "Voilà."]
    assert jouer(flux, tools=[fiche]).reponse == "Voilà."
    *_, demande, retour = serveur.recues[-1][1]["messages"]
    assert demande["tool_calls"][0]["function"]["arguments"] == '{"nom": "Bélier"}'
    assert retour["content"] == '{"société": ["Bélier", "12 €", "\\\\u00e9", "😀"]}'


PENSEE = {"type": "thinking", "thinking": [{"type": "text", "text": "Voyons."}]}


@ENTIER_ET_FLUX
@pytest.mark.parametrize(
    ("contenu", "attendu"),
    [
        ("<think>\nVoyons.\n</think>\n\nIl est midi.", "Il est midi."),
        ("\n<think></think>Il est <think>Voyons.</think>midi.", "Il est midi."),
        ("[THINK]Voyons.[/THINK]Il est midi.", "Il est midi."),
        (
            [PENSEE, {"type": "text", "text": "Il est "}, {"type": "text", "text": "midi."}],
            "Il est midi.",
        ),
        ("1 < 2, et `<think>` se ferme par `</think>`.",) * 2,
    ],
)
def test_la_reflexion_reste_hors_de_la_reponse(serveur, flux, contenu, attendu):
    serveur.reponses.append({"content": contenu})
    trace = jouer(flux)
    assert trace.reponse == attendu
    morceaux = [e.content.parts[0].text for e in trace.evenements if e.partial]
    assert "".join(morceaux) == (attendu if flux else "")


@ENTIER_ET_FLUX
def test_une_reflexion_ouverte_par_le_gabarit_ou_avant_un_appel(serveur, flux):
    serveur.reponses += [
        outil("heure") | {"content": "<think>Voyons.</think>"},
        "Hum.\n</think>\nMidi.",
    ]
    trace = jouer(flux)
    assert [etape.texte for etape in trace.etapes if etape.genre == "texte"] == ["Midi."]
    assert "Voyons" not in str(serveur.recues[-1])


@ENTIER_ET_FLUX
@pytest.mark.parametrize(
    ("message", "attendu"),
    [
        ({"content": "Il est mi", "fin": "length"}, "est coupée : la limite de jetons"),
        ({"content": "<think>Voyons, il", "fin": "length"}, "limite de jetons"),
        ({"content": "<think>Voyons.</think>"}, "n'a rien écrit"),
        (outil("heure", '{"ville": "Ly') | {"fin": "length"}, "limite de jetons"),
        (outil("heure", "ville=Lyon"), "appel d'outil illisible"),
    ],
)
def test_une_reponse_inachevee_ne_passe_pas_pour_entiere(serveur, flux, message, attendu):
    serveur.reponses.append(message)
    trace = jouer(flux)
    assert attendu in trace.erreur and trace.resultats == []


def test_les_roles_alternent_dans_une_sequence_et_dans_une_boucle(serveur):
    a, b, c = (Agent(name=nom, model=choisir_modele()) for nom in "abc")
    suite = [
        ParallelAgent(name="p", sub_agents=[a, b]),
        LoopAgent(name="l", sub_agents=[c], max_iterations=3),
    ]
    serveur.reponses += ["Avis 1.", "Avis 2.", "Bilan 1.", "Bilan 2.", "Bilan 3."]
    assert jouer(agent=SequentialAgent(name="s", sub_agents=suite)).reponse == "Bilan 3."
    lu = serveur.recues[2][1]["messages"][1]["content"]
    assert all(texte in lu for texte in ("Quelle heure", "Avis 1.", "Avis 2."))


@pytest.mark.parametrize("consigne", [True, False], ids=["consigne", "sans consigne"])
def test_apres_un_resume_l_utilisateur_parle_le_premier(serveur, consigne):
    def regler(callback_context, llm_request):
        if not consigne:
            llm_request.config.system_instruction = None

    agent = Agent(name="essai", model=choisir_modele(), tools=[heure], before_model_callback=regler)
    resumeur = LlmEventSummarizer(ModeleScripte(["Résumé."]))
    compaction = EventsCompactionConfig(compaction_interval=1, overlap_size=0, summarizer=resumeur)
    conversation = Conversation(
        App(name="a", root_agent=agent, events_compaction_config=compaction)
    )
    serveur.reponses += ["Un.", "Deux.", outil("heure"), "Midi."]
    reponses = [asyncio.run(conversation.dire(message)).reponse for message in "ABC"]
    assert reponses == ["Un.", "Deux.", "Midi."]
    lus = [(m["role"], m["content"]) for m in serveur.recues[1][1]["messages"][consigne:]]
    assert lus == [
        ("user", "Reprenons notre conversation."),
        ("assistant", "Résumé."),
        ("user", "B"),
    ]


def test_la_conversation_reprend_apres_un_tour_arrete_sur_un_outil(serveur):
    serveur.reponses += [*[outil("heure")] * 6, "Midi."]
    conversation = Conversation(Agent(name="essai", model=choisir_modele(), tools=[heure]))
    assert "tourne en rond" in asyncio.run(conversation.essayer("L'heure ?")).erreur
    assert asyncio.run(conversation.dire("Alors ?")).reponse == "Midi."


class Heure(BaseModel):
    heure: int


@pytest.mark.parametrize(
    ("schema", "reponse", "genre"),
    [
        (Heure, '{"heure": 12}', "object"),
        (list[Heure], '[{"heure": 12}]', "array"),
        (
            types.Schema(type="OBJECT", properties={"heure": {"type": "INTEGER"}}),
            '{"heure": 12}',
            "object",
        ),
    ],
)
def test_le_schema_et_les_reglages_arrivent_au_serveur(serveur, schema, reponse, genre):
    serveur.reponses.append(f"<think>Voyons.</think>{reponse}")
    reglages = types.GenerateContentConfig(temperature=0, top_k=3, seed=7, max_output_tokens=30)
    trace = jouer(tools=[], output_schema=schema, output_key="h", generate_content_config=reglages)
    assert trace.etat["h"] == json.loads(reponse)
    corps = serveur.recues[0][1]
    assert (corps["temperature"], corps["seed"], corps["max_tokens"]) == (0, 7, 30)
    envoye = corps["response_format"]["json_schema"]["schema"]
    assert envoye["type"] == genre and '"heure"' in json.dumps(envoye)
    assert None not in corps.values() and "top_k" not in corps


@ENTIER_ET_FLUX
@pytest.mark.parametrize(
    ("empreinte", "signes", "jetons", "avis"),
    [
        ("fp_ollama", 10, 3900, 1),
        ("fp_ollama", 30_000, 2000, 1),
        ("fp_ollama", 30_000, 8000, 0),
        ("fp_ollama", 10, 500, 0),
        ("autre", 10, 3900, 0),
    ],
    ids=["presque plein", "tronqué", "déjà agrandi", "court", "autre serveur"],
)
def test_le_contexte_d_ollama_est_signale_une_fois(
    serveur, capsys, flux, empreinte, signes, jetons, avis
):
    avertir.cache_clear()
    usage = {"prompt_tokens": jetons - 2, "completion_tokens": 2, "total_tokens": jetons}
    champs = {"system_fingerprint": empreinte, "usage": usage}
    serveur.reponses += [{"content": "Midi.", "champs": champs}] * 2
    assert [jouer(flux, instruction="x" * signes).reponse for _ in range(2)] == ["Midi."] * 2
    assert capsys.readouterr().out.count("OLLAMA_CONTEXT_LENGTH") == avis


def test_un_identifiant_d_appel_n_est_pas_pris_pour_une_cle(serveur):
    demande = outil("heure")
    demande["tool_calls"][0]["id"] = identifiant = "Ab3d" * 8
    serveur.reponses += [demande, "Midi."]
    jouer()
    assert identifiant in masquer(serveur.recues[-1][1]["messages"][-1]["tool_call_id"])


def test_les_certificats_ne_sont_pas_relus_a_chaque_appel(serveur, monkeypatch):
    serveur.reponses += ["Un.", "Deux."]
    jouer()
    monkeypatch.setattr(ssl.SSLContext, "load_verify_locations", None)
    assert jouer().reponse == "Deux."


@pytest.mark.parametrize(
    ("code", "message", "attendu"),
    [
        (401, f"Incorrect API key provided: {CLE}", "OPENAI_API_KEY"),
        (404, "404 page not found", "finit par /v1"),
        (404, "model 'qwen3:8b' not found", "« ollama pull qwen3:8b »"),
        (404, 'model "qwen3:8b" not found, try pulling it first', "« ollama pull qwen3:8b »"),
        (402, "Payment required", "crédit est épuisé"),
        (429, "insufficient_quota", "crédit est épuisé"),
        (400, "Your credit balance is too low", "crédit est épuisé"),
        (429, "Rate limit reached on tokens per day (TPD)", "quota du jour"),
        (400, "local does not support tools", "n'accepte pas les outils"),
        (400, "the request exceeds the available context size", "nouvelle session"),
        (400, f"bad field for {CLE}", "bad field for [clé masquée]"),
    ],
)
def test_chaque_refus_a_sa_phrase(serveur, code, message, attendu):
    serveur.reponses.append(refus(code, message))
    erreur = jouer().erreur
    assert attendu in erreur and CLE not in erreur and "gemini" not in erreur
    assert len(serveur.recues) == 1


def test_une_page_web_a_la_place_du_serveur(serveur):
    serveur.reponses.append(HTMLResponse("<h1>Bienvenue</h1>"))
    assert "vérifiez le port" in jouer().erreur


def test_un_serveur_arrete_est_nomme(serveur, monkeypatch):
    with servir("arrete", lambda _: application([], [])) as arrete:
        monkeypatch.setenv("OPENAI_BASE_URL", arrete.url)
    assert f"127.0.0.1:{arrete.port} ne répond pas : démarrez le serveur" in jouer().erreur
