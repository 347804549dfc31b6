import asyncio
import json
import logging
import runpy
import subprocess
import sys
from types import SimpleNamespace

import httpx
import pytest
from google.adk.agents import Agent

from atelier import Conversation, ModeleFaux, ModeleScripte, appel, servir
from cours.api_nord import CLIENT_ID, CLIENT_SECRET, JETONS, RETOUR, ApiNord
from solutions.agents.courrier import api
from tests.agents.courrier.guichet import confirmer
from tests.regles.outils import decline

EXPEDIER = "Expédie un pied pour la commande C-302."
MESSAGES = ["Montre le ticket T-1.", "Quels sont mes tickets ?", EXPEDIER]


@pytest.fixture
def nord(monkeypatch):
    monkeypatch.setenv("API_ATELIER_NORD_JETONS", ",".join(map(":".join, JETONS.items())))
    doublure = ApiNord()
    with servir("nord", doublure.application) as serveur:
        doublure.url = serveur.url
        yield doublure


def ouvrir(nord, utilisateur="camille", script=None):
    modele = ModeleScripte(script) if script else ModeleFaux(regles=["courrier_api"])
    outils = api.creer_les_outils(nord.url)
    agent = Agent(name="courrier", model=modele, instruction=api.CONSIGNE, tools=outils)
    return Conversation(agent, utilisateur=utilisateur)


def dire(conversation, message):
    return asyncio.run(conversation.dire(message))


def simuler(monkeypatch, repondre):
    async def transporter(self, requete):
        return repondre(requete)

    monkeypatch.setattr(httpx.AsyncHTTPTransport, "handle_async_request", transporter)


def test_la_copie_du_contrat_est_celle_de_la_doublure():
    assert json.loads(api.CONTRAT.read_text(encoding="utf-8")) == ApiNord().application().openapi()


@pytest.mark.filterwarnings("ignore:.*found in sys.modules")
@pytest.mark.parametrize("accord", [True, False])
def test_l_agent_termine_n_expedie_qu_avec_l_accord_d_un_responsable(nord, monkeypatch, accord):
    monkeypatch.setenv("API_ATELIER_NORD", nord.url)
    app = runpy.run_module("solutions.agents.courrier.agent")["app"]
    conversation = Conversation(app, utilisateur="camille")
    dire(conversation, EXPEDIER)
    assert nord.expeditions == []
    fin = asyncio.run(confirmer(conversation, accord))
    assert len(nord.expeditions) == accord
    assert ("refus" in fin.reponse) is not accord


def test_chacun_ne_lit_que_ses_tickets_et_ne_peut_rien_supprimer(nord):
    trace = dire(ouvrir(nord), "Montre le ticket T-1.")
    assert trace.reponse == "Ticket T-1, commande C-302 : Pied cassé."
    noms = {outil["name"] for outil in trace.requetes[0].outils}
    assert noms == {"lire_ticket", "lister_les_tickets", "expedier_une_piece"}
    assert dire(ouvrir(nord, "malo"), "Montre le ticket T-1.").reponse.startswith("L'API ne trouve")
    assert "API_ATELIER_NORD_JETONS" in dire(ouvrir(nord, "noa"), "Montre le ticket T-1.").reponse


@pytest.mark.parametrize(("pages", "nombre", "complet"), [(3, 7, True), (2, 6, False)])
def test_la_liste_dit_si_elle_est_complete(nord, monkeypatch, pages, nombre, complet):
    monkeypatch.setattr(api, "PAGES_MAX", pages)
    trace = dire(ouvrir(nord), "Quels sont mes tickets ?")
    assert len(trace.resultats[0]["tickets"]) == nombre
    assert ("pas complète" not in trace.reponse) == complet


@pytest.mark.parametrize("refuse", [False, True])
def test_le_jeton_ne_va_nulle_part(nord, caplog, refuse):
    if refuse:
        nord.porteurs.clear()
    conversation = ouvrir(nord)
    with caplog.at_level(logging.DEBUG):
        traces = [dire(conversation, message) for message in MESSAGES]
    assert all(("refuse votre jeton" in trace.reponse) == refuse for trace in traces)
    session = asyncio.run(conversation.session()).model_dump_json()
    assert JETONS["camille"] not in session + caplog.text + repr([t.requetes for t in traces])


def test_une_expedition_redemandee_ne_part_qu_une_fois(nord):
    nord.pannes.append("reponse-perdue")
    conversation = ouvrir(nord)
    perdue = dire(conversation, EXPEDIER)
    assert "On ne sait pas" in perdue.reponse and perdue.resultats[0]["incertain"]
    assert "déjà enregistrée" in dire(conversation, "Expédie un PIED pour c-302.").reponse
    assert len(nord.expeditions) == 1
    dire(conversation, "Expédie une vis pour C-302.")
    dire(ouvrir(nord), EXPEDIER)
    assert [expedition["piece"] for expedition in nord.expeditions] == ["pied", "vis", "pied"]


