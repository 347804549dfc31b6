"""`python sonde.py FAÇON DOSSIER` charge un agent, et dit en JSON ce que le processus y a gagné."""

import asyncio
import importlib
import json
import socket
import sys
import threading
from pathlib import Path

from google.adk.cli.cli_eval import get_root_agent
from google.adk.cli.utils.agent_loader import AgentLoader

facon, dossier = sys.argv[1], Path(sys.argv[2])
effets = []
LANCEMENTS = {"subprocess.Popen", "os.fork", "os.posix_spawn", "os.spawn", "os.system", "os.exec"}


def noter(evenement, arguments):
    if evenement in LANCEMENTS:
        effets.append(f"processus {arguments[:2]}")


def ecouter(prise, *arguments, vrai=socket.socket.listen):
    effets.append("écoute")
    vrai(prise, *arguments)


if facon == "import":
    sys.path.insert(0, str(dossier.parents[2]))
elif facon == "web":
    sys.path.insert(0, str(dossier.parent))  # ADK l'y mettrait lui-même
sys.addaudithook(noter)
socket.socket.listen = ecouter
chemins, fils = list(sys.path), set(threading.enumerate())

if facon == "import":
    paquet = f"solutions.agents.{dossier.name}"
    for fichier in dossier.glob("[!_]*.py"):
        importlib.import_module(f"{paquet}.{fichier.stem}")
    agent = sys.modules[f"{paquet}.agent"].root_agent
elif facon == "web":
    agent = AgentLoader(str(dossier.parent)).load_agent(dossier.name)
    agent = getattr(agent, "root_agent", agent)
else:
    agent = asyncio.run(get_root_agent(str(dossier)))

if sys.path != chemins:
    effets.append("sys.path")
if set(threading.enumerate()) - fils:
    effets.append("fil")
modele = (agent.find_agent("relecteur") or agent).model
print(json.dumps({"effets": effets, "regles": modele.regles}))
