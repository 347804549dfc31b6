"""La commande, le coût d'un import, et la garde qui tient les tests hors du réseau."""

import os
import subprocess
import sys

import pytest

from atelier.cli import main


def python(code, **environnement):
    commande = [sys.executable, "-c", code]
    return subprocess.run(commande, capture_output=True, text=True, env=os.environ | environnement)


@pytest.mark.parametrize("arguments", [["--help"], ["progression"]])
def test_rien_de_lourd_n_est_importe(arguments):
    resultat = python(
        "import atexit, sys, atelier.cli\n"
        "atexit.register(lambda: print({'google.adk', 'matplotlib', 'duckdb'} & set(sys.modules)))\n"
        f"sys.exit(atelier.cli.main({arguments}))"
    )
    assert resultat.returncode == 0 and resultat.stdout.endswith("set()\n")


def test_verbe_inconnu(capsys):
    with pytest.raises(SystemExit):
        main(["progresion"])
    assert "n'existe pas ; choisissez parmi" in capsys.readouterr().err


@pytest.mark.parametrize(("hote", "refuse"), [("127.0.0.1", False), ("exemple.invalid", True)])
def test_la_garde_ne_laisse_passer_que_la_boucle_locale(tmp_path, hote, refuse):
    # sys.audit émet l'événement que surveille la garde, sans ouvrir aucune connexion.
    journal = tmp_path / "journal"
    code = f"import sys; sys.audit('socket.connect', None, ({hote!r}, 80))"
    resultat = python(code, GARDE_JOURNAL=str(journal))
    assert bool(resultat.returncode) == journal.exists() == refuse
