"""Ce que les agents terminés partagent pour encadrer leur modèle."""

import asyncio

import pytest
from google.adk.agents import Agent
from google.adk.agents.run_config import RunConfig, StreamingMode

from atelier import Conversation, ModeleScripte, appel
from atelier.encadrement import arreter_les_nombres_inventes, resultats_du_tour, texte_de


def solde() -> dict:
    """Donne un solde."""
    return {"euros": 1250.456, "jours": 6, "au": "2026-10-05"}


def jouer(reponse, flux=StreamingMode.NONE):
    agent = Agent(
        name="essai",
        model=ModeleScripte([appel("solde"), reponse]),
        instruction="Par exemple : il reste 99 jours.",
        tools=[solde],
        after_model_callback=arreter_les_nombres_inventes,
    )
    return asyncio.run(
        Conversation(agent).dire("J'ai pris 3 jours.", RunConfig(streaming_mode=flux))
    )


@pytest.mark.parametrize(
    "reponse",
    [
        "Il reste 6 jours, après les 3 pris.",
        "Soit 1 250,46 €, ou environ 1250 €.",
        "Au 05/10/2026, ou 5 octobre.",
        "1. Posez-les.\n2. Partez.",
    ],
)
def test_un_nombre_lu_passe_sous_toutes_ses_formes(reponse):
    assert jouer(reponse).reponse == reponse


@pytest.mark.parametrize(
    "reponse",
    ["Il reste 22 jours.", "Il reste 6,5 jours.", "Soit 1 250,99 €.", "Il reste 99 jours."],
)
def test_un_nombre_invente_est_retire(reponse):
    assert jouer(reponse).reponse.startswith("Je retire ma réponse")


def test_un_nombre_invente_ne_sort_pas_dans_le_flux():
    evenements = jouer("Il reste 22 jours.", StreamingMode.SSE).evenements
    assert any(evenement.partial for evenement in evenements)
    assert "22" not in "".join(texte_de(evenement.content) for evenement in evenements)


def test_les_resultats_du_tour_oublient_ceux_du_precedent():
    vus = []

    def noter(callback_context, llm_request):
        vus.append([nom for nom, _ in resultats_du_tour(callback_context)])

    modele = ModeleScripte([appel("solde"), "Voilà.", "De rien."])
    agent = Agent(name="essai", model=modele, tools=[solde], before_model_callback=noter)
    conversation = Conversation(agent)
    for message in ("Mon solde ?", "Merci."):
        asyncio.run(conversation.dire(message))
    assert vus == [[], ["solde"], []]
