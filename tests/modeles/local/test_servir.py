"""`atelier modele servir`, avec le vrai processus serveur autour d'un faux llama.cpp."""

import os
import signal
import subprocess
import sys
from contextlib import contextmanager

import httpx
import pytest

from atelier.modeles.local import serveur


@contextmanager
def servi():
    commande = [sys.executable, "-m", "atelier", "modele", "servir"]
    with subprocess.Popen(
        commande,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        # Lancés en arrière-plan, les tests lui légueraient un Ctrl+C ignoré.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as processus:
        try:
            lignes = [processus.stdout.readline().strip() for _ in range(7)]
            yield processus, dict(ligne.split("=", 1) for ligne in lignes if "=" in ligne)
        finally:
            processus.kill()


def test_les_reglages_affiches_joignent_le_modele_jusqu_a_ctrl_c(installe):
    with servi() as (processus, reglages):
        reponse = httpx.post(
            f"{reglages['OPENAI_BASE_URL']}/chat/completions",
            headers={"Authorization": f"Bearer {reglages['OPENAI_API_KEY']}"},
            json={"model": "essai", "messages": [{"role": "user", "content": "Bonjour"}]},
            timeout=300,
            trust_env=False,
        )
        assert reglages["MODEL"] == "openai/local/essai" and reponse.json()["choices"]
        processus.send_signal(signal.SIGINT)
        assert processus.wait() == 0
    assert serveur.en_marche("essai")  # un notebook s'en sert peut-être


def test_un_serveur_arrete_perime_les_reglages(installe):
    with servi() as (processus, _):
        serveur.arreter("essai")
        assert processus.wait() == 2 and "ne valent plus" in processus.stdout.read()


def test_retenir_repousse_l_arret_sans_rien_lancer(installe, tmp_path):
    assert serveur.en_marche("essai", retenir=True) is None
    joint = serveur.joindre(installe)
    (annonce,) = tmp_path.rglob("annonce")
    avant = annonce.stat().st_mtime - 60
    os.utime(annonce, (avant, avant))
    assert serveur.en_marche("essai", retenir=True) == joint and annonce.stat().st_mtime > avant + 1


@pytest.mark.parametrize("nom", [[], ["petit"]])
def test_sans_modele_installe_elle_dit_comment_l_installer(modeles, atelier, nom):
    code, sortie = atelier("modele", "servir", *nom)
    assert code == 2 and "atelier modele installer" in sortie
