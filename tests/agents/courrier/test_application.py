"""L'API du service, appelée dans le processus."""

import asyncio
from concurrent.futures import ThreadPoolExecutor
from urllib.parse import quote

import pytest
from fastapi import HTTPException
from fastapi.testclient import TestClient
from google.adk.events import Event
from google.genai import types

from atelier.service import comptes, jetons, limites
from atelier.service.application import creer_application
from atelier.service.lignes import en_lignes
from atelier.service.tours import OCCUPEE, SANS_REPONSE, Tours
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


def test_un_jeton_perime_mal_signe_ou_annule_ne_vaut_rien(client, tmp_path):
    def statut(jeton):
        return client.get("/api/moi", headers={"cookie": f"jeton={jeton}"}).status_code

    secret, malo = client.app.state.secret, comptes.lire_les_comptes(tmp_path)["malo"]
    assert statut(jetons.signer_un_jeton(malo, secret)) == 200
    assert statut(jetons.signer_un_jeton(malo, secret, duree=-1)) == 401
    assert statut(jetons.signer_un_jeton(malo, "x" * 32)) == statut("malo") == 401
    comptes.retirer_un_compte(tmp_path, "malo")
    assert statut(jetons.signer_un_jeton(malo, secret)) == 401
    copie = client.cookies["jeton"]
    assert client.post("/api/deconnexion").status_code == 204
    assert not client.cookies and statut(copie) == 401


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
    for texte, pieces, mot in [
        (" \n", [], "vide"),
        ("é" * (limites.TEXTE_MAX + 1), [], "Raccourcissez"),
        ("Voici", [(f"{n}.csv", CSV) for n in range(6)], "au plus 5"),
        ("Voici", [("a.csv", CSV), ("b.pdf", b"\0\1\2")], "b.pdf"),
    ]:
        reponse = envoyer(client, conversation, texte, *pieces)
        assert reponse.status_code == 422 and mot in reponse.json()["detail"]
    assert client.get(conversation).json() == {"lignes": [], "fichiers": [], "en_cours": False}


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
    assert dire(client, conversation, "Bonjour")[-1] == {"type": "fin"}
    assert dire(client, ouvrir(client), "silence") == [{"type": "erreur", "texte": SANS_REPONSE}]


def test_un_quota_epuise_est_nomme(demarrer):
    with demarrer(panne="429") as client:
        connecter(client, "camille")
        assert "quota" in dire(client, ouvrir(client), "Bonjour")[-1]["texte"]


def test_un_agent_qui_boucle_est_arrete(client, monkeypatch):
    monkeypatch.setattr("atelier.service.tours.APPELS_MAX", 2)
    lignes = dire(client, ouvrir(client), "boucle")
    assert genres(lignes) == ["outil", "outil", "erreur"] and "2 appels" in lignes[-1]["texte"]


def test_deux_messages_a_la_fois_dans_un_processus_puis_dans_deux(client, demarrer):
    conversation, modele = ouvrir(client), client.app.state.runner.agent.model
    with ThreadPoolExecutor() as fils, demarrer() as second:
        premier = fils.submit(dire, client, conversation, "lentement")
        try:
            assert modele.parti.wait(300) and client.get(conversation).json()["en_cours"]
            refus = envoyer(client, conversation, "Bonjour")
            assert (refus.status_code, refus.json()["detail"]) == (409, OCCUPEE)
            second.cookies = client.cookies
            assert dire(second, conversation, "Bonjour")[-1] == {"type": "fin"}
        finally:
            modele.libre.set()
        assert premier.result()[-1] == {"type": "erreur", "texte": OCCUPEE}


def test_un_tour_va_a_son_terme_sans_lecteur():
    faits = []

    async def lignes():
        for numero in range(3):
            await asyncio.sleep(0)
            faits.append(numero)
            yield {"type": "morceau"}

    async def fermer_la_page():
        tours = Tours()
        flux = tours.diffuser("camille", "s", lignes())
        await anext(flux)
        await flux.aclose()
        await tours.terminer()
        return tours.en_cours("camille", "s")

    assert not asyncio.run(fermer_la_page()) and faits == [0, 1, 2]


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
        assert decision == {
            "type": "decision",
            "appel": demande["appel"],
            "accord": accord,
            "responsable": "noa",
        }
        assert reponse["type"] == "reponse"


def test_un_responsable_n_approuve_pas_sa_propre_demande(client, versements):
    connecter(client, "noa")
    dire(client, ouvrir(client), "verse")
    (demande,) = client.get("/api/approbations").json()
    assert trancher(client, demande, True).status_code == 403 and versements == []


def test_la_sante_interroge_la_base(client, tmp_path):
    assert client.get("/sante").json() == {"etat": "ok"}
    client.portal.call(client.app.state.runner.session_service.db_engine.dispose)
    (tmp_path / "sessions.db").write_bytes(b"plus une base" * 100)
    assert client.get("/sante").status_code == 503
    sans_lever = TestClient(client.app, raise_server_exceptions=False, cookies=client.cookies)
    panne = sans_lever.get("/api/conversations")
    assert panne.status_code == 500 and "en panne" in panne.json()["detail"]


def test_un_corps_trop_gros_est_refuse_meme_sans_longueur_annoncee(client):
    trop = b" " * (limites.CORPS_MAX + 1)
    annonce = envoyer(client, ouvrir(client), "Voici", ("a.csv", trop))
    muet = client.post("/api/connexion", content=iter([trop]))
    assert "content-length" not in muet.request.headers
    for reponse in (annonce, muet):
        assert reponse.status_code == 413 and "allégez" in reponse.json()["detail"]


def test_le_debit_se_compte_par_personne_et_les_essais_par_nom_et_par_adresse(client):
    service = client.app.state
    service.messages = limites.Debit(1)
    for nom in ("camille", "malo"):
        connecter(client, nom)
        conversation = ouvrir(client)
        assert [envoyer(client, conversation, "Bonjour").status_code for _ in "ab"] == [200, 429]
    service.requetes = limites.Debit(1)
    assert [client.get("/api/moi").status_code for _ in "ab"] == [200, 429]
    service.essais_par_nom = limites.Debit(2, horloge=lambda: 0)
    assert [connecter(client, "noa", "faux").status_code for _ in "abc"] == [401, 401, 429]
    assert connecter(client, "NOA").status_code == 429
    assert [connecter(client, "malo").status_code for _ in "abc"] == [204] * 3
    service.essais_par_adresse = limites.Debit(2)
    assert [connecter(client, nom).status_code for nom in "abc"] == [401, 401, 429]


def test_le_debit_revient_apres_une_minute_et_un_refus_ne_compte_pas():
    debit = limites.Debit(1, horloge=iter([0, 45.5, 60]).__next__)
    debit.compter("camille")
    with pytest.raises(HTTPException) as refus:
        debit.compter("camille")
    assert refus.value.headers == {"Retry-After": "15"}
    debit.compter("camille")
    assert debit.passages == [("camille", 60)]
