"""Le service dure : un budget par personne, des fichiers bornés, des conversations qui repartent."""

import asyncio
import math
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import pytest
from fastapi.testclient import TestClient
from google.adk.models import LlmResponse
from google.adk.platform import time as horloge_d_adk
from google.adk.tools import FunctionTool, ToolContext
from google.genai import errors, types

from atelier import Conversation, ModeleScripte, appel
from atelier.modeles import plafond
from atelier.service import incidents, limites
from atelier.service.application import creer_application
from atelier.service.approbations import CONFIRMATION
from atelier.service.sessions import ouvrir_les_sessions
from atelier.service.veille import faire_une_ronde
from tests.agents.courrier.guichet import carte, guichet, laisser_veiller, sql, trancher
from tests.agents.courrier.service_d_essai import CSV, connecter, creer_l_app, dire, envoyer, ouvrir

sous_sqlite = pytest.mark.parametrize("dossier", ["sqlite"], indirect=True)
FIN = {"type": "fin"}


def repondre(fonction):
    """Les réglages d'un agent dont chaque réponse vient de `fonction(requete)`."""

    def modele(callback_context, llm_request):
        return fonction(llm_request) or LlmResponse(content=types.ModelContent("Noté."))

    return {"before_model_callback": modele}


def dernier_texte(requete):
    return requete.contents[-1].parts[0].text


@pytest.fixture
def repliques(dossier, tmp_path_factory):
    """Deux répliques où Camille est connectée. Sous PostgreSQL, elles n'ont pas le même dossier."""
    ailleurs = dossier if (dossier / "sessions.db").exists() else tmp_path_factory.mktemp("autre")
    with ExitStack() as pile:
        une, autre = (
            pile.enter_context(TestClient(creer_application(creer_l_app([]), chemin)))
            for chemin in (dossier, ailleurs)
        )
        connecter(une, "camille")
        autre.cookies = une.cookies
        yield une, autre


def test_deux_repliques_partagent_connexions_fichiers_et_compteurs(repliques, monkeypatch):
    une, autre = repliques
    monkeypatch.setattr(limites.MESSAGES, "maximum", 2)
    conversation = ouvrir(une)
    dire(autre, conversation, "Voici", ("a.csv", CSV))
    assert une.get(f"{conversation}/fichiers/a.csv").content == CSV
    assert [envoyer(c, conversation, "Bonjour").status_code for c in repliques] == [200, 429]
    sql(une, "UPDATE service_compteurs SET fin = 0")  # la minute est passée
    assert envoyer(autre, conversation, "Bonjour").status_code == 200
    une.post("/api/deconnexion")
    assert autre.get("/api/moi").status_code == 401


def test_un_message_renvoye_n_est_pas_joue_deux_fois(repliques):
    conversation = ouvrir(repliques[0])
    for replique, numero in zip(repliques * 2, "aabb", strict=True):
        envoi = replique.post(f"{conversation}/messages", data={"texte": "Merci", "numero": numero})
        assert envoi.text.endswith('data: {"type": "fin"}\n\n')
    lue = repliques[0].get(conversation).json()
    assert [ligne["type"] for ligne in lue["lignes"]] == ["question", "reponse"] * 2
    assert (lue["dernier_envoi"], lue["en_cours"]) == ("b", False)


def test_les_fichiers_d_une_personne_sont_bornes_et_la_place_se_libere(repliques, monkeypatch):
    client, _ = repliques
    monkeypatch.setattr(limites, "OCTETS_PAR_PERSONNE", 2 * len(CSV))
    pleine, autre = ouvrir(client), ouvrir(client)
    dire(client, pleine, "Voici", ("a.csv", CSV), ("b.csv", CSV))
    refus = envoyer(client, autre, "Voici", ("c.csv", CSV))
    assert refus.status_code == 422 and "Supprimez des conversations" in refus.text
    assert "Supprimez des conversations" in dire(client, autre, "rédige")[-2]["texte"]
    connecter(client, "malo")
    dire(client, ouvrir(client), "Voici", ("a.csv", CSV))
    assert client.delete(pleine).status_code == 404
    connecter(client, "camille")
    assert client.delete(pleine).status_code == 204 and client.get(pleine).status_code == 404
    dire(client, autre, "Voici", ("c.csv", CSV))


