"""Sert l'API sur un port local. DuckDB et les données n'arrivent qu'avec la première requête."""

import io
import json
import socket
import socketserver
import threading
from http.server import BaseHTTPRequestHandler
from pathlib import Path
from typing import TYPE_CHECKING, Any

from atelier.socle.erreurs import ErreurAtelier

from .cache import BASE, preparer_donnees
from .erreurs import ErreurRequete, LimiteDuSimulateur

if TYPE_CHECKING:
    from .api import Api

CORPS_MAX = 1_000_000
SANS_SOCKET = "bigquery-local://memoire"


class BigQueryLocal:
    """Un simulateur de BigQuery. `journal` liste les requêtes exécutées, essais à blanc exclus."""

    def __init__(self, fichier: Path | None = None) -> None:
        self.journal: list[str] = []
        self.url = ""
        self._fichier = fichier
        self._api: Api | None = None
        self._verrou = threading.Lock()
        self._serveur: socketserver.TCPServer | None = None

    @property
    def api(self) -> "Api":
        from .api import Api

        with self._verrou:
            self._api = self._api or Api(self._fichier or preparer_donnees() / BASE, self.journal)
        return self._api

    def repondre(self, methode: str, url: str, corps: bytes) -> tuple[int, bytes]:
        """Le code HTTP et le corps de la réponse."""
        try:
            if len(corps) > CORPS_MAX:
                raise LimiteDuSimulateur(
                    "Ce simulateur lit 1 Mo au plus par demande.", "invalid", 413
                )
            reponse = self.api.repondre(methode, url, json.loads(corps or b"{}"))
            return 200, json.dumps(reponse).encode()
        except ErreurRequete as erreur:
            refus = erreur
        except ErreurAtelier as erreur:
            refus = LimiteDuSimulateur(str(erreur), "invalid")
        except Exception as erreur:  # sans réponse, le client réessaierait pendant dix minutes
            refus = LimiteDuSimulateur(
                f"Demande que ce simulateur ne sait pas traiter ({erreur!r})."
            )
        detail = {
            "reason": refus.raison,
            "message": f"[BigQuery local] {refus}",
            "limiteDuSimulateur": isinstance(refus, LimiteDuSimulateur),
        }
        contenu = {"code": refus.code, "message": detail["message"], "errors": [detail]}
        return refus.code, json.dumps({"error": contenu}).encode()

    def demarrer(self) -> "BigQueryLocal":
        try:
            self._ecouter()
        except OSError:
            self.arreter()
            self._brancher_sans_socket()
        return self

    def arreter(self) -> None:
        if self._serveur:
            self._serveur.shutdown()
            self._serveur.server_close()
            self._serveur = None

    def _ecouter(self) -> None:
        simulateur = self

        class Gestionnaire(BaseHTTPRequestHandler):
            def traiter(self) -> None:
                annonce = self.headers.get("Content-Length", "")
                taille = min(int(annonce), CORPS_MAX + 1) if annonce.isdecimal() else 0
                code, reponse = simulateur.repondre(
                    self.command, self.path, self.rfile.read(taille)
                )
                self.send_response(code)
                self.send_header("Content-Type", "application/json")
                self.send_header("Content-Length", str(len(reponse)))
                self.end_headers()
                self.wfile.write(reponse)

            do_GET = do_POST = do_PUT = do_PATCH = do_DELETE = traiter

            def log_message(self, format: str, *args: Any) -> None:
                """Rien : ces lignes s'afficheraient dans le notebook."""

        self._serveur = serveur = _Serveur(("127.0.0.1", 0), Gestionnaire)
        threading.Thread(target=serveur.serve_forever, args=(0.2,), daemon=True).start()
        port = serveur.server_address[1]
        # Un bac à sable peut laisser écouter, et interdire de se connecter.
        socket.create_connection(("127.0.0.1", port), timeout=10).close()
        self.url = f"http://127.0.0.1:{port}"

    def _brancher_sans_socket(self) -> None:
        """Là où TCP est interdit, les sessions HTTP de Google nous remettent leurs demandes."""
        import requests
        from google.auth.transport.requests import AuthorizedSession

        simulateur = self

        class EnMemoire(requests.adapters.HTTPAdapter):
            def send(self, request: Any, *args: Any, **kwargs: Any) -> requests.Response:
                corps = request.body.encode() if isinstance(request.body, str) else request.body
                reponse = requests.Response()
                reponse.status_code, contenu = simulateur.repondre(
                    request.method, request.url, corps or b""
                )
                reponse.request, reponse.url, reponse.raw = (
                    request,
                    request.url,
                    io.BytesIO(contenu),
                )
                return reponse

        def choisir(session: requests.Session, url: str) -> Any:
            if url.startswith(SANS_SOCKET):
                return EnMemoire()
            return requests.Session.get_adapter(session, url)

        AuthorizedSession.get_adapter = choisir  # type: ignore[method-assign, assignment]
        self.url = SANS_SOCKET


class _Serveur(socketserver.ThreadingTCPServer):
    daemon_threads = True
    request_queue_size = 64

    def handle_error(self, request: Any, client_address: Any) -> None:
        """Un client qui raccroche (une cellule interrompue) n'est pas une erreur."""
