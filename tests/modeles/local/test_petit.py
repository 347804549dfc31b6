"""Le vrai petit modèle, sous le vrai llama.cpp. Sautés s'il n'est pas installé."""

import asyncio
import os
from pathlib import Path

import httpx
import psutil
import pytest
from google.adk.agents import Agent
from google.adk.agents.run_config import RunConfig, StreamingMode
from google.genai import types
from pydantic import BaseModel

from atelier import Conversation, choisir_modele
from atelier.modeles.local import serveur
from atelier.socle.emplacements import racine
from scripts import navigateur

pytestmark = [pytest.mark.lent, pytest.mark.xdist_group("modele-local")]
NOM = "petit"


@pytest.fixture(scope="module", autouse=True)
def petit(vrai_modele):
    return vrai_modele


def dire(message, config=None, **reglages):
    agent = Agent(name="essai", model=choisir_modele(), **reglages)
    return asyncio.run(Conversation(agent).essayer(message, config))


def meteo(ville: str) -> dict:
    """Donne la météo d'une ville."""
    return {"ville": ville, "degres": 17}


def test_la_conversion_donne_le_fichier_des_enregistrements(petit):
    assert petit.sha256 == "1978051de7fe95c8a490c6bad91b9b1f3ac93d1ac981fbf60f87e0dfd007c5ae"


@pytest.mark.parametrize("flux", [StreamingMode.NONE, StreamingMode.SSE])
def test_il_appelle_un_outil_et_se_sert_du_resultat(flux):
    trace = dire("Quel temps fait-il à Besançon ?", RunConfig(streaming_mode=flux), tools=[meteo])
    assert [str(appel) for appel in trace.appels] == ["meteo(ville='Besançon')"]
    assert "17" in trace.reponse and trace.jetons > 100


def test_il_suit_un_schema_de_sortie():
    class Lieu(BaseModel):
        ville: str

    trace = dire("J'habite à Nantes.", instruction="Extrais la ville.", output_schema=Lieu)
    assert Lieu.model_validate_json(trace.reponse).ville == "Nantes"


def test_la_temperature_top_k_et_top_p_agissent():
    def reponses(**reglages):
        configs = [
            types.GenerateContentConfig(seed=graine, max_output_tokens=12, **reglages)
            for graine in range(3)
        ]
        traces = [dire("Invente une histoire.", generate_content_config=c) for c in configs]
        return {trace.evenements[-1].content.parts[0].text for trace in traces}

    assert len(reponses(temperature=2)) > 1
    assert len(reponses(temperature=0)) == 1
    assert len(reponses(temperature=2, top_k=1)) == 1
    assert len(reponses(temperature=2, top_p=0.01)) == 1


def test_un_contexte_depasse_a_son_remede():
    assert "augmentez ATELIER_CONTEXTE" in dire("1 2 3 4 " * 3000).erreur


def test_il_n_ecoute_que_la_boucle_locale_et_veut_sa_cle(petit):
    joint = serveur.joindre(petit)
    prises = psutil.Process(joint.pid).net_connections()
    assert [p.laddr.ip for p in prises if p.status == "LISTEN"] == ["127.0.0.1"]
    corps = {"messages": [{"role": "user", "content": "Bonjour"}]}
    with httpx.Client(base_url=joint.url, trust_env=False, timeout=300) as client:
        assert client.post("/v1/chat/completions", json=corps).status_code == 401


def test_adk_web_le_lance_pour_un_agent_termine(tmp_path):
    serveur.arreter("petit")
    port = navigateur.port_libre()
    adresse, agents = f"http://127.0.0.1:{port}", str(racine() / "solutions" / "agents")
    commande = ["adk", "web", agents, f"--port={port}", "--no_use_local_storage", "--no-reload"]
    with (
        navigateur.serveur(commande, f"{adresse}/list-apps", cwd=tmp_path),
        httpx.Client(base_url=adresse, timeout=600, trust_env=False) as client,
    ):
        client.post("/apps/tuteur/users/u/sessions/s").raise_for_status()
        message = {"role": "user", "parts": [{"text": "Bonjour"}]}
        tour = {"appName": "tuteur", "userId": "u", "sessionId": "s", "newMessage": message}
        evenements = client.post("/run", json=tour).raise_for_status().json()
    assert evenements[0]["usageMetadata"]["candidatesTokenCount"] > 0
    assert serveur.en_marche("petit")


def test_il_s_arrete_seul(petit, monkeypatch):
    serveur.arreter("petit")
    monkeypatch.setenv("ATELIER_INACTIVITE", "3")
    processus = psutil.Process(serveur.joindre(petit).pid)
    assert not psutil.wait_procs([processus], timeout=120)[1]
    (journal,) = Path(os.environ["XDG_STATE_HOME"]).rglob("journal")
    assert not journal.with_name("annonce").exists()  # il est parti de lui-même, sans erreur
