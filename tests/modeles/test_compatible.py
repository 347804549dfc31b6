"""Le vrai client OpenAI et la classe d'ADK, face à un serveur de test qui récite ses réponses."""

import asyncio

import pytest
from fastapi import FastAPI, Request
from fastapi.responses import JSONResponse
from google.adk.agents import Agent

from atelier import Conversation, choisir_modele
from atelier.execution.serveur import servir
from atelier.modeles import plafond

CLE = "cle-secrete-de-test-0123456789"


def heure() -> dict:
    """Donne l'heure."""
    return {"heure": "midi"}


def reponse(**message):
    choix = {"index": 0, "finish_reason": "stop", "message": {"role": "assistant", **message}}
    usage = {"prompt_tokens": 10, "completion_tokens": 2, "total_tokens": 12}
    return JSONResponse({"id": "r", "model": "local", "choices": [choix], "usage": usage})


def refus(code, message):
    return JSONResponse({"error": {"message": message}}, code, {"Retry-After": "0"})


@pytest.fixture
def serveur(monkeypatch):
    application, reponses, recues = FastAPI(), [], []

    @application.post("/v1/chat/completions")
    async def repondre(requete: Request):
        recues.append((requete.headers["authorization"], await requete.json()))
        return reponses.pop(0)

    plafond.remettre_a_zero()
    with servir("compatible", lambda _: application) as lance:
        monkeypatch.setenv("MODEL", "openai/local")
        monkeypatch.setenv("OPENAI_BASE_URL", lance.url)
        monkeypatch.setenv("OPENAI_API_KEY", CLE)
        lance.reponses, lance.recues = reponses, recues
        yield lance


def jouer():
    agent = Agent(name="essai", model=choisir_modele(), tools=[heure])
    return asyncio.run(Conversation(agent).essayer("Quelle heure est-il ?"))


def test_un_tour_avec_outil_apres_une_attente(serveur, capsys):
    demande = {"id": "a1", "type": "function", "function": {"name": "heure", "arguments": "{}"}}
    serveur.reponses += [
        refus(429, "Slow"),
        reponse(tool_calls=[demande]),
        reponse(content="Midi."),
    ]
    trace = jouer()
    assert (trace.reponse, trace.resultats, trace.jetons) == ("Midi.", [{"heure": "midi"}], 24)
    autorisation, corps = serveur.recues[-1]
    assert autorisation == f"Bearer {CLE}" and corps["model"] == "local"
    assert corps["messages"][-1]["tool_call_id"] == "a1"
    assert "Quota atteint (erreur 429) : essai 2 sur 4 dans 0 s." in capsys.readouterr().out


@pytest.mark.parametrize(
    ("code", "message", "attendu"),
    [
        (401, f"Incorrect API key provided: {CLE}", "OPENAI_API_KEY"),
        (404, "model 'local' not found", "finit par /v1"),
        (400, "local does not support tools", "n'accepte pas les outils"),
        (400, "the request exceeds the available context size", "nouvelle session"),
        (400, f"bad field for {CLE}", "bad field for [clé masquée]"),
    ],
)
def test_chaque_refus_a_sa_phrase(serveur, code, message, attendu):
    serveur.reponses.append(refus(code, message))
    erreur = jouer().erreur
    assert attendu in erreur and CLE not in erreur


def test_un_serveur_arrete_est_nomme(serveur):
    serveur.arreter()
    assert f"127.0.0.1:{serveur.port} ne répond pas : démarrez le serveur" in jouer().erreur
