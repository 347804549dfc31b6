"""Le projet d'`atelier nouveau`, dans un environnement qui n'a que les paquets de son requirements.txt.

Ils sont repris du nôtre, sans réseau. `python -m scripts.essayer_projet` les installe vraiment, et
donne cet environnement-là par `ENVIRONNEMENT_DU_PROJET`.
"""

import os
import shutil
import subprocess
import sys
import sysconfig
from contextlib import contextmanager
from importlib import metadata, util
from pathlib import Path

import httpx
import pytest
from packaging.requirements import Requirement

from atelier import nouveau_projet
from atelier.service.comptes import ajouter_un_compte
from scripts.navigateur import CHROMIUM, chromium, port_libre, serveur
from tests.creation.projet import suivre_le_readme

pytestmark = [pytest.mark.lent, pytest.mark.xdist_group("projet")]
MOT_DE_PASSE = "pour les tests seulement"
INSTALLE = os.environ.get("ENVIRONNEMENT_DU_PROJET")
# Chaque nom coûte deux démarrages d'ADK : l'essai complet les passe un à un.
NOMS = ["2e projet d'été - essai", "agent", "mon_agent"] if INSTALLE else ["2e été - essai/agent"]


@pytest.fixture(autouse=True)
def adk_lit_les_env(monkeypatch):
    monkeypatch.delenv("ADK_DISABLE_LOAD_DOTENV")


def reprendre(paquet, destination):
    distribution = metadata.distribution(paquet)
    noms = {str(nom) for nom in distribution.files if nom.parts[0] != ".."}
    for nom in noms | {util.cache_from_source(nom) for nom in noms if nom.endswith(".py")}:
        source, cible = Path(distribution.locate_file(nom)), destination / nom
        if source.exists() and not cible.exists():
            cible.parent.mkdir(parents=True, exist_ok=True)
            try:
                os.link(source, cible)
            except OSError:
                shutil.copy2(source, cible)


@pytest.fixture(scope="module")
def python(tmp_path_factory):
    if INSTALLE:
        yield Path(INSTALLE, "bin/python")
        return
    dossier = tmp_path_factory.mktemp("environnement")
    liste = (nouveau_projet(dossier / "projet") / "requirements.txt").read_text(encoding="utf-8")
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", dossier], check=True)
    paquets = Path(sysconfig.get_path("purelib", "venv", {"base": dossier}))
    for demande in [Requirement(x) for x in liste.splitlines() if not x.startswith("#")]:
        if not demande.marker or demande.marker.evaluate():
            reprendre(demande.name, paquets)
    yield dossier / "bin/python"
    shutil.rmtree(dossier)


@pytest.fixture(params=NOMS)
def projet(request, tmp_path):
    return nouveau_projet(tmp_path / request.param)


def lancer(python, projet, *mots, **options):
    fin = subprocess.run([python, *mots], cwd=projet, capture_output=True, text=True, **options)
    return fin.returncode, fin.stdout + fin.stderr


@contextmanager
def servi(python, projet, *mots, route, port=None):
    port = port or port_libre()
    adresse = f"http://127.0.0.1:{port}"
    with serveur([python, "-m", *mots, "--port", str(port)], adresse + route, cwd=projet):
        yield adresse


def test_ses_tests_passent_sans_atelier_et_sans_suivre_env(python, projet):
    assert "No module named 'atelier'" in lancer(python, projet, "-c", "import atelier")[1]
    (projet / ".env").write_text("MODEL=inconnu\nDATABASE_URL=inconnue\n")
    code, sortie = lancer(python, projet, "-m", "pytest", "-s")
    assert code == 0 and "5 passed" in sortie and "Cas réussis : 5 sur 5." in sortie, sortie


def test_son_evaluation_echoue_sous_le_seuil(python, tmp_path):
    jeu = nouveau_projet(tmp_path) / "tests/cas.evalset.json"
    jeu.write_bytes(jeu.read_bytes().replace(b'"article": "cahier"', b'"article": "carnet"'))
    code, sortie = lancer(python, tmp_path, "-m", "pytest", "-k", "evaluation", "--tb=short")
    assert code == 1 and "Cas réussis : 4 sur 5." in sortie, sortie


