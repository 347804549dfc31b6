"""Un faux llama.cpp : la même interface, et une phrase pour toute réponse.

Le fichier du modèle reçoit un voisin, `.lancements`, où chaque serveur note ses réglages.
"""

import json
import os
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from types import SimpleNamespace

ERREURS = {"trop long": (400, "exceed_context_size_error"), "illisible": (500, "server_error")}
llama_load_mode = SimpleNamespace(LLAMA_LOAD_MODE_NONE=0)


def CommonParams():
    groupes = ("model", "cpuparams", "cpuparams_batch", "sampling")
    return SimpleNamespace(**{nom: SimpleNamespace() for nom in groupes})


class Server:
    def __init__(self, reglages):
        if b"inconnu" in Path(reglages.model.path).read_bytes():
            raise RuntimeError("unknown model architecture")
        with open(f"{reglages.model.path}.lancements", "a") as lancements:
            print(json.dumps(reglages, default=vars), file=lancements)
        time.sleep(0.3)  # le chargement, pendant lequel un autre client peut arriver
        http = ThreadingHTTPServer((*reglages.hostnames, reglages.port), Requete)
        http.cles, http.occupe = [f"Bearer {cle}" for cle in reglages.api_keys], False
        threading.Thread(target=http.serve_forever, daemon=True).start()
        self.listening_address = "http://{}:{}".format(*http.server_address)


class Requete(BaseHTTPRequestHandler):
    def do_GET(self):
        self.repondre(200, [{"is_processing": self.server.occupe}])

    def do_POST(self):
        corps = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        demande = corps["messages"][-1]["content"]
        if demande in ERREURS:
            statut, sorte = ERREURS[demande]
            return self.repondre(statut, {"error": {"type": sorte, "message": "refus"}})
        if demande == "meurs":
            os._exit(1)
        if demande == "lentement":
            self.server.occupe = True
            time.sleep(2.5)
        message = {"role": "assistant", "content": f"faux llama.cpp {os.getpid()}"}
        self.repondre(200, {"choices": [{"index": 0, "finish_reason": "stop", "message": message}]})
        self.server.occupe = False

    def repondre(self, statut, contenu):
        self.send_response(statut if self.headers["Authorization"] in self.server.cles else 401)
        self.send_header("Content-Type", "application/json")
        self.end_headers()
        self.wfile.write(json.dumps(contenu).encode())
