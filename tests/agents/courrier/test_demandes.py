"""Aucune demande ne se perd ni ne ment, quels que soient l'agent, le modèle et l'instant de la panne."""

from dataclasses import dataclass

import pytest
from google.adk import Agent, Workflow
from google.adk.agents import ParallelAgent, SequentialAgent
from google.adk.models import BaseLlm, LlmResponse
from google.adk.tools import FunctionTool
from google.genai import errors, types

from atelier.service import comptes, incidents, nettoyage
from atelier.service.execution import idempotent
from tests.agents.courrier.guichet import (
    DEMANDE,
    adresse_de,
    carte,
    demander,
    guichet,
    laisser_veiller,
    passages,
    sans_cle,
    sql,
    trancher,
)
from tests.agents.courrier.service_d_essai import connecter, dire, ouvrir

sous_sqlite = pytest.mark.parametrize("dossier", ["sqlite"], indirect=True)
FIN = {"type": "fin"}


class Rembourseur(BaseLlm):
    """Un faux modèle, qui appelle `rembourser` pour chaque commande du message."""

    model: str = "faux"
    numerote: bool = False

    async def generate_content_async(self, llm_request, stream=False):
        mots = (llm_request.contents[-1].parts[0].text or "").split()
        appels = [
            types.FunctionCall(
                id=f"call_{rang}" if self.numerote else None,
                name="rembourser",
                args={"numero": numero},
            )
            for rang, numero in enumerate(mot for mot in mots if mot.startswith("C-"))
        ]
        parties = [types.Part(function_call=appel) for appel in appels]
        yield LlmResponse(content=types.ModelContent(parties or "Noté."))


def demandes_du_tour(client, conversation, message):
    connecter(client, "camille")
    return [ligne for ligne in dire(client, conversation, message) if ligne["type"] == "demande"]


def test_une_demande_survit_a_un_tour_qui_n_a_pas_pu_conclure(dossier, monkeypatch):
    async def tomber(*_):
        raise OSError("Panne mise en scène.")

    with guichet(dossier, tools=sans_cle(dossier)) as client:
        ancienne = demander(client)
        monkeypatch.setattr(client.app.state.tours, "conclure", tomber)
        assert dire(client, adresse_de(ancienne), "Rembourse la commande C-301.")[-1] != FIN
    with guichet(dossier, tools=sans_cle(dossier)) as client:
        sql(client, "UPDATE service_conversations SET echeance = 0")
        laisser_veiller(client)
        connecter(client, "noa")
        _, retrouvee = client.get("/api/approbations").json()
        trancher(client, retrouvee)
        assert carte(client, retrouvee)["etat"] == "faite" and passages(dossier) == ["C-301"]


@sous_sqlite
def test_une_personne_effacee_pendant_son_tour_ne_laisse_pas_de_demande(dossier, monkeypatch):
    with guichet(dossier) as client:
        service = client.app.state

        async def effacer_puis_conclure(*tour, conclure=service.tours.conclure):
            await comptes.effacer(service.base, service.runner, dossier, "camille")
            await conclure(*tour)

        monkeypatch.setattr(service.tours, "conclure", effacer_puis_conclure)
        connecter(client, "camille")
        dire(client, ouvrir(client), DEMANDE)
        assert sql(client, "SELECT * FROM service_demandes") == []


@sous_sqlite
@pytest.mark.parametrize("messages", [["C-301 C-302", "Merci"], ["C-301", "C-302"]], ids=str)
@pytest.mark.parametrize("forme", ["appels numérotés", "workflow", "séquence", "parallèle"])
@pytest.mark.filterwarnings("ignore:.*in favor of Workflow")
def test_deux_demandes_d_une_conversation_aboutissent(dossier, forme, messages):
    modele = Rembourseur(numerote=forme == "appels numérotés")
    racine = Agent(name="caisse", model=modele, tools=sans_cle(dossier))
    if forme == "workflow":
        racine = Workflow(name="circuit", edges=[("START", racine)])
    elif forme != "appels numérotés":
        genre = SequentialAgent if forme == "séquence" else ParallelAgent
        racine = genre(name="groupe", sub_agents=[racine])
    with guichet(dossier, racine=racine) as client:
        connecter(client, "camille")
        conversation = ouvrir(client)
        demandes = [d for m in messages for d in demandes_du_tour(client, conversation, m)]
        for demande in demandes:
            trancher(client, demande)
        assert [carte(client, demande)["etat"] for demande in demandes] == ["faite", "faite"]
    assert sorted(passages(dossier)) == ["C-301", "C-302"]


@dataclass
class Recu:
    erreur: str


@sous_sqlite
def test_un_echec_se_lit_aussi_hors_d_un_dictionnaire(dossier):
    resultats = [Recu("Solde insuffisant."), False, None, 0]

    def rembourser(numero: str):
        return resultats.pop(0)

    outils = [FunctionTool(rembourser, require_confirmation=True)]
    with guichet(dossier, model=Rembourseur(), tools=outils) as client:
        demandes = [demander(client) for _ in resultats]
        for demande in demandes:
            trancher(client, demande)
        etats = [carte(client, demande)["etat"] for demande in demandes]
    assert etats == ["echouee", "echouee", "faite", "faite"]


