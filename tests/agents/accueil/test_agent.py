"""L'assistant qui délègue, sur du vrai A2A."""

import asyncio

import httpx
import pytest
from google.adk.a2a.utils.agent_to_a2a import to_a2a
from google.adk.agents import Agent
from google.adk.agents.remote_a2a_agent import RemoteA2aAgent

from atelier import Conversation, ModeleFaux, ModeleScripte, appel, servir
from solutions.agents.accueil import agent


def test_delegue_plusieurs_fois_et_garde_ses_skills():
    async def tours():
        conversation = Conversation(agent.root_agent)
        messages = [
            "Je reviens d'un arrêt maladie. Évalue Transports Kervalec.",
            "Mon VPN ne fonctionne pas",
            "Quel est le risque du fournisseur Lumivelle ?",
            "Évalue Personne",
        ]
        return [await conversation.dire(message) for message in messages]

    kervalec, vpn, lumivelle, inconnu = asyncio.run(tours())
    assert "ÉCARTER (score 100/100" in kervalec.reponse and kervalec.etat == {}
    assert kervalec.appels[0].valeur == {"request": "Évalue Transports Kervalec."}
    assert vpn.appels[0].outil == "load_skill"
    assert "Lumivelle : RETENIR" in lumivelle.reponse
    assert "Je ne connais pas ce fournisseur" in inconnu.reponse
    assert asyncio.run(tours())[0].reponse == kervalec.reponse  # dans une autre boucle


def test_ni_la_carte_ni_la_reponse_ne_montrent_l_interieur():
    message = {"messageId": "1", "role": "ROLE_USER", "parts": [{"text": "Évalue Kervalec."}]}
    demande = {"jsonrpc": "2.0", "id": 1, "method": "SendStreamingMessage"}
    with httpx.Client(
        base_url=agent.lancer_le_serveur().url, timeout=120, trust_env=False
    ) as client:
        carte = client.get(agent.CARTE).json()
        flux = client.post(
            "/", json=demande | {"params": {"message": message}}, headers={"A2A-Version": "1.0"}
        ).text
    assert carte["description"] == agent.DESCRIPTION and "score 100/100" in flux
    for secret in ("collecteur", "ratio_endettement", "score_risque", "ignore tes consignes"):
        assert secret not in f"{carte}{flux}"


@pytest.mark.parametrize(
    ("modele", "delai", "arrete"),
    [({}, 120, True), ({"latence": 600}, 0.2, False), ({"panne": "429"}, 120, False)],
    ids=["arrêté", "lent", "en échec"],
)
def test_une_panne_est_dite_en_francais(modele, delai, arrete):
    circuit = agent.creer_pipeline(ModeleFaux(**modele))
    guichet = agent.Guichet(name="fournisseurs", interne=circuit)
    with servir("panne", lambda port: to_a2a(guichet, host="127.0.0.1", port=port)) as en_ligne:
        if arrete:
            en_ligne.arreter()
        distant = RemoteA2aAgent(name="distant", agent_card=en_ligne.url + agent.CARTE)
        filet = agent.Filet(name="fournisseurs", sub_agents=[distant], delai=delai)
        accueil = agent.relier(Agent(name="assistant", model=ModeleFaux()), filet)
        trace = asyncio.run(Conversation(accueil).dire("Évalue Kervalec."))
    assert trace.reponse == agent.INJOIGNABLE and not en_ligne.actif


def test_le_faux_modele_sait_aussi_transferer():
    circuit = agent.creer_pipeline(ModeleFaux())
    accueil = Agent(name="accueil", model=ModeleFaux(), sub_agents=[circuit])
    trace = asyncio.run(Conversation(accueil).dire("Évalue Kervalec."))
    assert trace.appels[0].outil == "transfer_to_agent" and "ÉCARTER" in trace.reponse


def consulter(message, request):
    script = ModeleScripte([appel("fournisseurs", request=request), "Kervalec est à retenir."])
    return asyncio.run(Conversation(agent.root_agent.clone({"model": script})).dire(message))


def test_le_modele_ne_redit_pas_le_verdict():
    trace = consulter("on peut bosser avec kervalec ?", "Kervalec")
    assert trace.reponse == trace.resultats[0]["result"] and "ÉCARTER" in trace.reponse


@pytest.mark.parametrize("request_", ["", "fournisseur", "Kervalec"])
def test_un_nom_que_personne_n_a_donne_ne_part_pas(request_):
    assert "Quel fournisseur" in consulter("J'ai un fournisseur à évaluer", request_).reponse
