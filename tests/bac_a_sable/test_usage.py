"""Le choix du mécanisme, les refus, et la copie confinée d'un processus."""

import os
import socket
import subprocess
import sys
from pathlib import Path

import pytest

from atelier import bac_a_sable
from atelier.bac_a_sable import BacIndisponible, Politique, choix, fork_confined, run_confined
from atelier.socle.erreurs import ErreurAtelier

landlock = pytest.mark.parametrize("mecanisme", ["landlock"], indirect=True)
# pytest-xdist a ses fils d'exécution ; la copie ne s'en sert pas.
pytestmark = pytest.mark.filterwarnings("ignore:.*multi-threaded.*fork")
LARGE = Politique(memoire_mo=8000, boucle_locale=True, imbrication=True)


@pytest.fixture
def sans_mecanisme(monkeypatch):
    monkeypatch.setenv("ATELIER_BAC_A_SABLE", "auto")
    monkeypatch.setattr(choix, "essayer", lambda nom: "refusé par le noyau")


def test_l_autotest_demasque_un_mecanisme_qui_ne_confine_pas():
    assert choix.sonder("aucun") == "il laisse passer : lecture, écriture, réseau"


@landlock
def test_sans_bubblewrap_landlock_prend_le_relais(mecanisme):
    code = "from atelier.bac_a_sable import *; print(mecanisme_en_vigueur().nom)"
    env = {"PATH": "/nulle-part", "ATELIER_SANS_ENV": "1"}
    assert subprocess.check_output([sys.executable, "-c", code], env=env) == b"landlock\n"


def test_sans_mecanisme_il_refuse_et_donne_le_remede(sans_mecanisme, travail):
    with pytest.raises(BacIndisponible, match="Linux.*ATELIER_BAC_A_SABLE=aucun"):
        run_confined(["touch", "trace"], travail, 120)
    assert not os.listdir(travail)
    assert not bac_a_sable.mecanisme_en_vigueur().confine


def test_le_reglage_explicite_execute_sans_confiner(sans_mecanisme, travail, secret, monkeypatch):
    monkeypatch.setenv("ATELIER_BAC_A_SABLE", "Aucun")
    assert "factice" in run_confined(["cat", secret], travail, 120).stdout
    assert "SANS confinement" in bac_a_sable.mecanisme_en_vigueur().description


def test_sans_fork_il_reste_le_delai(travail, monkeypatch):
    monkeypatch.delattr(os, "fork")
    assert run_confined(["echo", "é"], travail, 120, mecanisme="aucun").stdout == "é\n"
    assert run_confined(["sleep", "100"], travail, 0.1, mecanisme="aucun").arret == "temps"


def test_un_reglage_inconnu_ne_desactive_rien(travail, monkeypatch):
    monkeypatch.setenv("ATELIER_BAC_A_SABLE", "non")
    with pytest.raises(BacIndisponible, match="« non » est inconnu"):
        run_confined(["true"], travail, 120)


def test_les_appels_mal_formes_sont_expliques(travail):
    for appel, message in [
        (lambda: run_confined("ls -l", travail, 1), "liste"),
        (lambda: run_confined(["ls"], travail / "absent", 1), "n'existe pas"),
        (lambda: run_confined(["ls"], travail, 0), "positif"),
        (lambda: run_confined(["ls"], Path.home(), 1), "livrerait"),
        (lambda: Politique(memoire_mo=0), "au moins 1"),
    ]:
        with pytest.raises(ErreurAtelier, match=message):
            appel()
    assert "trop long" in run_confined(["echo", "x" * 3_000_000], travail, 120).stderr


def test_le_dossier_du_env_n_est_jamais_ouvert(secret, monkeypatch):
    monkeypatch.setattr("atelier.bac_a_sable.politique.racine", lambda: secret.parent)
    with pytest.raises(ErreurAtelier, match=r"livrerait .*\.env"):
        run_confined(["cat", ".env"], secret.parent, 120)


@landlock
def test_une_copie_est_confinee_et_son_parent_intact(mecanisme, travail, secret, port, monkeypatch):
    monkeypatch.setenv("GOOGLE_API_KEY", "factice")
    reponse, canal = os.pipe()

    def copie():
        assert "GOOGLE_API_KEY" not in os.environ
        assert deja_ouvert.read() == ""
        with pytest.raises(PermissionError):
            secret.read_text()
        with pytest.raises(PermissionError):
            socket.create_connection(("127.0.0.1", port))
        with socket.create_server(("127.0.0.1", 0)) as serveur:
            client = socket.create_connection(serveur.getsockname())
        assert client.getsockopt(socket.SOL_SOCKET, socket.SO_BINDTODEVICE, 16) == b"lo\0"
        with pytest.raises(PermissionError):
            client.setsockopt(socket.SOL_SOCKET, socket.SO_BINDTODEVICE, b"")
        print(run_confined(["echo", "imbriqué"], ".", 100).stdout, end="")
        os.write(canal, b"note")
        sys.exit(4)

    with secret.open() as deja_ouvert:
        resultat = fork_confined(copie, travail, 120, politique=LARGE, garder=[canal])
        assert "factice" in deja_ouvert.read()
    os.close(canal)
    assert (resultat.stdout, resultat.stderr, resultat.returncode) == ("imbriqué\n", "", 4)
    with open(reponse) as tube:
        assert tube.read() == "note"


@landlock
@pytest.mark.parametrize("abi", [1, 2, 3, 4, 5])
def test_les_regles_des_anciens_noyaux_confinent_aussi(
    mecanisme, abi, travail, secret, monkeypatch
):
    from atelier.bac_a_sable.systeme import landlock

    if landlock.version() < abi:
        pytest.skip("ce noyau est plus ancien encore")
    monkeypatch.setattr(landlock, "version", lambda: abi)

    def copie():
        Path("a").write_text("ici")
        for action in (
            lambda: os.truncate(secret, 0),
            lambda: os.open(secret, os.O_RDONLY | os.O_TRUNC),
            lambda: os.kill(os.getppid(), 0),
            socket.socket,
        ):
            with pytest.raises(OSError):
                action()

    politique = Politique(lecture=[secret], memoire_mo=8000)
    resultat = fork_confined(copie, travail, 120, politique=politique)
    assert resultat.returncode == 0, resultat.stderr
    assert "factice" in secret.read_text()


@landlock
def test_les_processus_se_comptent_meme_sans_liste_des_enfants(mecanisme, travail, monkeypatch):
    monkeypatch.setattr("atelier.bac_a_sable.systeme.descendance._LISTE_DES_ENFANTS", False)
    politique = Politique(memoire_mo=8000, processus=4)

    def copie():
        os.system("for i in 1 2 3 4 5 6; do sleep 100 & done; wait")

    assert fork_confined(copie, travail, 120, politique=politique).arret == "processus"
