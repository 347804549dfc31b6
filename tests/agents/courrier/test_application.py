"""L'API du service, appelée dans le processus."""

from concurrent.futures import ThreadPoolExecutor
from urllib.parse import quote

import pytest
from fastapi.testclient import TestClient
from google.adk.events import Event
from google.genai import types

from atelier.service import limites
from atelier.service.application import creer_application
from atelier.service.conversations import OCCUPEE
from atelier.service.incidents import SANS_REPONSE, TROP_D_APPELS
from atelier.service.lignes import en_lignes
from tests.agents.courrier.service_d_essai import (
    BALISES,
    CSV,
    MOT_DE_PASSE,
    SECRET,
    connecter,
    creer_l_app,
    dire,
    envoyer,
    ouvrir,
    preparer,
)


@pytest.fixture
def versements():
    return []


@pytest.fixture
def demarrer(tmp_path, monkeypatch, versements):
    preparer(tmp_path, monkeypatch)
    return lambda **modele: TestClient(
        creer_application(creer_l_app(versements, **modele), tmp_path)
    )


@pytest.fixture
def client(demarrer):
    with demarrer() as client:
        connecter(client, "camille")
        yield client


def genres(lignes):
    return [ligne["type"] for ligne in lignes]


def trancher(client, demande, accord, **champs):
    designation = {cle: demande[cle] for cle in ("demandeur", "session", "appel")}
    return client.post("/api/approbations", json=designation | {"accord": accord} | champs)


def test_sans_connexion_seules_la_page_et_la_sante_repondent(client):
    client.cookies.clear()
    routes = client.app.openapi()["paths"]
    ouvertes = {
        chemin
        for chemin, methodes in routes.items()
        for methode in methodes
        if client.request(methode, chemin).status_code != 401
    }
    assert ouvertes == {"/", "/page/{nom}", "/sante", "/api/connexion"}
    assert "default-src 'none'" in client.get("/").headers["content-security-policy"]


def test_la_connexion_pose_un_cookie_protege_et_ne_dit_pas_quel_nom_existe(client):
    faux, inconnu = connecter(client, "malo", "autre chose"), connecter(client, "personne")
    assert (faux.status_code, faux.text) == (401, inconnu.text) and not faux.cookies
    cookie = connecter(client, " Noa ").headers["set-cookie"]
    assert all(mot in cookie for mot in ("HttpOnly", "SameSite=strict", "Max-Age=28800"))
    assert "Secure" not in cookie
    moi = client.get("/api/moi").json()
    assert (moi["nom"], moi["responsable"], moi["modele"]) == ("noa", True, "faux")
    identifiants = {"nom": "noa", "mot_de_passe": MOT_DE_PASSE}
    chiffre = client.post("https://testserver/api/connexion", json=identifiants)
    assert "Secure" in chiffre.headers["set-cookie"]
    incomplet = client.post("/api/connexion", json={"mot_de_passe": MOT_DE_PASSE})
    assert incomplet.status_code == 422 and MOT_DE_PASSE not in incomplet.text


def test_une_ecriture_venue_d_un_autre_site_est_refusee(client):
    for en_tetes, statut in [
        ({"sec-fetch-site": "cross-site"}, 403),
        ({"sec-fetch-site": "same-site"}, 403),
        ({"origin": "http://testserver:81"}, 403),
        ({"origin": "null"}, 403),
        ({"origin": "http://testserver"}, 201),
        ({"sec-fetch-site": "same-origin"}, 201),
    ]:
        assert client.post("/api/conversations", headers=en_tetes).status_code == statut
    assert len(client.get("/api/conversations").json()) == 2


def test_le_client_ne_choisit_ni_son_nom_ni_l_etat_ni_un_resultat_d_outil(client):
    conversation = ouvrir(client)
    for champ in ("user_id", "state_delta", "function_response"):
        reponse = client.post(f"{conversation}/messages", data={"texte": "Bonjour", champ: "noa"})
        assert reponse.status_code == 422
    assert client.get(conversation).json()["lignes"] == []