def test_les_artefacts_ont_leurs_versions_et_leur_portee(repliques):
    client, _ = repliques
    fichiers, conversation = client.app.state.runner.artifact_service, ouvrir(client)
    qui = {"app_name": "essai", "user_id": "camille", "session_id": conversation.split("/")[-1]}

    async def scene():
        ecritures = [
            fichiers.save_artifact(**qui, filename=nom, artifact=types.Part(text="été"))
            for nom in ("a.txt", "a.txt", "a.txt", "user:b.txt")
        ]
        assert sorted(await asyncio.gather(*ecritures)) == [0, 0, 1, 2]
        await fichiers.save_artifact(**qui, filename="a.txt", artifact={"text": "hiver"})
        assert (await fichiers.load_artifact(**qui, filename="a.txt")).text == "hiver"
        assert await fichiers.load_artifact(**qui, filename="a.txt", version=2**70) is None
        assert await fichiers.list_artifact_keys(**qui | {"session_id": "x"}) == ["user:b.txt"]
        assert await fichiers.list_artifact_keys(**qui | {"user_id": "malo"}) == []
        await fichiers.delete_artifact(**qui, filename="user:b.txt")

    client.portal.call(scene)
    assert client.get(conversation).json()["versions"] == {"a.txt": [0, 1, 2, 3]}
    assert client.get(f"{conversation}/fichiers/a.txt?version=0").text == "été"


@sous_sqlite
def test_le_budget_d_appels_est_par_personne_et_par_periode(dossier, monkeypatch):
    monkeypatch.setenv("ATELIER_MAX_APPELS", "1")  # le plafond d'un notebook ne joue pas ici
    monkeypatch.setattr(limites.APPELS_AU_MODELE, "maximum", 3)
    script = ModeleScripte([*[appel("rembourser", numero="C-0")] * 2, *["Noté."] * 9])
    with guichet(dossier, model=script, before_model_callback=lambda **_: plafond.compter()) as c:
        for nom in ("camille", "malo"):
            connecter(c, nom)
            conversation = ouvrir(c)
            assert dire(c, conversation, "Bonjour")[-1] == FIN
            refus = envoyer(c, conversation, "Encore")
            assert refus.status_code == 429 and "appels au modèle" in refus.text
        sql(c, "UPDATE service_compteurs SET fin = 0")
        assert dire(c, conversation, "Encore")[-1] == FIN


@pytest.mark.parametrize(
    "partie",
    [
        {"text": "moitié d'emoji \ud83d, et nul \0"},
        {"function_call": {"name": CONFIRMATION, "args": {"a": 1}}},
        {"function_call": {"name": "outil inventé !", "args": {}}},
        {"function_call": {"name": "noter", "args": {"valeur": math.nan}}},
        {"function_call": {"name": "noter", "args": {"valeur": "\ud83d\0"}}},
    ],
    ids=["texte", "fausse confirmation", "nom", "nan", "argument"],
)
def test_une_reponse_etrange_ne_casse_ni_la_conversation_ni_les_listes(dossier, partie):
    requetes = []

    def noter(valeur: str, tool_context: ToolContext) -> dict:
        if not tool_context.tool_confirmation:
            tool_context.request_confirmation(hint=f"Noter {valeur} \0")
            tool_context.actions.skip_summarization = True
        return {"valeur": valeur, "moyenne": math.inf, "lu": "\udc80", "objet": object()}

    def modele(requete):
        requetes.append(requete)
        if len(requetes) == 1:
            return LlmResponse(content=types.ModelContent(types.Part(**partie)))

    with guichet(dossier, tools=[FunctionTool(noter)], **repondre(modele)) as client:
        connecter(client, "camille")
        conversation = ouvrir(client)
        lignes = dire(client, conversation, "Étrange \0")
        assert lignes[-1] == FIN
        for demande in (ligne for ligne in lignes if ligne["type"] == "demande"):
            trancher(client, demande)
            assert carte(client, demande)["etat"] == "faite"
        assert dire(client, conversation, "Bonjour")[-1] == FIN
        assert client.get(conversation).status_code == 200
    relu = "".join(contenu.model_dump_json() for contenu in requetes[-1].contents)
    assert "Étrange" in relu and "inventé" not in relu


