"""Les agents terminés sous le vrai `adk web`, lancé hors du dossier du cours."""

import httpx
import pytest

from atelier.socle.emplacements import racine
from scripts import navigateur


@pytest.fixture(scope="module")
def client(tmp_path_factory):
    port = navigateur.port_libre()
    adresse = f"http://127.0.0.1:{port}"
    commande = ["adk", "web", f"--port={port}", "--no_use_local_storage", "--no-reload"]
    commande.append(str(racine() / "solutions" / "agents"))
    with (
        navigateur.serveur(commande, f"{adresse}/list-apps", cwd=tmp_path_factory.mktemp("web")),
        httpx.Client(base_url=adresse, timeout=300, trust_env=False) as client,
    ):
        yield client


@pytest.fixture
def dire(client):
    def envoyer(agent, partie, session="s"):
        client.post(f"/apps/{agent}/users/user/sessions/{session}")
        tour = {"appName": agent, "userId": "user", "sessionId": session}
        tour["newMessage"] = {"role": "user", "parts": [partie]}
        evenements = client.post("/run", json=tour).raise_for_status().json()
        return [p for e in evenements if "content" in e for p in e["content"]["parts"]]

    return envoyer


def test_achats_attend_un_accord(dire):
    parties = dire("achats", {"text": "Commande 200 palettes chez Lumivelle pour 4 800 €"})
    question = [p["functionCall"] for p in parties if "functionCall" in p][-1]
    assert question["name"] == "adk_request_confirmation"
    accord = {"id": question["id"], "name": question["name"], "response": {"confirmed": True}}
    assert "pour 4800 €" in dire("achats", {"functionResponse": accord})[-1]["text"]


def test_accueil_delegue(dire):
    assert "ÉCARTER" in dire("accueil", {"text": "Évalue Transports Kervalec"})[-1]["text"]


def test_documentaliste_et_sav_repondent_dans_des_sessions_successives(dire):
    tours = [
        ("documentaliste", "Où est le défibrillateur ?", "[accident#2]"),
        ("documentaliste", "Je travaille au quai.", "entendu"),
        ("documentaliste", "Te souviens-tu où je travaille ?", "Je travaille au quai."),
        ("sav", "La commande C-101 a un défaut.", "80 €"),
        ("sav", "La commande C-101 a un défaut.", "déjà été traitée"),
    ]
    for rang, (agent, texte, attendu) in enumerate(tours):
        assert attendu in dire(agent, {"text": texte}, f"s{rang}")[-1]["text"]


def test_le_score_d_un_fournisseur_est_dans_l_etat_de_la_session(dire, client):
    def etat_apres(texte):
        dire("fournisseurs", {"text": texte})
        return client.get("/apps/fournisseurs/users/user/sessions/s").json()["state"]

    etat = etat_apres("Évalue Transports Kervalec.")
    assert etat["score_risque"]["score"] == 100 and len(etat["score_risque"]["motifs"]) == 8
    assert etat["decision"]["recommandation"] == "ÉCARTER" and etat["decision"]["versions"] == 2
    sans_risque = {"score": 0, "niveau": "faible", "motifs": []}
    assert etat_apres("Et Lumivelle ?")["score_risque"] == sans_risque
    assert etat_apres("Et Dupont ?").get("score_risque") is None