def test_la_reponse_arrive_par_morceaux_et_tout_se_relit_apres_un_redemarrage(demarrer):
    texte = "Un courriel assez long\n\ndata: pour tenir en plusieurs morceaux."
    with demarrer() as client:
        connecter(client, "camille")
        conversation, cookies = ouvrir(client), client.cookies
        *morceaux, reponse, fin = dire(client, conversation, texte.replace("\n", "\r\n"))
        assert genres(morceaux) == ["morceau"] * 2 and fin == {"type": "fin"}
        assert "".join(m["texte"] for m in morceaux) == reponse["texte"] == f"Reçu : {texte}"
        assert reponse["modele"] == "faux"
        dire(client, conversation, "Voici", ("commandes.csv", CSV))
    with demarrer() as client:
        client.cookies = cookies
        lue = client.get(conversation).json()
        assert lue["lignes"][:2] == [{"type": "question", "texte": texte}, reponse]
        assert lue["lignes"][3] == {"type": "piece", "nom": "commandes.csv"}
        assert client.get(f"{conversation}/fichiers/commandes.csv").content == CSV
        assert [c["titre"] for c in client.get("/api/conversations").json()] == [
            " ".join(texte.split())
        ]


def test_un_fichier_se_telecharge_sans_s_afficher_et_seulement_chez_soi(client):
    conversation = ouvrir(client)
    lignes = dire(client, conversation, "rédige")
    lue = client.get(conversation)
    assert SECRET not in f"{lignes}{lue.text}"
    fichier = f"{conversation}/fichiers/{quote(lue.json()['fichiers'][0])}"
    recu = client.get(fichier)
    assert recu.text == BALISES and recu.headers["content-type"] == "application/octet-stream"
    assert recu.headers["content-disposition"].startswith("attachment;")
    assert client.get(f"{conversation}/fichiers/..%2Fcomptes.json").status_code == 404
    for autre in ("malo", "noa"):
        connecter(client, autre)
        absente = client.get("/api/conversations/absente")
        for essai in (
            client.get(conversation),
            client.get(fichier),
            envoyer(client, conversation, "a"),
        ):
            assert (essai.status_code, essai.text) == (404, absente.text)
        assert client.get("/api/conversations").json() == []


def test_un_message_refuse_dit_pourquoi_et_ne_laisse_rien(client):
    conversation = ouvrir(client)
    avant = client.get(conversation).json()
    for texte, pieces, mot in [
        (" \n", [], "vide"),
        ("é" * (limites.TEXTE_MAX + 1), [], "Raccourcissez"),
        ("Voici", [(f"{n}.csv", CSV) for n in range(6)], "au plus 5"),
        ("Voici", [("a.csv", CSV), ("b.pdf", b"\0\1\2")], "b.pdf"),
    ]:
        reponse = envoyer(client, conversation, texte, *pieces)
        assert reponse.status_code == 422 and mot in reponse.json()["detail"]
    assert client.get(conversation).json() == avant


def test_des_fichiers_de_meme_nom_se_telechargent_tous(client):
    conversation = ouvrir(client)
    envoyer(client, conversation, "Voici", ("a.csv", b"un"), ("a.csv", b"deux"))
    envoyer(client, conversation, "Voici", ("a.csv", b"trois"))
    noms = client.get(conversation).json()["fichiers"]
    recus = {nom: client.get(f"{conversation}/fichiers/{nom}").content for nom in noms}
    assert recus == {"a.csv": b"un", "a (2).csv": b"deux", "a (3).csv": b"trois"}


def test_une_panne_en_cours_de_flux_finit_par_une_phrase_sans_secret(client):
    conversation = ouvrir(client)
    lignes = dire(client, conversation, "panne")
    assert genres(lignes) == ["morceau", "erreur"] and "en panne" in lignes[-1]["texte"]
    assert SECRET not in f"{lignes}{client.get(conversation).text}"
    assert client.get(conversation).json()["lignes"][-1] == lignes[-1]
    assert dire(client, conversation, "Bonjour")[-1] == {"type": "fin"}
    assert dire(client, ouvrir(client), "silence") == [
        {"type": "erreur", "texte": SANS_REPONSE.texte}
    ]


def test_un_quota_epuise_est_nomme(demarrer):
    with demarrer(panne="429") as client:
        connecter(client, "camille")
        assert "quota" in dire(client, ouvrir(client), "Bonjour")[-1]["texte"]


def test_un_agent_qui_boucle_est_arrete(client, monkeypatch):
    monkeypatch.setattr(limites, "APPELS_MAX", 2)
    lignes = dire(client, ouvrir(client), "boucle")
    assert (
        genres(lignes) == ["outil", "outil", "erreur"]
        and lignes[-1]["texte"] == TROP_D_APPELS.texte
    )


def test_un_second_message_attend_son_tour_sur_toute_replique(client, demarrer):
    conversation, modele = ouvrir(client), client.app.state.runner.agent.model
    with ThreadPoolExecutor() as fils, demarrer() as second:
        second.cookies = client.cookies
        premier = fils.submit(dire, client, conversation, "lentement")
        try:
            assert modele.parti.wait(300)
            for replique in (client, second):
                assert replique.get(conversation).json()["en_cours"]
                refus = envoyer(replique, conversation, "Bonjour")
                assert (refus.status_code, refus.json()["detail"]) == (409, OCCUPEE)
        finally:
            modele.libre.set()
        assert premier.result()[-1] == dire(second, conversation, "Bonjour")[-1] == {"type": "fin"}