@pytest.mark.parametrize(("commande", "piece"), [("C-999", "vis"), ("C-302", " "), ("C-302", None)])
def test_une_mauvaise_demande_n_expedie_rien(nord, commande, piece):
    script = [appel("expedier_une_piece", commande=commande, piece=piece), "Non."]
    assert "erreur" in dire(ouvrir(nord, script=script), "Expédie.").resultats[0]
    assert nord.expeditions == []


def test_un_silence_ne_bloque_pas_le_tour(nord, monkeypatch):
    monkeypatch.setattr(api, "DELAI", 0.05)
    nord.pannes.append("silence")
    assert dire(ouvrir(nord), MESSAGES[0]).reponse.startswith("L'API ne répond pas.")


@pytest.mark.parametrize("message", MESSAGES)
def test_une_api_injoignable_ou_meconnaissable_se_dit_en_francais(nord, monkeypatch, message):
    def refuser(requete):
        raise httpx.ConnectError("connexion refusée")

    simuler(monkeypatch, refuser)
    assert dire(ouvrir(nord), message).reponse.startswith("L'API ne répond pas.")
    simuler(monkeypatch, lambda requete: httpx.Response(200, text="<html>"))
    assert "pas du JSON" in dire(ouvrir(nord), message).reponse


@pytest.mark.parametrize("adresse", ["", "127.0.0.1:8023", "http://", "http://a:tu@127.0.0.1"])
def test_une_adresse_mal_ecrite_est_refusee(adresse):
    with pytest.raises(ValueError, match="API_ATELIER_NORD doit être une adresse"):
        api.creer_les_outils(adresse)


@pytest.mark.parametrize("reglage", ["tu-2", ":tu-2", "a:tu-2 b", "a:tu-2é", "a:tu-2,a:tu-2"])
def test_des_jetons_mal_ecrits_sont_refuses_sans_etre_cites(reglage):
    with pytest.raises(ValueError, match="Écrivez nom:jeton") as refus:
        api.lire_les_jetons(reglage)
    assert "tu-2" not in str(refus.value)


def test_un_ordre_a_moitie_compris_n_expedie_rien(nord):
    assert decline(dire(ouvrir(nord), "Expédie un pied pour la commande C-302, mais demain."))


def test_une_commande_lance_la_doublure_et_donne_les_reglages_de_l_agent(monkeypatch):
    commande = [sys.executable, "-X", "utf8", "-m", "cours.api_nord", "--port"]
    with subprocess.Popen([*commande, "0"], stdout=subprocess.PIPE, encoding="utf-8") as serveur:
        try:
            avis, _, *lignes = (serveur.stdout.readline().strip() for _ in range(4))
            reglages = dict(ligne.split("=") for ligne in lignes)
            monkeypatch.setenv("API_ATELIER_NORD_JETONS", reglages["API_ATELIER_NORD_JETONS"])
            monkeypatch.setenv("no_proxy", "127.0.0.1")
            url = reglages["API_ATELIER_NORD"]
            trace = dire(ouvrir(SimpleNamespace(url=url), "user"), MESSAGES[0])
            port = str(httpx.URL(url).port)
            second = subprocess.run([*commande, port], capture_output=True, encoding="utf-8")
        finally:
            serveur.terminate()
    assert avis.startswith("Doublure") and "Pied cassé" in trace.reponse
    assert second.returncode == 1 and "--port" in second.stderr


def test_un_code_oauth_ne_sert_qu_une_fois_et_exige_le_secret_client(nord):
    demande = {"client_id": CLIENT_ID, "redirect_uri": RETOUR, "state": "x", "conseiller": "malo"}
    with httpx.Client(base_url=nord.url, timeout=60) as client:
        retour = httpx.URL(client.get("/autoriser", params=demande).headers["location"])
        statuts = [
            client.post("/jeton", data=dict(retour.params), auth=(CLIENT_ID, secret)).status_code
            for secret in ("autre", CLIENT_SECRET, CLIENT_SECRET)
        ]
    assert statuts == [401, 200, 400] and nord.porteurs[nord.dernier_jeton] == "malo"


def test_les_jetons_donnes_l_emportent_sur_l_environnement(nord):
    outils = api.creer_les_outils(nord.url, f"camille:{JETONS['malo']}")
    agent = Agent(name="courrier", model=ModeleFaux(regles=["courrier_api"]), tools=outils)
    trace = dire(Conversation(agent, utilisateur="camille"), "Montre le ticket T-2.")
    assert trace.resultats[0]["conseiller"] == "malo"
