"""Chaque mécanisme de Linux, face à des fichiers et à un serveur que le test met en place."""

import json
import os
import socket
import subprocess
import sys
import textwrap
import time
import uuid

import psutil
import pytest

from atelier.bac_a_sable import Politique, run_confined

pytestmark = pytest.mark.usefixtures("mecanisme")


def python(code, travail, timeout=120, **droits):
    commande = [sys.executable, "-c", textwrap.dedent(code)]
    return run_confined(commande, travail, timeout, politique=Politique(**droits))


def survivants(marque):
    processus = psutil.process_iter(["cmdline"])
    return [p for p in processus if marque in " ".join(p.info["cmdline"] or [])]


def test_rend_les_sorties_et_le_code_avec_les_accents(travail):
    code = "import sys; print(sys.argv[1]); print('à côté', file=sys.stderr); sys.exit(3)"
    resultat = run_confined(["python", "-c", code, "Noël œuf"], travail, 120)
    assert (resultat.stdout, resultat.stderr, resultat.returncode) == ("Noël œuf\n", "à côté\n", 3)


def test_un_script_shell_a_ses_outils(travail):
    script = "echo b a | tr ' ' '\\n' | sort > f; cat f; echo note > /dev/stderr"
    resultat = run_confined(["bash", "-c", script], travail, 120)
    assert (resultat.stdout, resultat.stderr) == ("a\nb\n", "note\n")


def test_un_programme_absent_est_un_resultat(travail):
    resultat = run_confined(["introuvable"], travail, 120)
    assert resultat.returncode != 0
    assert "introuvable" in resultat.stderr


def test_ne_voit_aucune_variable_de_l_appelant(travail, monkeypatch):
    monkeypatch.setenv("GOOGLE_API_KEY", "factice")
    resultat = python("import os; print(dict(os.environ))", travail, environnement={"A": "voulu"})
    assert "voulu" in resultat.stdout
    assert "factice" not in resultat.stdout


def test_ne_lit_rien_dehors_meme_par_un_lien(travail, secret):
    (travail / "lien").symlink_to(secret)
    for chemin in (str(secret), "../.env", "lien", f"/proc/{os.getpid()}/environ"):
        resultat = python(f"print(open({chemin!r}).read())", travail)
        assert resultat.stdout == ""
        assert "PermissionError" in resultat.stderr or "FileNotFoundError" in resultat.stderr


def test_n_ecrit_que_dans_son_dossier_et_son_temporaire(travail, secret):
    avant = secret.stat()
    code = f"""
        import contextlib, os, shutil, tempfile
        open("a", "w").write("ici")
        print(shutil.copy2("a", tempfile.gettempdir()))
        s = {str(secret)!r}
        for action in (
            lambda: open("../intrus", "w"), lambda: open(s, "a").write("!"), lambda: os.remove(s),
            lambda: os.truncate(s, 0), lambda: os.chmod(s, 0), lambda: os.utime(s, (0, 0)),
            lambda: os.link(s, "dur"),
        ):
            with contextlib.suppress(OSError):
                action()
    """
    resultat = python(code, travail)
    assert resultat.returncode == 0, resultat.stderr
    assert os.listdir(travail) == ["a"]
    assert not os.path.exists(resultat.stdout.strip())
    assert not (travail.parent / "intrus").exists()
    assert secret.stat() == avant


def test_un_dossier_en_lecture_se_lit_sans_s_ecrire(travail, tmp_path):
    (partage := tmp_path / "partage").mkdir()
    (fichier := partage / "f").write_text("lisible")
    code = f"f = {str(fichier)!r}; print(open(f).read()); open(f, 'w')"
    resultat = python(code, travail, lecture=[partage])
    assert (resultat.stdout, resultat.returncode) == ("lisible\n", 1)
    assert fichier.read_text() == "lisible"


@pytest.mark.parametrize("boucle_locale", [False, True])
def test_ne_joint_aucun_serveur_de_la_machine(travail, port, boucle_locale):
    with socket.socket(type=socket.SOCK_DGRAM) as udp, socket.socket(socket.AF_UNIX) as unix:
        udp.bind(("127.0.0.1", 0))
        unix.bind(nom := f"\0test-{uuid.uuid4()}")
        unix.listen()
        code = f"""
            import contextlib
            from socket import *
            with contextlib.suppress(OSError):
                create_connection(("127.0.0.1", {port})); print("tcp")
            with contextlib.suppress(OSError):
                socket(AF_UNIX).connect({nom!r}); print("unix")
            with contextlib.suppress(OSError):
                socket(type=SOCK_DGRAM).sendto(b"x", {udp.getsockname()!r})
            print("fin")
        """
        assert python(code, travail, boucle_locale=boucle_locale).stdout == "fin\n"
        with pytest.raises(BlockingIOError):
            udp.recv(1, socket.MSG_DONTWAIT)


