"""Ouvre le cours dans JupyterLab, en français."""

import os
import sys
import sysconfig
from argparse import ArgumentParser, Namespace
from pathlib import Path
from urllib.parse import quote

from atelier.cli._cours import declarer_le_cours, declarer_le_dossier
from atelier.socle.erreurs import ErreurAtelier

CONFIGURATION = Path(__file__).resolve().parents[1] / "jupyter"


def declarer(analyseur: ArgumentParser) -> None:
    declarer_le_cours(analyseur)
    declarer_le_dossier(analyseur)
    analyseur.add_argument("--port", type=int, help="le port de JupyterLab ; 8888 par défaut")
    analyseur.add_argument(
        "--sans-navigateur", action="store_true", help="affiche seulement l'adresse"
    )


def executer(options: Namespace) -> int:
    from atelier.installation.dossier import preparer

    if options.port is not None and not 0 < options.port < 65536:
        raise ErreurAtelier(f"Le port {options.port} n'existe pas : essayez --port 8890.")
    for ligne in preparer(options.dossier_du_cours):
        print(ligne)
    # Le noyau et le terminal de JupyterLab doivent trouver le Python du cours, et `adk`.
    programmes = [str(Path(sys.executable).parent), sysconfig.get_path("scripts")]
    os.environ["PATH"] = os.pathsep.join([*dict.fromkeys(programmes), *os.get_exec_path()])
    os.environ["JUPYTER_PREFER_ENV_PATH"] = "1"
    autres = os.environ.get("JUPYTER_CONFIG_PATH")
    os.environ["JUPYTER_CONFIG_PATH"] = os.pathsep.join(filter(None, [str(CONFIGURATION), autres]))
    from jupyterlab.labapp import LabApp

    arguments = [f"--ServerApp.root_dir={options.cours.racine}"]
    if premiere := min((options.cours.racine / "lecons").glob("[0-9][0-9]_*.ipynb"), default=None):
        arguments += [f"--LabApp.default_url=/lab/tree/lecons/{quote(premiere.name)}"]
    arguments += [f"--port={options.port}"] if options.port else []
    arguments += ["--no-browser"] if options.sans_navigateur else []
    arguments += ["--allow-root"] if hasattr(os, "geteuid") and os.geteuid() == 0 else []
    print("JupyterLab démarre. Pour l'arrêter : Ctrl+C, deux fois.", flush=True)
    LabApp.launch_instance(arguments)
    return 0
