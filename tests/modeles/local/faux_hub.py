"""Un faux Hugging Face sur la boucle locale, et le modèle factice qu'il publie.

Exécuté, ce fichier tient lieu de `atelier.modeles.local.a_part`, avec ce modèle pour offre.
"""

import hashlib
import sys
import threading
from contextlib import contextmanager
from dataclasses import replace
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from huggingface_hub import constants

from atelier.modeles.local import a_part, installation
from atelier.modeles.local.offre import OFFRES, FichierPublie, Offre

POIDS = b"GGUF" + bytes(range(256)) * 2000
FICHIER = FichierPublie("poids.gguf", len(POIDS), hashlib.sha256(POIDS).hexdigest())
OFFRE = Offre("editeur/essai", "v1", (FICHIER,), "MIT", 1, "Faux.")
COMMANDE = [sys.executable, __file__]


class Requete(BaseHTTPRequestHandler):
    def do_GET(self):
        if self.path == "/editeur/essai/resolve/v1/poids.gguf":
            return self.repondre(302, b"", Location="/stockage")
        site = self.server
        site.recues.append(self.headers)
        debut = int(self.headers.get("Range", "bytes=0-").removeprefix("bytes=").rstrip("-"))
        match site.pannes.pop(0) if site.pannes else None:
            case int(statut):
                self.repondre(statut, b"")
            case "muet":
                pass
            case "portail":
                self.repondre(200, b"<html>Identifiez-vous", **{"Content-Type": "text/html"})
            case "abime":
                self.repondre(200, POIDS[:-1] + b"?")
            case "trop long":
                self.repondre(200, POIDS * 2)
            case "sans reprise":
                self.repondre(200, POIDS)
            case "coupure":
                self.repondre(206 if debut else 200, POIDS[debut:], envoyes=100_000)
            case "retenu":
                self.repondre(200, POIDS, envoyes=len(POIDS) // 2 + 2000)
                self.rfile.read()  # jusqu'à ce que le client raccroche
            case None:
                self.repondre(206 if debut else 200, POIDS[debut:])

    def repondre(self, statut, corps, envoyes=None, **en_tetes):
        self.send_response(statut)
        for nom, valeur in {"Content-Length": len(corps), **en_tetes}.items():
            self.send_header(nom, valeur)
        self.end_headers()
        self.wfile.write(corps[:envoyes])

    def log_message(self, *_):
        pass


@contextmanager
def servir():
    with ThreadingHTTPServer(("127.0.0.1", 0), Requete) as http:
        http.pannes, http.recues = [], []
        http.adresse = f"http://127.0.0.1:{http.server_port}/"
        threading.Thread(target=http.serve_forever, args=[0.01], daemon=True).start()
        try:
            yield http
        finally:
            http.shutdown()


def convertir(sources, cible, avancer):
    avancer(0.5)
    cible.write_bytes((sources / FICHIER.nom).read_bytes())
    avancer(1)


if __name__ == "__main__":
    constants.DOWNLOAD_CHUNK_SIZE = 1000
    installation.convertir = convertir
    OFFRES.update(dict.fromkeys(OFFRES, replace(OFFRE, octets_convertis=len(POIDS))))
    raise SystemExit(a_part.installer(sys.argv[1]))
