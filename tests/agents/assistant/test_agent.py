"""L'assistant sur `SkillToolset`, son exécuteur, et la question de bout en bout."""

import asyncio
import shutil

import pytest
from google.adk.code_executors.code_execution_utils import CodeExecutionInput

from atelier import Conversation, ModeleFaux, ModeleScripte, appel, donnees
from scripts import e2e


@pytest.fixture
def assistant(tmp_path, monkeypatch):
    monkeypatch.setenv("ATELIER_DOSSIER", str(tmp_path))
    monkeypatch.setenv("MODEL", "faux")
    from solutions.agents.assistant import agent

    return agent


def dire(agent, message):
    return asyncio.run(Conversation(agent).dire(message))


def test_le_toolset_est_branche_en_mode_eager(assistant):
    sans_guide = assistant.root_agent.clone({"before_model_callback": None})
    requete = dire(sans_guide, "Que sais-tu faire ?").requetes[0]
    outils = [outil["name"] for outil in requete.outils]
    assert outils == ["load_skill", "load_skill_resource", "run_skill_script"]
    assert requete.consigne.count("<skill>") == 6


def test_l_executeur_ne_voit_pas_la_cle(assistant, monkeypatch):
    monkeypatch.setenv("GOOGLE_API_KEY", "factice")
    code = CodeExecutionInput("import os; print(os.environ.get('GOOGLE_API_KEY'))")
    assert assistant.ConfinedCodeExecutor().execute_code(None, code).stdout == "None\n"


def test_l_executeur_a_un_delai(assistant):
    assert assistant.ConfinedCodeExecutor().timeout_seconds == 10
    executeur = assistant.ConfinedCodeExecutor(timeout_seconds=1)
    fin = executeur.execute_code(None, CodeExecutionInput("import time; time.sleep(100)"))
    assert (fin.exit_code, fin.stderr) == (124, "Programme arrêté : délai de 1 s dépassé.\n")


def test_sans_bac_a_sable_le_modele_recoit_le_remede(assistant, monkeypatch):
    monkeypatch.setenv("ATELIER_BAC_A_SABLE", "inconnu")
    fin = assistant.ConfinedCodeExecutor().execute_code(None, CodeExecutionInput("print(1)"))
    assert (fin.stdout, fin.exit_code) == ("", 1)
    assert "ATELIER_BAC_A_SABLE" in fin.stderr


@pytest.mark.parametrize("script", ["scripts/a.py", "scripts/a.sh"])
def test_un_gros_fichier_et_des_accents_passent(assistant, ecrire_skill, script):
    fichiers = {
        "assets/gros.bin": bytes(range(256)) * 4096,
        "scripts/a.py": "import os, sys; print(sys.argv[1], os.path.getsize('assets/gros.bin'))",
        "scripts/a.sh": 'echo "$1" $(wc -c < assets/gros.bin)',
    }
    etape = appel("run_skill_script", skill_name="essai", file_path=script, args=["Noël à Lœuilly"])
    racine = ecrire_skill(fichiers=fichiers).parent
    trace = dire(assistant.build_agent(racine, ModeleScripte([etape, "Fait."])), "Lance.")
    assert trace.resultats[0]["stdout"] == "Noël à Lœuilly 1048576\n"


def test_un_skill_casse_est_signale_sans_cacher_les_autres(assistant, ecrire_skill, caplog):
    ecrire_skill("casse", "---\nname: casse\ndescription: quand : jamais\n---\n")
    agent = assistant.build_agent(ecrire_skill().parent, "faux")
    assert [skill.name for skill in agent.tools[0].skills] == ["essai"]
    assert "casse est ignoré" in caplog.text


@pytest.mark.parametrize(
    ("message", "attendu"),
    [
        ("Mes congés au 15 octobre 2026 ? Embauché le 10 novembre 2025, 2,5 jours pris.", "de 6,5"),
        ("Mon solde de congés ? Entré le 31/02/2025, 0 jour pris.", "31/02/2025 n'existe pas"),
        ("Combien de congés me reste-t-il ?", "votre date d'entrée"),
        ("Dresse le profil du CSV d'exemple", "Lignes : 8"),
        ("Dresse le profil de depose.csv", "Colonnes : été (nombre)"),
        ("Profil de ce CSV :\na;b\n1,5;x\n2;y", "a (nombre), b (texte)"),
        ("Ma note de frais : un repas à 31,50 € et 120 km", "79,00 €"),
        ("Combien de jours ouvrés du 01/05/2026 au 31/05/2026 ?", "Jours ouvrés : 17"),
        ("Le modèle de compte rendu ?", "## Questions ouvertes"),
        ("Mon VPN ne fonctionne pas", "# Le VPN ne se connecte pas"),
        ("Quelle est la capitale du Pérou ?", "faux modèle"),
    ],
)
def test_chaque_skill_repond(assistant, tmp_path, message, attendu):
    (tmp_path / "depose.csv").write_bytes("été\n1,5\n".encode("cp1252"))
    agent = assistant.build_agent(donnees("skills"), ModeleFaux(), documents=tmp_path)
    assert attendu in dire(agent, message).reponse


def test_de_bout_en_bout(assistant, capsys):
    assert asyncio.run(e2e.verifier(donnees("skills")))
    affiche = capsys.readouterr().out
    for outil in ("load_skill(", "run_skill_script(", "load_skill_resource("):
        assert affiche.count(outil) == 2


def test_de_bout_en_bout_echoue_si_le_script_se_trompe(assistant, tmp_path, capsys):
    skills = shutil.copytree(donnees("skills"), tmp_path / "skills")
    script = skills / "leave-balance-calculator/scripts/leave_balance.py"
    script.write_text(script.read_text().replace("math.ceil", "math.floor"))
    assert not asyncio.run(e2e.verifier(skills))
    assert capsys.readouterr().out.count("un solde de 5, au lieu de 6") == 2


def test_un_solde_annonce_sans_le_script_ne_compte_pas(assistant):
    agent = assistant.build_agent(donnees("skills"), ModeleScripte(["Votre solde est de 6."]))
    assert e2e.defaut(dire(agent, e2e.QUESTION)) == "le script n'a produit aucun solde"


def test_un_lien_ne_fait_pas_entrer_un_secret_dans_un_skill(
    assistant, ecrire_skill, tmp_path, caplog
):
    (tmp_path / ".env").write_text("factice")
    dossier = ecrire_skill(fichiers={"assets/a.txt": ""})
    (dossier / "assets/cle").symlink_to(tmp_path / ".env")
    assert assistant.load_skill_from_dir(dossier).resources.get_asset("cle") == "factice"
    assert assistant.charger_skills(dossier.parent) == []
    assert "lien symbolique" in caplog.text
