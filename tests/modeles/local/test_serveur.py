"""`MODEL=local`, avec le vrai processus serveur autour d'un faux llama.cpp."""

import asyncio
import json
import os
import subprocess
import sys
import time
from pathlib import Path
from types import SimpleNamespace

import psutil
import pytest
from google.adk.agents import Agent

from atelier import Conversation, diagnostic
from atelier.modeles import choisir_modele, imposer_le_faux, presenter
from atelier.modeles.local import inventaire, programmes, serveur
from atelier.modeles.local.inventaire import Installe
from atelier.socle.cles import masquer
from atelier.socle.erreurs import ErreurAtelier


def dire(modele, message="Bonjour"):
    return asyncio.run(Conversation(Agent(name="essai", model=modele)).essayer(message))


def lancements(installe):
    journal = Path(f"{installe.chemin}.lancements")
    return [json.loads(x) for x in journal.read_text().splitlines()] if journal.exists() else []


def attendre_l_arret(nom):
    limite = time.monotonic() + 120
    while serveur.en_marche(nom):
        assert time.monotonic() < limite, "le serveur ne s'arrête pas"
        time.sleep(0.1)


def test_le_serveur_attend_le_premier_appel_puis_ressert(installe, tmp_path):
    modele = choisir_modele()
    assert modele.model == "local/essai" and not lancements(installe)
    assert dire(modele).reponse == dire(choisir_modele()).reponse
    (reglages,) = lancements(installe)
    assert reglages["hostnames"] == ["127.0.0.1"] and reglages["n_ctx"] == 16_384
    (cle,) = reglages["api_keys"]
    assert len(cle) > 30 and cle not in masquer(cle) + repr(modele)
    assert cle not in str(psutil.Process(serveur.en_marche("essai").pid).cmdline())
    (annonce,) = tmp_path.rglob("annonce")
    assert os.name == "nt" or annonce.stat().st_mode & 0o077 == 0


def test_des_notebooks_lances_ensemble_partagent_un_serveur_qui_leur_survit(installe):
    code = (
        "from atelier.modeles.local import inventaire, serveur; print(flush=True); input(); "
        "print(serveur.joindre(inventaire.trouver()).pid)"
    )
    tubes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    clients = [subprocess.Popen([sys.executable, "-c", code], **tubes) for _ in range(4)]
    for client in clients:
        client.stdout.readline()
    for client in clients:
        os.write(client.stdin.fileno(), b"\n")
    assert {int(c.communicate()[0]) for c in clients} == {serveur.en_marche("essai").pid}
    assert len(lancements(installe)) == 1


def test_il_s_arrete_seul_jamais_en_pleine_reponse_et_repart(installe, monkeypatch):
    monkeypatch.setenv("ATELIER_INACTIVITE", "2")
    dire(modele := choisir_modele())
    avant = dire(modele, "lentement").reponse
    attendre_l_arret("essai")
    assert dire(modele).reponse != avant


def test_un_serveur_mort_en_pleine_reponse_s_explique_puis_repart(installe):
    modele = choisir_modele()
    assert "s'est arrêté pendant sa réponse" in dire(modele, "meurs").erreur
    attendre_l_arret("essai")
    assert "faux llama.cpp" in dire(modele).reponse and len(lancements(installe)) == 2


def test_arreter_rend_la_main_quand_le_serveur_est_parti(installe, atelier):
    processus = psutil.Process(serveur.joindre(installe).pid)
    assert "en marche" in atelier("modele", "lister")[1]
    assert atelier("modele", "arreter") == (0, "Arrêté : essai.\n")
    assert not psutil.wait_procs([processus], timeout=60)[1]
    assert "Aucun modèle local" in atelier("modele", "arreter")[1]


@pytest.mark.parametrize(
    ("message", "attendu"), [("trop long", "ATELIER_CONTEXTE"), ("illisible", "n'a pas su traiter")]
)
def test_un_refus_du_serveur_a_son_remede(installe, message, attendu):
    assert attendu in dire(choisir_modele(), message).erreur


