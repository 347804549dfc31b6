"""Un dossier écrit par le service de la version 0.2 s'ouvre en entier."""

import json
import os
import subprocess
import sys

import nbformat
import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext

from atelier.cli import main
from atelier.service import comptes
from atelier.service.base import sur_la_base
from atelier.service.migration import migrer
from atelier.service.sessions import BaseInaccessible
from atelier.service.tables import TABLES
from atelier.socle.emplacements import racine
from solutions.agents.courrier.remboursement import lire_le_registre
from tests import cahiers
from tests.agents.courrier.guichet import carte, guichet, laisser_veiller, sql, trancher
from tests.agents.courrier.service_d_essai import MOT_DE_PASSE, connecter, dire
from tests.installation.versions import Version, atelier, python

# Joué par le code de la version 0.2, qui meurt à la fin : C-303 est payée, sans que la session le sache.
AVANT = """
import json, os, sys
from pathlib import Path
from fastapi.testclient import TestClient
from solutions.agents.courrier.agent import DOSSIER, app
from solutions.agents.courrier.service import comptes
from solutions.agents.courrier.service.application import creer_application

def entrer(nom):
    client.post("/api/connexion", json={"nom": nom, "mot_de_passe": sys.argv[1]}).raise_for_status()

def dire(texte, conversation=None, **pieces):
    conversation = conversation or "/api/conversations/" + client.post("/api/conversations").json()["id"]
    client.post(conversation + "/messages", data={"texte": texte}, files=pieces or None)
    return conversation

def decider(numero, accord):
    [d] = [d for d in client.get("/api/approbations").json() if d["arguments"]["numero"] == numero
           and d["demandeur"] == "camille"]
    designation = {cle: d[cle] for cle in ("demandeur", "session", "appel")}
    client.post("/api/approbations", json=designation | {"accord": accord}).raise_for_status()

for nom in ("camille", "malo", "noa", "sacha"):
    comptes.ajouter_un_compte(DOSSIER, nom, sys.argv[1], responsable=nom in ("noa", "sacha"))
with TestClient(creer_application(app, DOSSIER)) as client:
    entrer("malo")
    dire("Rembourse 5 € sur C-302.", dire("Voici", pieces=("a.txt", b"secret de malo")))
    comptes.retirer_un_compte(DOSSIER, "malo")
    entrer("camille")
    cookie = client.cookies["jeton"]
    pieces = dire("Lis été.csv.", pieces=("été.csv", b"un"))
    dire("Lis été.csv.", pieces, pieces=("été.csv", b"deux"))
    for numero in ("C-301", "C-302", "C-303", "C-304"):
        dire(f"Rembourse la commande {numero}.")
    vu = {"cookie": cookie, "pieces": pieces, "lignes": client.get(pieces).json()["lignes"]}
    vu["titres"] = sorted(c["titre"] for c in client.get("/api/conversations").json())
    Path(sys.argv[2]).write_text(json.dumps(vu))
    entrer("noa")
    decider("C-301", True)
    decider("C-304", False)
    app.root_agent.after_tool_callback = lambda **_: os._exit(9)
    decider("C-303", True)
"""
# `python -c DEMARRER [FONCTION]` : ce que fait le serveur avant d'écouter. Il meurt après cette fonction.
DEMARRER = """
import os, runpy, sys
from atelier.service import ancien_dossier, commande

async def puis_mourir(*arguments, vraie=ancien_dossier.reprendre_les_sessions):
    await vraie(*arguments)
    os._exit(9)

if (mort := sys.argv[1:]) == ["reprendre_les_sessions"]:
    ancien_dossier.reprendre_les_sessions = puis_mourir
elif mort:
    ancien_dossier.ranger = lambda *_, **__: os._exit(9)
sys.argv[1:], commande.demarrer = [], lambda *_: None
runpy.run_module("solutions.agents.courrier.serveur", run_name="__main__")
"""


@pytest.fixture(scope="module")
def publiee(tmp_path_factory):
    return Version("0c0fda9", tmp_path_factory.mktemp("version"))


def test_les_migrations_donnent_les_tables_declarees(dossier):
    def comparer(connexion):
        notres = {"include_name": lambda nom, genre, _: genre != "table" or nom in TABLES.tables}
        return compare_metadata(MigrationContext.configure(connexion, opts=notres), TABLES)

    async def ecarts(base):
        async with base.connect() as connexion:
            return await connexion.run_sync(comparer)

    assert sur_la_base(dossier, ecarts) == []


def test_une_base_plus_recente_que_le_service_est_refusee(dossier):
    with guichet(dossier) as client:
        sql(client, "UPDATE service_version SET version_num = 'future'")
    with pytest.raises(BaseInaccessible, match="plus récente"):
        sur_la_base(dossier, lambda base: migrer(base, dossier))


