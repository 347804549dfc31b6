"""Régler `DATABASE_URL` sur un service qui tournait sous SQLite ne perd rien."""

import pytest

from atelier.service import ancien_dossier, comptes
from atelier.service.base import sur_la_base
from atelier.service.migration import migrer
from atelier.service.sessions import BaseInaccessible
from solutions.agents.courrier.remboursement import lire_le_registre
from tests.agents.courrier.guichet import adresse_de, carte, demander, fil, guichet, sql, trancher
from tests.agents.courrier.service_d_essai import CSV, MOT_DE_PASSE, connecter, dire

pytestmark = [pytest.mark.lent, pytest.mark.parametrize("dossier", ["sqlite"], indirect=True)]


def demarrer(dossier, application="courrier"):
    sur_la_base(dossier, lambda base: migrer(base, dossier, application))


def test_tout_suit_et_rien_n_est_rembourse_deux_fois(dossier, postgresql, monkeypatch):
    with guichet(dossier) as client:
        payee, doublon = demander(client), demander(client)
        en_attente = demander(client, "Rembourse la commande C-301.")
        dire(client, adresse_de(payee), "Secret de Camille")
        fichier = {"filename": "colis.csv", "artifact": {"text": CSV.decode()}}
        ou = {"user_id": "camille", "session_id": payee["session"], "app_name": "courrier"}
        artefacts = client.app.state.runner.artifact_service
        client.portal.call(lambda: artefacts.save_artifact(**fichier, **ou))
        trancher(client, payee)
        sql(client, "CREATE TABLE notes (id INTEGER PRIMARY KEY, jour DATETIME, photo BLOB)")
        sql(client, "INSERT INTO notes VALUES (7, '2026-03-12 10:00:00', x'00ff')")
        lignes, cookies = fil(client, payee), client.cookies

    monkeypatch.setenv("DATABASE_URL", postgresql)
    with monkeypatch.context() as panne, pytest.raises(ZeroDivisionError):
        panne.setattr(ancien_dossier, "ranger", lambda *_: 1 / 0)
        demarrer(dossier)
    with guichet(dossier) as client:
        client.cookies = cookies
        assert client.get(adresse_de(payee)).json()["lignes"] == lignes
        assert client.get(f"{adresse_de(payee)}/fichiers/colis.csv").content == CSV
        for demande in (doublon, en_attente):
            trancher(client, demande)
        assert [carte(client, d)["etat"] for d in (doublon, en_attente)] == ["echouee", "faite"]
        sql(client, "INSERT INTO notes DEFAULT VALUES")
        assert sql(client, "SELECT id, photo FROM notes") == [(7, b"\0\xff"), (8, None)]
        assert client.delete(adresse_de(doublon)).status_code == 204
        assert not sql(client, "SELECT 1 FROM events WHERE session_id = :s", s=doublon["session"])

        sauvegarde, service = dossier / "avant_migration/sessions.db", client.app.state
        assert b"Secret de Camille" in sauvegarde.read_bytes()
        client.portal.call(comptes.effacer, service.base, service.runner, dossier, "camille")
        assert b"Secret de Camille" not in sauvegarde.read_bytes()
    assert [ligne["numero"] for ligne in lire_le_registre(dossier)] == ["C-302", "C-301"]

    monkeypatch.setenv("DATABASE_URL", "")
    with pytest.raises(BaseInaccessible, match="remettez DATABASE_URL"):
        demarrer(dossier)
    monkeypatch.setenv("DATABASE_URL", postgresql)
    with guichet(dossier) as client:
        assert connecter(client, "malo").status_code == 204


def test_deux_services_ne_se_melangent_pas(dossier, postgresql, monkeypatch, tmp_path_factory):
    demarrer(dossier)
    monkeypatch.setenv("DATABASE_URL", postgresql)
    with pytest.raises(BaseInaccessible, match="sert déjà l'application"):
        demarrer(dossier, "autre")
    comptes.ajouter_un_compte(tmp_path_factory.mktemp("autre"), "lou", MOT_DE_PASSE)
    with pytest.raises(BaseInaccessible, match="chacun leurs comptes"):
        demarrer(dossier)
    monkeypatch.setenv("DATABASE_URL", "")
    with guichet(dossier) as client:
        assert connecter(client, "camille").status_code == 204
