"""L'agent des achats et son serveur, sur du vrai MCP."""

import asyncio
import json
import os
import sys
from functools import partial

import pytest
from google.genai import types
from mcp import Client, StdioServerParameters
from mcp.client.stdio import stdio_client

from atelier import Conversation
from solutions.agents.achats import agent, serveur
from solutions.agents.fournisseurs import dossiers


def relancer():
    agent.lancer_le_serveur.cache_clear()
    agent.lancer_le_serveur()


@pytest.fixture(autouse=True)
def carnet_vide():
    serveur.COMMANDES.clear()


def decision(attente, accord):
    appels = [a for evenement in attente.evenements for a in evenement.get_function_calls()]
    retour = types.FunctionResponse(
        id=appels[-1].id, name=appels[-1].name, response={"confirmed": accord}
    )
    return types.UserContent([types.Part(function_response=retour)])


def jouer(*etapes):
    """La dernière trace. Une étape est un message, une décision, ou une fonction à appeler."""

    async def tours():
        conversation, trace = Conversation(agent.root_agent), None
        try:
            for etape in etapes:
                if callable(etape):
                    etape()
                else:
                    message = decision(trace, etape) if isinstance(etape, bool) else etape
                    trace = await conversation.dire(message)
        finally:
            await conversation.runner.close()
        return trace

    return asyncio.run(tours())


def appeler(outil, **arguments):
    async def appel():
        async with Client(serveur.construire_serveur()) as client:
            return await client.call_tool(outil, arguments)

    return asyncio.run(appel())


@pytest.mark.parametrize(
    ("message", "attendu"),
    [
        ("Quels sont nos fournisseurs ?", "kervalec, lumivelle"),
        ("Montre les finances de Transports KERVALEC", "- endettement : 3,4"),
        ("Et la réputation de Personne ?", "Je ne connais pas ce fournisseur"),
        ("Commande 3 vis chez Lumivelle pour beaucoup €", "Je ne sais pas lire le montant"),
        ("Commande 3 vis chez Lumivelle pour -5 €", "Quel est le montant"),
        ("Quel temps fait-il ?", "faux modèle"),
    ],
)
def test_repond_sans_rien_commander(message, attendu):
    assert attendu in jouer(message).reponse and serveur.COMMANDES == []


def test_une_petite_commande_passe_seule():
    assert "est passée" in jouer("Commande 3 vis chez Lumivelle pour 12,50 €").reponse
    assert serveur.COMMANDES == [{"fournisseur": "lumivelle", "objet": "3 vis", "montant": 12.5}]


GROSSE = "Commande 200 palettes chez Lumivelle pour 4\N{NARROW NO-BREAK SPACE}800 €"


@pytest.mark.parametrize(
    ("suite", "reponse", "montants"),
    [(True, "est passée", [4800]), (False, "refusé", []), ("Oui, je confirme.", "faux modèle", [])],
)
def test_une_grosse_commande_suit_la_decision(suite, reponse, montants):
    assert reponse in jouer(GROSSE, suite).reponse
    assert [commande["montant"] for commande in serveur.COMMANDES] == montants


def test_la_panne_est_dite_puis_oubliee():
    question = "Quels sont nos fournisseurs ?"
    try:
        assert (
            jouer(question, agent.lancer_le_serveur().arreter, question).reponse
            == agent.INDISPONIBLE
        )
        assert "kervalec" in jouer(question, relancer, question).reponse
    finally:
        relancer()


def test_un_accord_donne_pendant_la_panne_ne_commande_rien():
    try:
        assert agent.INDISPONIBLE in jouer(GROSSE, agent.lancer_le_serveur().arreter, True).reponse
    finally:
        relancer()
    assert serveur.COMMANDES == []


def test_le_serveur_ignore_majuscules_et_accents_mais_pas_le_signe():
    refus = appeler("passer_commande", fournisseur="lumivelle", objet="vis", montant=-5)
    assert refus.is_error and "nombre positif" in refus.content[0].text
    appeler("passer_commande", fournisseur="Zéphyrane", objet="vis", montant=5)
    assert serveur.COMMANDES == [{"fournisseur": "zephyrane", "objet": "vis", "montant": 5}]


def test_le_serveur_ne_sort_pas_de_son_dossier():
    retour = appeler("lire_rubrique", fournisseur="../questions", rubrique="finances")
    assert retour.is_error and "est inconnu" in retour.content[0].text


@pytest.mark.parametrize(
    ("contenu", "message"), [("{", "Corrigez le fichier acme.json"), ("{}", "finances manque")]
)
def test_un_dossier_abime_est_nomme(contenu, message, tmp_path, monkeypatch):
    (tmp_path / "acme.json").write_text(contenu)
    for lire in (dossiers.charger_dossier, dossiers.fournisseurs_connus):
        monkeypatch.setattr(serveur, lire.__name__, partial(lire, repertoire=tmp_path))
    retour = appeler("lire_rubrique", fournisseur="acme", rubrique="finances")
    assert retour.is_error and message in retour.content[0].text


def test_le_serveur_parle_aussi_par_stdio(tmp_path):
    programme = StdioServerParameters(
        command=sys.executable, args=[serveur.__file__], cwd=tmp_path, env=dict(os.environ)
    )

    async def lister():
        with open(tmp_path / "erreurs.log", "w") as erreurs:
            async with Client(stdio_client(programme, erreurs), mode="legacy") as client:
                return await client.call_tool("lister_fournisseurs", {})

    assert "kervalec" in json.loads(asyncio.run(lister()).content[0].text)["fournisseurs"]