@pytest.mark.lent
@pytest.mark.parametrize("base", ["sqlite", "postgresql", "de l'un à l'autre"])
def test_son_dossier_s_ouvre_malgre_deux_pannes_et_deux_repliques(
    publiee, base, request, tmp_path, monkeypatch
):
    dossier, temoin = tmp_path / "données 100%", tmp_path / "vu.json"
    adresse = request.getfixturevalue("postgresql") if base == "postgresql" else ""
    monkeypatch.setenv("DATABASE_URL", adresse)
    monkeypatch.setenv("DOSSIER_DU_SERVICE", str(dossier))
    python(publiee.lecons, "-c", AVANT, MOT_DE_PASSE, temoin, cwd=publiee.racine, code=9)
    vu = json.loads(temoin.read_bytes())
    if base == "de l'un à l'autre":
        monkeypatch.setenv("DATABASE_URL", adresse := request.getfixturevalue("postgresql"))

    demarrer = [sys.executable, "-c", DEMARRER]
    assert subprocess.run([*demarrer, "reprendre_les_sessions"], cwd=racine()).returncode == 9
    if base != "postgresql":
        assert subprocess.run([*demarrer, "ranger"], cwd=racine()).returncode == 9
    repliques = [subprocess.Popen(demarrer, cwd=racine()) for _ in range(2)]
    assert [replique.wait() for replique in repliques] == [0, 0]

    # Sous PostgreSQL, le dossier ne sert plus.
    with guichet(tmp_path / "ailleurs" if adresse else dossier) as client:
        client.cookies["jeton"] = vu["cookie"]
        assert client.get(vu["pieces"]).json()["lignes"] == vu["lignes"]
        assert sorted(c["titre"] for c in client.get("/api/conversations").json()) == vu["titres"]
        fichiers = [client.get(f"{vu['pieces']}/fichiers/été.csv?version={n}") for n in (0, 1)]
        assert [fichier.text for fichier in fichiers] == ["un", "deux"]
        assert dire(client, vu["pieces"], "Bonjour")[-1] == {"type": "fin"}
        client.cookies.clear()

        laisser_veiller(client)
        connecter(client, "noa")
        [en_attente] = client.get("/api/approbations").json()
        trancher(client, en_attente)
        closes = [carte(client, d) for d in client.get("/api/approbations/historique").json()]
        assert sorted((d["demandeur"], d["arguments"]["numero"], d["etat"]) for d in closes) == [
            ("camille", "C-301", "faite"),
            ("camille", "C-302", "faite"),
            ("camille", "C-303", "faite"),
            ("camille", "C-304", "refusee"),
            ("malo", "C-302", "refusee"),
        ]
        registre = lire_le_registre(client.app.state.dossier)
        assert [ligne["numero"] for ligne in registre] == ["C-301", "C-303", "C-302"]

        with pytest.raises(comptes.CompteRefuse, match="compte retiré"):
            comptes.ajouter_un_compte(dossier, "malo", MOT_DE_PASSE)
        service = client.app.state
        client.portal.call(comptes.effacer, service.base, service.runner, dossier, "malo")
    restes = [fichier for fichier in dossier.rglob("*") if fichier.is_file()]
    assert not any(b"secret de malo" in fichier.read_bytes() for fichier in restes)


@pytest.mark.lent
def test_deux_repliques_creent_ensemble_une_base_neuve(postgresql, tmp_path):
    reglages = os.environ | {"DATABASE_URL": postgresql, "DOSSIER_DU_SERVICE": str(tmp_path)}
    demarrer = [sys.executable, "-c", DEMARRER]
    repliques = [subprocess.Popen(demarrer, cwd=racine(), env=reglages) for _ in range(2)]
    assert [replique.wait() for replique in repliques] == [0, 0] and not list(tmp_path.iterdir())


@pytest.mark.lent
def test_son_projet_s_actualise_et_garde_ses_comptes(publiee, tmp_path, capsys):
    projet = tmp_path / "projet"
    atelier(publiee.lecons, "nouveau", projet)

    def lancer(*mots):
        options = {"cwd": projet, "input": MOT_DE_PASSE, "capture_output": True, "text": True}
        fin = subprocess.run([sys.executable, "-m", *mots], **options)
        return fin.stdout + fin.stderr

    assert "enregistré" in lancer("mon_agent.serveur", "ajouter", "noa", "--responsable")
    with (projet / "mon_agent/service/limites.py").open("a") as limites:
        limites.write("# ma retouche\n")
    assert main(["nouveau", str(projet), "--actualiser"]) == 0
    assert main(["nouveau", str(projet), "--actualiser"]) == 0
    assert "déjà à jour" in capsys.readouterr().out
    [sauvegarde] = projet.glob(".sauvegardes/*/service/limites.py")
    assert "ma retouche" in sauvegarde.read_text(encoding="utf-8")
    assert (projet / "requirements.txt").read_text(encoding="utf-8").count("\nalembic==") == 1
    assert "noa, responsable," in lancer("mon_agent.serveur", "ajouter", "noa", "--remplacer")
    assert "5 passed" in lancer("pytest")


def test_un_dossier_qui_n_est_pas_un_projet_ne_s_actualise_pas(tmp_path, capsys):
    assert main(["nouveau", str(tmp_path), "--actualiser"]) == 2
    assert "n'est pas un projet" in capsys.readouterr().err and not list(tmp_path.iterdir())


@pytest.mark.lent
def test_la_lecon_25_reprend_le_projet_qu_elle_avait_ecrit(publiee, dossier_personnel):
    cahiers.executer(nbformat.read(publiee.corrige("25"), 4), publiee.lecons)
    lecon = dossier_personnel / "lecon_25"
    assert (lecon / "donnees/comptes.json").exists()
    assert all(reussi for _, reussi in cahiers.verdicts(cahiers.jouer(cahiers.corrige("25"))))
    assert (lecon / "donnees/avant_migration/fichiers").exists()
    assert len(lire_le_registre(lecon / "donnees")) == 1
