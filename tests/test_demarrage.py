"""La commande, le coût d'un import, et la garde qui tient les tests hors du réseau."""

import os
import re
import subprocess
import sys

import pytest

from atelier.cli import main
from atelier.cours import cours_courant
from atelier.socle.emplacements import PAQUET
from atelier.socle.fichiers import lire_le_dossier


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


def test_importer_le_moteur_ne_change_rien_au_processus():
    resultat = python(
        "import atexit, gc, logging, os, signal, sys, threading, warnings\n"
        "def etat():\n"
        "    listes = sys.path, sys.meta_path, warnings.filters, threading.enumerate()\n"
        "    return [*map(list, listes), dict(os.environ), gc.get_threshold(), gc.isenabled(),\n"
        "            atexit._ncallbacks(), signal.getsignal(signal.SIGINT)]\n"
        "avant = etat()\n"
        "import atelier, atelier.cli, atelier.cours, atelier.modeles, atelier.exercices\n"
        "assert etat() == avant\n"
        "atelier.demarrer('00')\n"
        "assert gc.get_threshold() != avant[5]"
    )
    assert resultat.returncode == 0, resultat.stderr


def test_le_moteur_ne_nomme_rien_de_ce_cours():
    cours = cours_courant()
    noms = [*cours.exercices, *(lecon.nom for lecon in cours.lecons)]
    noms += [question["id"] for lecon in cours.lecons for question in lecon.quiz]
    agents = {nom for lecon in cours.lecons for nom in lecon.regles}
    # Ceux-là sont aussi des mots de tous les jours : ils ne comptent qu'entre guillemets.
    courants = {"accueil", "assistant", "fournisseurs", "guide", "achats"}
    noms += agents - courants
    motif = rf"\b({'|'.join(noms)})\b|`({'|'.join(courants)})`|[Ll]eçons? \d\d"
    trouves = [
        (nom, trouve[0])
        for nom, contenu in lire_le_dossier(PAQUET)
        for trouve in re.finditer(motif, contenu.decode())
        if not nom.startswith(("creation/gabarit/", "creation/gabarit_projet/"))
    ]
    assert trouves == []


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