@sous_sqlite
@pytest.mark.parametrize("facon", ["trop long", "filtré"])
def test_un_message_que_le_modele_refuse_n_est_pas_relu(dossier, facon):
    lus = []

    def modele(requete):
        lus.append(str(requete.contents))
        if "poison" in lus[-1] and facon == "filtré":
            return LlmResponse(error_code="PROHIBITED_CONTENT")
        if "poison" in lus[-1]:
            raise errors.ClientError(400, {})
        if dernier_texte(requete) == "quota":
            raise errors.ClientError(429, {})

    with guichet(dossier, **repondre(modele)) as client:
        connecter(client, "camille")
        conversation = ouvrir(client)
        fins = [dire(client, conversation, m)[-1] for m in ("jeudi", "quota", "poison", "suite")]
        erreurs = [{"type": "erreur", "texte": i.texte} for i in (incidents.QUOTA, incidents.REFUS)]
        assert fins == [FIN, *erreurs, FIN]
        lignes = client.get(conversation).json()["lignes"]
    assert [ligne for ligne in lignes if ligne["type"] == "erreur"] == erreurs
    assert {"type": "question", "texte": "poison"} in lignes
    assert "jeudi" in lus[-1] and "quota" in lus[-1]


@sous_sqlite
def test_l_erreur_400_d_un_outil_n_ecarte_pas_le_tour(dossier):
    def chercher() -> dict:
        raise errors.ClientError(400, {})

    with guichet(dossier, tools=[chercher], model=ModeleScripte([appel("chercher")])) as client:
        connecter(client, "camille")
        assert dire(client, ouvrir(client), "Cherche")[-1]["texte"] == incidents.PANNE.texte


def test_une_reservation_dure_autant_que_son_tour(repliques):
    une, autre = repliques
    conversation, modele = ouvrir(une), une.app.state.runner.agent.model
    with ThreadPoolExecutor() as fils:
        tour = fils.submit(dire, une, conversation, "lentement")
        try:
            assert modele.parti.wait(300)
            [(avant,)] = sql(une, "SELECT echeance FROM service_conversations")
            for replique in repliques:
                replique.portal.call(faire_une_ronde, replique.app.state.tours)
            assert sql(autre, "SELECT echeance FROM service_conversations")[0][0] > avant
        finally:
            modele.libre.set()
        assert tour.result()[-1] == FIN


@sous_sqlite
def test_un_tour_sans_fin_est_arrete(dossier, monkeypatch):
    async def figer(callback_context, llm_request):
        if dernier_texte(llm_request) == "Fige":
            echeance.reschedule(0)
            await asyncio.Event().wait()

    def retenir(delai, timeout=asyncio.timeout):
        nonlocal echeance
        if delai == limites.DUREE_MAX:
            return (echeance := timeout(delai))
        return timeout(delai)

    echeance = None
    monkeypatch.setattr(asyncio, "timeout", retenir)
    with guichet(dossier, before_model_callback=figer) as client:
        connecter(client, "camille")
        conversation = ouvrir(client)
        assert dire(client, conversation, "Fige")[-1]["texte"] == incidents.TROP_LONG.texte
        assert dire(client, conversation, "Bonjour")[-1] == FIN


def test_la_conversation_d_une_replique_morte_est_liberee_et_le_dit(repliques):
    client, _ = repliques
    conversation = ouvrir(client)
    sql(client, "UPDATE service_conversations SET tour = 'mort', echeance = 1e12")
    assert envoyer(client, conversation, "Bonjour").status_code == 409
    assert client.delete(conversation).status_code == 409
    sql(client, "UPDATE service_conversations SET echeance = 0")
    laisser_veiller(client)
    arret = {"type": "erreur", "texte": incidents.ARRET.texte}
    assert client.get(conversation).json()["lignes"] == [arret]
    assert dire(client, conversation, "Bonjour")[-1] == FIN


@pytest.mark.parametrize("pas", [0, -0.015], ids=["horloge figée", "horloge qui recule"])
def test_les_evenements_se_relisent_dans_l_ordre(dossier, pas):
    dates = (1_800_000_000 + pas * rang for rang in range(10**6))
    agent = creer_l_app([]).root_agent

    async def scene():
        horloge_d_adk.set_time_provider(lambda: next(dates))
        async with ouvrir_les_sessions(dossier) as service:
            conversation = Conversation(agent, service=service)
            for numero in range(4):
                await conversation.dire(str(numero))
            return [e.content.parts[0].text for e in (await conversation.session()).events]

    assert asyncio.run(scene()) == [t for n in range(4) for t in (str(n), f"Reçu : {n}")]