def test_ni_les_pensees_ni_les_arguments_d_une_demande_d_acces_ne_vont_a_la_page():
    acces = types.FunctionCall(id="1", name="adk_request_credential", args={"secret": SECRET})
    parties = [types.Part(text=SECRET, thought=True), types.Part(function_call=acces)]
    evenement = Event(author="a", content=types.ModelContent(parties), long_running_tool_ids={"1"})
    assert en_lignes(evenement) == [{"type": "attente", "outil": "adk_request_credential"}]


@pytest.mark.parametrize("accord", [True, False])
def test_un_responsable_decide_une_fois_apres_un_redemarrage(demarrer, versements, accord):
    with demarrer() as client:
        connecter(client, "camille")
        conversation = ouvrir(client)
        assert genres(dire(client, conversation, "verse"))[-2:] == ["demande", "fin"]
        assert dire(client, conversation, "Merci")[-1] == {"type": "fin"}
    with demarrer() as client:
        connecter(client, "noa")
        (demande,) = client.get("/api/approbations").json()
        assert (demande["outil"], demande["motif"]) == ("verser", "")
        assert demande["arguments"] == {"montant": 80, "motif": BALISES}
        connecter(client, "malo")
        assert client.get("/api/approbations").status_code == 403
        assert trancher(client, demande, accord).status_code == 403
        connecter(client, "noa")
        assert trancher(client, demande, "non").status_code == 422
        assert trancher(client, demande, accord, responsable="malo").status_code == 422
        assert trancher(client, demande, accord, appel="autre").status_code == 404
        assert versements == []
        assert trancher(client, demande, accord).status_code == 204
        assert [trancher(client, demande, a).status_code for a in (True, False)] == [409, 409]
        assert versements == ([80] if accord else [])
        assert client.get("/api/approbations").json() == []
        connecter(client, "camille")
        *_, decision, reponse = client.get(conversation).json()["lignes"]
        assert (
            decision.items()
            >= {
                "type": "decision",
                "appel": demande["appel"],
                "accord": accord,
                "responsable": "noa",
            }.items()
        )
        assert reponse["type"] == "reponse"


def test_un_responsable_n_approuve_pas_sa_propre_demande(client, versements):
    connecter(client, "noa")
    dire(client, ouvrir(client), "verse")
    (demande,) = client.get("/api/approbations").json()
    assert trancher(client, demande, True).status_code == 403 and versements == []


def test_la_sante_interroge_la_base(client, tmp_path):
    assert client.get("/sante").json() == {"etat": "ok"}
    client.portal.call(client.app.state.base.dispose)
    (tmp_path / "sessions.db").write_bytes(b"plus une base" * 100)
    assert client.get("/sante").status_code == 503
    sans_lever = TestClient(client.app, raise_server_exceptions=False, cookies=client.cookies)
    sans_lever.portal = client.portal
    panne = sans_lever.get("/api/conversations")
    assert panne.status_code == 500 and "en panne" in panne.json()["detail"]


def test_un_corps_trop_gros_est_refuse_meme_sans_longueur_annoncee(client):
    trop = b" " * (limites.CORPS_MAX + 1)
    annonce = envoyer(client, ouvrir(client), "Voici", ("a.csv", trop))
    muet = client.post("/api/connexion", content=iter([trop]))
    assert "content-length" not in muet.request.headers
    for reponse in (annonce, muet):
        assert reponse.status_code == 413 and "allégez" in reponse.json()["detail"]


def test_le_debit_se_compte_par_personne(client, monkeypatch):
    monkeypatch.setattr(limites.MESSAGES, "maximum", 1)
    monkeypatch.setattr(limites.MESSAGES_REFUSES, "maximum", 1)
    for nom in ("camille", "malo"):
        connecter(client, nom)
        conversation = ouvrir(client)
        envois = [envoyer(client, conversation, texte) for texte in (" ", " ", "Salut", "Salut")]
        assert [envoi.status_code for envoi in envois] == [422, 429, 200, 429]
        assert 0 < int(envois[-1].headers["Retry-After"]) <= 60
    monkeypatch.setattr(limites.REQUETES, "maximum", 1)
    connecter(client, "noa")
    assert [client.get("/api/moi").status_code for _ in "ab"] == [200, 429]
