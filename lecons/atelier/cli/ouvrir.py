"""Ouvre le cours dans JupyterLab, en français."""

import os
import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path

from atelier.reglages import racine

CONFIGURATION = Path(__file__).resolve().parents[1] / "jupyter"


def declarer(analyseur: ArgumentParser) -> None:
    analyseur.add_argument("--port", type=int, help="le port de JupyterLab ; 8888 par défaut")
    analyseur.add_argument(
        "--sans-navigateur", action="store_true", help="affiche seulement l'adresse"
    )


def executer(options: Namespace) -> int:
    # Le noyau et le terminal de JupyterLab doivent trouver le Python du cours, et `adk`.
    os.environ["PATH"] = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    os.environ["JUPYTER_PREFER_ENV_PATH"] = "1"
    autres = os.environ.get("JUPYTER_CONFIG_PATH")
    os.environ["JUPYTER_CONFIG_PATH"] = os.pathsep.join(filter(None, [str(CONFIGURATION), autres]))
    from jupyterlab.labapp import LabApp

    arguments = [f"--ServerApp.root_dir={racine()}"]
    arguments += ["--LabApp.default_url=/lab/tree/lecons/00_prise_en_main.ipynb"]
    arguments += [f"--port={options.port}"] if options.port else []
    arguments += ["--no-browser"] if options.sans_navigateur else []
    arguments += ["--allow-root"] if hasattr(os, "geteuid") and os.geteuid() == 0 else []
    print("JupyterLab démarre. Pour l'arrêter : Ctrl+C, deux fois.", flush=True)
    LabApp.launch_instance(arguments)
    return 0
