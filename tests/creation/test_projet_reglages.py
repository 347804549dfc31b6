"""Le `.env` du projet qu'écrit `atelier nouveau` : tel que Windows l'enregistre, ou mal rempli."""

import subprocess
import sys

import pytest

from atelier import nouveau_projet

REGLAGES = "MODEL=modèle-inconnu\r\n# Une clé\r\n"
ENREGISTRES = {
    **{nom: REGLAGES.encode(nom) for nom in ("utf-8", "utf-8-sig", "cp1252", "utf-16")},
    "complété par PowerShell": "# Une clé\n".encode() + "MODEL=inconnu\r\n".encode("utf-16-le"),
}
COMMANDES = [
    "google.adk.cli run mon_agent",
    "google.adk.cli web --port 0",
    "google.adk.cli web mon_agent --port 0",
    "mon_agent.serveur",
    "pytest --enregistrer -k evaluation",
]


@pytest.fixture
def projet(tmp_path, monkeypatch):
    for nom in ("ADK_DISABLE_LOAD_DOTENV", "PYTHON_DOTENV_DISABLED", "MODEL"):
        monkeypatch.delenv(nom, raising=False)
    return nouveau_projet(tmp_path / "projet")


def lancer(projet, *mots, saisie=""):
    commande = [sys.executable, *mots]
    fin = subprocess.run(
        commande, cwd=projet, input=saisie, capture_output=True, text=True, timeout=300
    )
    assert "Traceback" not in (sortie := fin.stdout + fin.stderr), sortie
    return fin.returncode, sortie


@pytest.mark.parametrize("forme", ENREGISTRES)
def test_le_fichier_se_lit_sous_toutes_ses_formes(projet, forme):
    (projet / ".env").write_bytes(ENREGISTRES[forme])
    _, sortie = lancer(projet, "-c", "import mon_agent, os; print(repr(os.environ['MODEL']))")
    assert sortie.strip() == ("'inconnu'" if "PowerShell" in forme else "'modèle-inconnu'")


@pytest.mark.lent
@pytest.mark.parametrize("commande", COMMANDES)
def test_un_modele_inconnu_arrete_chaque_commande_sur_une_phrase(projet, commande):
    (projet / ".env").write_bytes(ENREGISTRES["cp1252"])
    code, sortie = lancer(projet, "-m", *commande.split())
    assert code and "MODEL=modèle-inconnu ne désigne aucun modèle" in sortie, sortie


@pytest.mark.lent
@pytest.mark.parametrize("garde", [None, "# Des réglages ?\r\n".encode("utf-16")])
def test_adk_ne_lit_lui_meme_aucun_des_deux_fichiers(projet, garde):
    (projet / ".env").write_text("# Une clé\nMODEL=faux\n", encoding="cp1252")
    (projet / "mon_agent/.env").unlink()
    if garde:
        (projet / "mon_agent/.env").write_bytes(garde)
    saisie = 'consulter_le_stock {"article": "cahier"}\nexit\n'
    code, sortie = lancer(projet, "-P", "-m", "google.adk.cli", "run", "mon_agent", saisie=saisie)
    assert code == 0 and '"quantité": 42' in sortie, sortie


def test_pytest_refuse_en_une_phrase_une_cle_que_git_publierait(projet):
    (projet / "mon_agent/.env").write_text("GOOGLE_API_KEY=fictive", encoding="utf-16")
    code, sortie = lancer(projet, "-m", "pytest")
    assert code and "Déplacez ses réglages" in sortie, sortie