@sous_sqlite
def test_l_echec_d_une_relance_ne_dit_rien_du_premier_lancement(dossier):
    @idempotent
    def rembourser(numero: str) -> dict:
        return {"erreur": "La banque refuse le jeton."}

    outils = [FunctionTool(rembourser, require_confirmation=True)]
    with guichet(dossier, model=Rembourseur(), tools=outils) as client:
        demande = demander(client)
        sql(
            client,
            """UPDATE service_demandes SET etat = 'lancee', responsable = 'noa', accord = true,
            a_transmettre = true, lancements = 1""",
        )
        laisser_veiller(client)
        assert carte(client, demande)["etat"] == "inconnue"


@sous_sqlite
def test_un_message_trop_long_recu_pendant_une_panne_ne_bloque_pas_la_conversation(dossier):
    lus = []

    def filtrer(callback_context, llm_request):
        lus.append(str(llm_request.contents))
        if llm_request.contents[-1].parts[0].text == "poison":
            raise errors.ClientError(429, {})
        if "poison" in lus[-1]:
            raise errors.ClientError(400, {})

    reglages = {"model": Rembourseur(), "tools": sans_cle(dossier)}
    with guichet(dossier, before_model_callback=filtrer, **reglages) as client:
        demande = demander(client, "C-301")
        messages = ("jeudi", "poison", "un", "deux", "trois")
        fins = [dire(client, adresse_de(demande), message)[-1] for message in messages]
        echecs = [incidents.QUOTA.texte, incidents.REFUS.texte, incidents.REFUS.texte]
        assert [fin.get("texte") for fin in fins] == [None, *echecs, None] and "jeudi" in lus[-1]
        trancher(client, demande)
        assert carte(client, demande)["etat"] == "faite"


@sous_sqlite
def test_un_resultat_trop_long_pour_le_modele_ne_bloque_pas_la_conversation(dossier):
    releve = {"relevé": "ligne " * nettoyage.EXTRAIT}

    def rembourser(numero: str) -> dict:
        return releve

    def filtrer(callback_context, llm_request):
        if releve["relevé"] in str(llm_request.contents):
            raise errors.ClientError(400, {})

    outils = [FunctionTool(rembourser, require_confirmation=True)]
    with guichet(
        dossier, model=Rembourseur(), tools=outils, before_model_callback=filtrer
    ) as client:
        demande = demander(client)
        trancher(client, demande)
        assert carte(client, demande)["resultat"] == releve
        assert [dire(client, adresse_de(demande), "Merci")[-1] for _ in range(2)] == [FIN, FIN]


@sous_sqlite
def test_une_issue_inconnue_ne_disparait_pas_avec_son_demandeur(dossier):
    with guichet(dossier, tools=sans_cle(dossier, lambda: 1 / 0)) as client:
        service, demande = client.app.state, demander(client)
        effacement = (comptes.effacer, service.base, service.runner, dossier, "camille")
        trancher(client, demande)
        with pytest.raises(comptes.CompteRefuse, match="n'est pas connue"):
            client.portal.call(*effacement)
        assert trancher(client, demande, route="/constat", champ="faite").status_code == 204
        client.portal.call(*effacement)
        assert sql(client, "SELECT * FROM service_demandes") == []


@sous_sqlite
@pytest.mark.parametrize("dernier", ["fonction", "agent"])
def test_un_workflow_repond_par_sa_derniere_sortie_et_par_elle_seule(dossier, dernier):
    def preparer():
        return "brouillon"

    def conclure():
        return "Noté."

    fin = conclure if dernier == "fonction" else Agent(name="caisse", model=Rembourseur())
    with guichet(dossier, racine=Workflow(name="c", edges=[("START", preparer, fin)])) as client:
        connecter(client, "camille")
        lignes = dire(client, ouvrir(client), "Bonjour")
    assert [(ligne["type"], ligne.get("texte")) for ligne in lignes] == [
        ("reponse", "Noté."),
        ("fin", None),
    ]


@sous_sqlite
def test_une_demande_ecrite_a_moitie_se_refait(dossier):
    """ADK l'écrit en deux événements : la réplique meurt entre les deux."""
    with guichet(dossier) as client:
        perdue = demander(client)
        sql(client, "DELETE FROM service_demandes")
        sql(client, "DELETE FROM events WHERE timestamp = (SELECT max(timestamp) FROM events)")
        sql(client, "UPDATE service_conversations SET tour = 'mort', echeance = 0")
        laisser_veiller(client)
        assert client.get(adresse_de(perdue)).json()["lignes"][-1]["texte"] == incidents.ARRET.texte
        refaite = demander(client, conversation=adresse_de(perdue))
        trancher(client, refaite)
        assert sql(client, "SELECT etat FROM service_demandes") == [("faite",)]
