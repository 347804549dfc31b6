"""Les comptes, la connexion, et la commande qui les gère."""

import io
import os
import socket

import pytest
from fastapi.testclient import TestClient

from atelier.service import commande, jetons, limites
from atelier.service.application import creer_application
from tests.agents.courrier.guichet import sql
from tests.agents.courrier.service_d_essai import (
    MOT_DE_PASSE,
    connecter,
    creer_l_app,
    dire,
    ouvrir,
)

sous_sqlite = pytest.mark.parametrize("dossier", ["sqlite"], indirect=True)


@pytest.fixture
def taper(dossier, monkeypatch):
    def taper(*arguments, entree=MOT_DE_PASSE):
        monkeypatch.setattr("sys.stdin", io.StringIO(f"{entree}\r\n"))
        commande.executer(creer_l_app([]), dossier, arguments)

    return taper


@pytest.fixture
def client(dossier):
    with TestClient(creer_application(creer_l_app([]), dossier)) as client:
        yield client


def visiteur(client, adresse):
    """Un navigateur neuf, à cette adresse, servi par la même boucle."""
    autre = TestClient(client.app, client=(adresse, 1))
    autre.portal = client.portal
    return autre


@sous_sqlite
def test_remplacer_change_le_mot_de_passe_et_garde_le_role(taper, client, dossier):
    taper("ajouter", "lou", "--responsable")
    connecter(client, "lou")
    taper("ajouter", "lou", "--remplacer", entree="un été à la mer")
    assert client.get("/api/moi").status_code == connecter(client, "lou").status_code == 401
    connecter(client, "lou", "un été à la mer")
    assert client.get("/api/moi").json()["responsable"]
    taper("ajouter", "lou", "--remplacer", "--no-responsable")
    connecter(client, "lou")
    assert not client.get("/api/moi").json()["responsable"]
    base = dossier / "sessions.db"
    assert b"$argon2id$" in base.read_bytes() and MOT_DE_PASSE.encode() not in base.read_bytes()
    assert os.name != "posix" or base.stat().st_mode & 0o777 == 0o600


def test_le_nom_d_une_personne_retiree_ne_se_reprend_qu_une_fois_tout_efface(
    taper, client, dossier
):
    for nom in ("malo", "camille"):
        connecter(client, nom)
        conversation = ouvrir(client)
        dire(client, conversation, f"verse secret-{nom}", ("a.txt", f"secret-{nom}".encode()))
    taper("retirer", "camille")
    assert client.get(conversation).status_code == connecter(client, "camille").status_code == 401
    for options in ([], ["--remplacer"]):
        with pytest.raises(SystemExit, match="effacer camille"):
            taper("ajouter", "camille", *options)
    taper("ajouter", "camille", "--rouvrir")
    connecter(client, "camille")
    assert client.get(f"{conversation}/fichiers/a.txt").text == "secret-camille"

    taper("effacer", "camille")
    tables = ["sessions", "events", "user_states", "service_comptes", "service_conversations"]
    tables += ["service_demandes", "service_fichiers"]
    for table in tables:
        lignes = str(sql(client, f"SELECT * FROM {table}"))
        assert "malo" in lignes and "camille" not in lignes, table
    assert not any(b"secret-camille" in fichier.read_bytes() for fichier in dossier.iterdir())
    taper("ajouter", "camille")
    connecter(client, "camille")
    assert client.get("/api/conversations").json() == []
    assert client.get(f"{conversation}/fichiers/a.txt").status_code == 404


@sous_sqlite
def test_une_commande_refusee_dit_pourquoi_et_ne_change_rien(taper, client):
    avant = sql(client, "SELECT * FROM service_comptes")
    for arguments, entree, mot in [
        (["ajouter", "noa"], MOT_DE_PASSE, "--remplacer"),
        (["ajouter", "../lou"], MOT_DE_PASSE, "minuscule"),
        (["ajouter", "lou"], "a" * 11, "12 à 200"),
        (["retirer", "lou"], "", "Aucun compte"),
        (["effacer", "*"], "", "Aucun compte"),
        (["--port", "70000"], "", "65535"),
    ]:
        with pytest.raises(SystemExit, match=mot):
            taper(*arguments, entree=entree)
    assert sql(client, "SELECT * FROM service_comptes") == avant


@sous_sqlite
def test_ce_qui_empeche_de_demarrer_est_nomme(taper, dossier, monkeypatch):
    with socket.create_server(("127.0.0.1", 0)) as prise, pytest.raises(SystemExit, match="--port"):
        taper("--port", str(prise.getsockname()[1]))
    with pytest.raises(SystemExit, match="vérifiez ce dossier"):
        commande.executer(creer_l_app([]), dossier / "sessions.db", ["retirer", "noa"])
    with pytest.raises(SystemExit, match="sert déjà l'application « essai »"):
        commande.executer(creer_l_app([]).model_copy(update={"name": "paie"}), dossier, [])
    monkeypatch.setenv("SECRET_DE_CONNEXION", "s" * 31)
    with pytest.raises(SystemExit, match="SECRET_DE_CONNEXION"):
        taper()
    (dossier / "sessions.db").write_bytes(b"plus une base" * 100)
    with pytest.raises(SystemExit, match="La base est inutilisable"):
        taper()