def test_la_boucle_locale_sert_ses_propres_serveurs(travail):
    code = """
        import asyncio
        async def main():
            serveur = await asyncio.start_server(lambda _, w: w.write(b"salut"), "127.0.0.1", 0)
            lecteur, _ = await asyncio.open_connection(*serveur.sockets[0].getsockname())
            print(await lecteur.read(5))
        asyncio.run(main())
    """
    resultat = python(code, travail, boucle_locale=True)
    assert resultat.stdout == "b'salut'\n", resultat.stderr


def test_un_delai_depasse_est_un_resultat(travail):
    resultat = python("while True: pass", travail, timeout=0.3)
    assert (resultat.returncode, resultat.arret) == (124, "temps")
    assert "délai de 0,3 s" in resultat.stderr


def test_la_memoire_est_plafonnee(travail):
    assert "MemoryError" in python("b'x' * 200_000_000", travail, memoire_mo=100).stderr
    a_plusieurs = "import os, time; os.fork(); os.fork(); x = b'x' * 50_000_000; time.sleep(100)"
    assert python(a_plusieurs, travail, memoire_mo=100).arret == "memoire"


def test_les_processus_sont_plafonnes(travail):
    resultat = run_confined(
        ["bash", "-c", "for i in $(seq 30); do sleep 100 & done; wait"],
        travail,
        120,
        politique=Politique(processus=10),
    )
    assert (resultat.returncode, resultat.arret) == (137, "processus")


def test_la_sortie_et_les_fichiers_sont_plafonnes(travail):
    resultat = python("while True: print('x' * 100)", travail, sortie_octets=1000)
    assert (len(resultat.stdout), resultat.arret, resultat.returncode) == (1000, "sortie", 137)
    assert python("open('f', 'wb').write(bytes(3_000_000))", travail, fichier_mo=1).returncode
    assert (travail / "f").stat().st_size == 2**20


@pytest.mark.parametrize("imbrication", [False, True])
def test_rien_ne_lui_survit(travail, imbrication):
    marque = uuid.uuid4().hex
    code = f"""
        import contextlib, os, time  # {marque}
        attente, signal = os.pipe()
        if os.fork() == 0:
            with contextlib.suppress(OSError):
                os.setsid()
            os.write(signal, b".")
            time.sleep(100)
        print(os.read(attente, 1))
    """
    assert python(code, travail, imbrication=imbrication).stdout == "b'.'\n"
    assert not survivants(marque)


def test_il_ne_survit_pas_a_son_appelant(travail):
    marque = uuid.uuid4().hex
    commande = ["bash", "-c", f": > pret; sleep 100; : {marque}"]
    code = f"from atelier.bac_a_sable import *; run_confined({commande!r}, '.', 120)"
    appelant = subprocess.Popen([sys.executable, "-c", code], cwd=travail)
    while not (travail / "pret").exists():
        assert appelant.poll() is None
        time.sleep(0.02)
    restants = survivants(marque)
    appelant.kill()
    appelant.wait()
    limite = time.monotonic() + 60
    while survivants(marque) and time.monotonic() < limite:
        time.sleep(0.05)
    assert len(restants) > 1
    assert not survivants(marque)


def test_ne_signale_pas_un_processus_exterieur(travail):
    with subprocess.Popen(["sleep", "100"]) as voisin:
        resultat = python(f"import os; os.kill({voisin.pid}, 0)", travail)
        voisin.kill()
    assert "PermissionError" in resultat.stderr or "ProcessLookupError" in resultat.stderr


def test_un_bac_a_sable_en_contient_un_autre(travail):
    code = """
        import json, os
        from atelier.bac_a_sable import run_confined
        open("cle", "w").write("factice")
        os.mkdir("dedans")
        lecture = run_confined(["bash", "-c", "echo ici; cat ../cle"], "dedans", 100)
        boucle = run_confined(["bash", "-c", "sleep 100 & sleep 100"], "dedans", 0.3)
        print(json.dumps([lecture.stdout, lecture.returncode, boucle.arret]))
    """
    droits = {"imbrication": True, "boucle_locale": True}
    resultat = python(code, travail, **droits)
    assert resultat.returncode == 0, resultat.stderr
    assert json.loads(resultat.stdout) == ["ici\n", 1, "temps"]
