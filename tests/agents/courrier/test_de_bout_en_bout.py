"""L'agent entier, derrière son vrai serveur et sur PostgreSQL, tué pendant une approbation."""

import os
import shutil
import sys
from contextlib import contextmanager

import httpx
import pytest

from atelier.socle.emplacements import racine
from scripts.navigateur import port_libre, serveur
from solutions.agents.courrier.remboursement import lire_le_registre
from tests.agents.courrier.service_d_essai import CSV, connecter, dire, ouvrir, preparer
from tests.postgresql import interroger


@contextmanager
def en_ligne(cours, **reglages):
    """Le serveur tient ses réglages du `.env` de ce cours, ou de son environnement."""
    port = port_libre()
    adresse = f"http://127.0.0.1:{port}"
    commande = [sys.executable, "-m", "solutions.agents.courrier.serveur", "--port", str(port)]
    chemins = os.pathsep.join([os.environ["PYTHONPATH"], str(racine())])
    environnement = os.environ | {"PYTHONPATH": chemins, "ATELIER_SANS_ENV": "", "DATABASE_URL": ""}
    with (
        serveur(commande, f"{adresse}/sante", cwd=cours, env=environnement | reglages) as processus,
        httpx.Client(base_url=adresse, timeout=300, trust_env=False) as client,
    ):
        yield client
        processus.kill()


@pytest.mark.lent
def test_un_remboursement_traverse_l_arret_du_serveur(tmp_path, monkeypatch, postgresql):
    cours, dossier = tmp_path / "cours", tmp_path / "service"
    shutil.copytree(racine() / "lecons" / "cours", cours / "lecons" / "cours")
    (cours / ".env").write_text(f"DATABASE_URL={postgresql}\nDOSSIER_DU_SERVICE={dossier}\n")
    preparer(dossier, monkeypatch, postgresql)

    with en_ligne(cours) as client:
        connecter(client, "camille")
        conversation = ouvrir(client)
        *_, lecture, _ = dire(client, conversation, "Lis colis.csv.", ("colis.csv", CSV))
        assert "C-301;80" in lecture["texte"]
        dire(client, conversation, "Rembourse la commande C-302.")
    assert lire_le_registre(dossier) == []

    (cours / ".env").unlink()  # comme dans un conteneur
    with en_ligne(cours, DATABASE_URL=postgresql, DOSSIER_DU_SERVICE=str(dossier)) as client:
        connecter(client, "noa")
        (demande,) = client.get("/api/approbations").json()
        decision = {cle: demande[cle] for cle in ("demandeur", "session", "appel")}
        envois = [client.post("/api/approbations", json=decision | {"accord": True}) for _ in "12"]
        assert [envoi.status_code for envoi in envois] == [204, 409]
        connecter(client, "camille")
        assert "240" in client.get(conversation).json()["lignes"][-1]["texte"]
        assert client.get(f"{conversation}/fichiers/colis.csv").content == CSV

    (ligne,) = lire_le_registre(dossier)
    assert (ligne["numero"], ligne["centimes"], ligne["responsable"]) == ("C-302", 24000, "noa")
    assert not dossier.exists()
    assert interroger(postgresql, "SELECT user_id FROM sessions") == [("camille",)]