@sous_sqlite
def test_un_jeton_perime_mal_signe_ou_annule_ne_vaut_rien(client):
    def statut(jeton):
        return client.get("/api/moi", headers={"cookie": f"jeton={jeton}"}).status_code

    connecter(client, "malo")
    secret, copie = client.app.state.secret, client.cookies["jeton"]
    malo = jetons.lire_un_jeton(copie, secret)
    assert statut(jetons.signer_un_jeton(malo, secret)) == 200
    assert statut(jetons.signer_un_jeton(malo, secret, duree=-1)) == 401
    assert statut(jetons.signer_un_jeton(malo, "x" * 32)) == statut("malo") == 401
    assert statut(client.cookies["appareil"]) == 401
    assert client.get("/api/moi", headers={"x-compte": "camille"}).status_code == 401
    assert client.post("/api/deconnexion").status_code == 204
    assert "jeton" not in client.cookies and statut(copie) == 401


@sous_sqlite
def test_le_reglage_du_secret_l_emporte(dossier, monkeypatch):
    monkeypatch.setenv("SECRET_DE_CONNEXION", "s" * 32)
    with TestClient(creer_application(creer_l_app([]), dossier)) as client:
        connecter(client, "malo")
        assert jetons.lire_un_jeton(client.cookies["jeton"], "s" * 32)["sub"] == "malo"


def test_un_tiers_qui_essaie_des_mots_de_passe_n_enferme_pas_dehors(client):
    habitue, tiers = visiteur(client, "relais"), visiteur(client, "relais")
    connecter(habitue, "noa")
    assert {connecter(tiers, "noa", "faux").status_code for _ in range(5)} == {401}
    assert connecter(visiteur(client, "relais"), "noa").status_code == 204
    statuts = [connecter(tiers, "NOA", "faux").status_code for _ in range(16)]
    assert statuts == [401] * 15 + [429] and connecter(tiers, "noa").status_code == 429
    assert connecter(habitue, "noa").status_code == 204
    assert connecter(visiteur(client, "ailleurs"), "noa").status_code == 204
    assert connecter(visiteur(client, "relais"), "a\0b").status_code == 401


@sous_sqlite
def test_seuls_les_essais_manques_comptent_par_adresse_et_par_nom(client, monkeypatch):
    monkeypatch.setattr(limites.ESSAIS_PAR_ADRESSE, "maximum", 2)
    monkeypatch.setattr(limites.ESSAIS_PAR_NOM, "maximum", 2)
    assert {connecter(visiteur(client, "relais"), "malo").status_code for _ in range(31)} == {204}
    assert [connecter(client, nom).status_code for nom in "abc"] == [401, 401, 429]
    essais = [connecter(visiteur(client, adresse), "noa", "faux") for adresse in "abc"]
    assert [essai.status_code for essai in essais] == [401, 401, 429]


def test_des_tiers_nombreux_ne_ferment_pas_l_adresse_habituelle_a_un_navigateur_neuf(
    client, monkeypatch
):
    for debit in (limites.ESSAIS, limites.ESSAIS_PAR_NOM):
        monkeypatch.setattr(debit, "maximum", 2)
    connecter(visiteur(client, "bureau"), "noa")
    connecter(visiteur(client, "c"), "malo")  # son propre compte n'ouvre rien à un collègue
    essais = [connecter(visiteur(client, adresse), "noa", "faux") for adresse in "abc"]
    assert [essai.status_code for essai in essais] == [401, 401, 429]
    assert connecter(visiteur(client, "bureau"), "noa").status_code == 204
    essais = [connecter(visiteur(client, "bureau"), "noa", "faux") for _ in range(3)]
    assert [essai.status_code for essai in essais] == [401, 401, 429]


@sous_sqlite
@pytest.mark.parametrize(
    ("pair", "reglage", "statut"),
    [("172.17.0.1", "", 204), ("198.51.100.9", "", 429), ("172.17.0.1", "10.0.0.2", 429)],
    ids=["relais de Docker", "visiteur direct", "autre que le relais déclaré"],
)
def test_seul_un_relais_distingue_ses_visiteurs(client, monkeypatch, pair, reglage, statut):
    monkeypatch.setattr(limites.ESSAIS, "maximum", 1)
    monkeypatch.setenv("FORWARDED_ALLOW_IPS", reglage)
    # Sinon, uvicorn réglerait ses journaux pour tous les tests suivants.
    monkeypatch.setattr("uvicorn.Config.configure_logging", lambda _: None)
    serveur = commande.regler_uvicorn(client.app)
    serveur.load()
    relais = TestClient(serveur.loaded_app, client=(pair, 1))  # sans réseau : ce n'est qu'un nom
    relais.portal = client.portal
    relais.headers["x-forwarded-for"] = "203.0.113.1"
    assert [connecter(relais, "noa", "faux").status_code for _ in range(2)] == [401, 429]
    relais.headers["x-forwarded-for"] = "203.0.113.2"
    assert connecter(relais, "noa").status_code == statut


@sous_sqlite
def test_derriere_un_relais_https_le_cookie_est_secure_sans_reglage(client):
    identifiants = {"nom": "noa", "mot_de_passe": MOT_DE_PASSE}
    for en_tetes in ({"x-forwarded-proto": "https"}, {"origin": "https://testserver"}):
        reponse = client.post("/api/connexion", json=identifiants, headers=en_tetes)
        assert [c.endswith("Secure") for c in reponse.headers.get_list("set-cookie")] == [True] * 2