def cloner_sous_un_env(projet):
    """Un clone du projet, sous un dossier dont le `.env` ferait échouer l'agent."""
    parent = projet.parent / "parent"
    git = ["git", "-c", "user.name=essai", "-c", "user.email=essai@example.org", "-C", projet]
    for mots in (
        ["init"],
        ["add", "."],
        ["commit", "-m", "a"],
        ["clone", ".", parent / projet.name],
    ):
        subprocess.run([*git, *mots], check=True, capture_output=True)
    (parent / ".env").write_text("MODEL=celui-du-parent\nGOOGLE_API_KEY=celle-du-parent\n")
    return parent / projet.name


def test_adk_web_ne_liste_que_l_agent_et_ignore_le_env_du_parent(python, projet):
    projet = cloner_sous_un_env(projet)
    with (
        servi(python, projet, "google.adk.cli", "web", route="/list-apps") as adresse,
        httpx.Client(base_url=adresse, timeout=300, trust_env=False) as client,
    ):
        assert client.get("/list-apps").json() == ["mon_agent"]
        client.post("/apps/mon_agent/users/u/sessions/s").raise_for_status()
        message = {"role": "user", "parts": [{"text": 'consulter_le_stock {"article": "cahier"}'}]}
        envoi = {"appName": "mon_agent", "userId": "u", "sessionId": "s", "newMessage": message}
        reponse = client.post("/run", json=envoi).json()[-1]["content"]["parts"][0]["text"]
    assert reponse.startswith("Faux modèle") and '"quantité": 42' in reponse


def test_adk_run_lit_le_env_du_projet_meme_en_utf_16(python, tmp_path):
    projet = cloner_sous_un_env(nouveau_projet(tmp_path / "projet"))
    (projet / ".env").write_text("MODEL=modèle-du-projet\n", encoding="utf-16")
    code, sortie = lancer(python, projet, "-m", "google.adk.cli", "run", "mon_agent", input="")
    assert code and "MODEL=modèle-du-projet ne désigne aucun modèle" in sortie, sortie


@pytest.mark.skipif(not CHROMIUM, reason="Chromium n'est pas installé")
def test_sa_page_sert_les_exemples_du_readme_malgre_un_redemarrage(python, tmp_path):
    projet, port = nouveau_projet(tmp_path / "1 été-ci"), port_libre()
    suivre_le_readme(projet)
    shutil.copy(projet / ".env.example", projet / ".env")
    ajouter_un_compte(projet / "donnees_du_service", "camille", MOT_DE_PASSE)
    ajout = ["-m", "mon_agent.serveur", "ajouter", "noa", "--responsable"]
    code, sortie = lancer(python, projet, *ajout, input=MOT_DE_PASSE)
    assert code == 0, sortie

    def entrer(nom):
        page.context.clear_cookies()
        page.goto(adresse)
        page.get_by_label("Nom").fill(nom)
        page.get_by_label("Mot de passe").fill(MOT_DE_PASSE)
        page.get_by_role("button", name="Se connecter").click()

    def ecrire(message, attendu):
        page.get_by_label("Votre message").fill(message)
        page.get_by_role("button", name="Envoyer").click()
        page.locator("#fil", has_text=attendu).wait_for()

    with chromium() as page:
        with servi(python, projet, "mon_agent.serveur", route="/sante", port=port) as adresse:
            entrer("camille")
            piece = {"name": "été.csv", "mimeType": "text/csv", "buffer": b"gomme;7"}
            page.get_by_label("Votre message").wait_for()
            page.set_input_files("#pieces", piece)
            ecrire("Voici un fichier.", "je ne comprends pas")
            ecrire('lire_une_piece {"nom": "été.csv"}', '"texte": "gomme;7"')
            ecrire('commander {"article": "règle", "quantite": 10}', "responsable")
            assert "commande fictive" not in page.inner_text("#fil")
        with servi(python, projet, "mon_agent.serveur", route="/sante", port=port):
            entrer("noa")
            with page.expect_response(lambda r: r.request.method == "POST" and "approb" in r.url):
                page.get_by_role("button", name="Approuver").click()
            entrer("camille")
            page.locator("#conversations").get_by_text("Voici un fichier.").click()
            page.locator("#fil", has_text='"statut": "commande fictive"').wait_for()