def test_une_validation_ne_lance_ni_n_appelle_le_serveur(installe):
    modele = choisir_modele()
    with imposer_le_faux():
        assert dire(modele).reponse and choisir_modele().model == "faux"
    assert not lancements(installe)


def test_un_proxy_ne_recoit_rien(installe, monkeypatch):
    from scripts.navigateur import port_libre

    monkeypatch.setenv("http_proxy", f"http://127.0.0.1:{port_libre()}")
    monkeypatch.setenv("no_proxy", "")
    assert "faux llama.cpp" in dire(choisir_modele()).reponse


@pytest.fixture
def diagnostiquer(atelier, monkeypatch):
    monkeypatch.setattr(diagnostic, "CONTROLES", {"Modèle": diagnostic.CONTROLES["Modèle"]})
    return lambda: atelier("diagnostic")


@pytest.mark.parametrize(
    ("defaut", "attendu"),
    [("abime", "est abîmé"), ("absent", "a disparu"), ("memoire", "il n'en reste que 0 Mo")],
)
def test_un_defaut_s_explique_au_tour_et_au_diagnostic(
    installe, diagnostiquer, monkeypatch, defaut, attendu
):
    if defaut == "abime":
        installe.chemin.write_bytes(b"GGUF des pOids")
    elif defaut == "absent":
        installe.chemin.unlink()
    else:
        monkeypatch.setattr("psutil.virtual_memory", lambda: SimpleNamespace(available=1))
    assert attendu in dire(choisir_modele()).erreur and not lancements(installe)
    code, texte = diagnostiquer()
    assert code == 1 and attendu in texte


@pytest.mark.parametrize(
    ("reglage", "valeur", "attendu"),
    [
        ("MODEL", "LOCAL/grand", "« atelier modele installer grand »"),
        ("MODEL", "local/esai", r"installés : essai"),
        ("MODEL", "local/~/modeles/x.gguf", "installer FICHIER.gguf"),
        ("MODEL", "local/AIza" + "x" * 35, "MODEL contient une clé"),
        ("ATELIER_CONTEXTE", "16k", "ATELIER_CONTEXTE doit être un entier"),
        ("ATELIER_INACTIVITE", "0", "ATELIER_INACTIVITE doit être un entier"),
    ],
)
def test_un_mauvais_reglage_se_dit_des_le_demarrage(
    installe, monkeypatch, reglage, valeur, attendu
):
    monkeypatch.setenv(reglage, valeur)
    with pytest.raises(ErreurAtelier, match=attendu):
        choisir_modele()


def test_sans_modele_on_lit_la_commande_a_lancer(modeles, diagnostiquer, monkeypatch):
    assert "changer_de_modele()" in diagnostiquer()[1]
    monkeypatch.setenv("MODEL", "local")
    with pytest.raises(
        ErreurAtelier, match=r"changer_de_modele.*« atelier modele installer grand »"
    ):
        choisir_modele()
    assert diagnostiquer()[0] == 1 and not modeles.exists()


def test_une_autre_version_de_llama_cpp_demande_une_installation(installe, monkeypatch):
    programmes.dossier().rename(programmes.dossier(("xllamacpp==1",)))
    with pytest.raises(ErreurAtelier, match="autre version.*installer essai"):
        choisir_modele()


@pytest.mark.parametrize(("nom", "limite"), [("petit", "Très petit"), ("essai", "pas été essayé")])
def test_l_annonce_et_le_diagnostic_disent_ses_limites(installe, diagnostiquer, nom, limite):
    inventaire.inscrire(Installe(nom, installe.fichier, installe.octets, installe.sha256))
    code, constat = diagnostiquer()
    assert code == 0 and not lancements(installe)
    for texte in (" ".join(presenter(choisir_modele())), constat):
        assert f"local/{nom}" in texte and "ni facture" in texte and limite in texte
        assert "factur" not in texte.replace("ni facture", "")
