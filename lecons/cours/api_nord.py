"""Une doublure de l'API d'Atelier Nord : un vrai serveur HTTP, où tout est fictif.

`python -m cours.api_nord` la sert sur la boucle locale, et affiche les réglages de l'agent.
"""

import argparse
import base64
import secrets
from contextlib import suppress
from typing import Annotated, Any, Literal
from urllib.parse import parse_qsl, urlencode

from fastapi import Depends, FastAPI, Header, HTTPException, Path, Query, Request
from fastapi.responses import RedirectResponse
from pydantic import BaseModel, Field

JETONS = {"camille": "jeton-fictif-c4m1", "malo": "jeton-fictif-m4l0"}
CLIENT_ID, CLIENT_SECRET = "courrier", "secret-fictif-de-l-agent"
RETOUR = "http://127.0.0.1/retour"  # l'adresse déclarée pour ce client OAuth ; rien n'y écoute
PAR_PAGE = 3
PORT = 8023

_TICKETS = [
    ("camille", "C-302", "Pied cassé"),
    ("malo", "C-303", "Livraison en retard"),
    ("camille", "C-301", "Facture manquante"),
    ("camille", "C-304", "Changement de teinte"),
    ("camille", "C-302", "Plateau rayé"),
    ("malo", "C-303", "Adresse à corriger"),
    ("camille", "C-301", "Vis manquante"),
    ("camille", "C-304", "Date de livraison"),
    ("camille", "C-301", "Notice illisible"),
]
_AVIS = "Doublure de l'API d'Atelier Nord : tickets, jetons et expéditions sont fictifs."

Panne = Literal["silence", "reponse-perdue"]


class Expedition(BaseModel):
    commande: str = Field(description="Le numéro de la commande, comme C-301.")
    piece: str = Field(min_length=1, max_length=80, description="La pièce, comme « pied ».")


class ApiNord:
    """L'état de la doublure. Chaque élément de `pannes` frappe une requête, dans l'ordre.

    « silence » : la lecture d'un ticket ne répond jamais. « reponse-perdue » : l'expédition est
    enregistrée, mais le client reçoit un 504.
    """

    def __init__(self) -> None:
        self.tickets = {
            f"T-{numero}": {"conseiller": conseiller, "commande": commande, "objet": objet}
            for numero, (conseiller, commande, objet) in enumerate(_TICKETS, 1)
        }
        self.porteurs = {jeton: conseiller for conseiller, jeton in JETONS.items()}
        self.expeditions: list[dict[str, str]] = []
        self.pannes: list[Panne] = []
        self.dernier_jeton = ""  # le dernier qu'OAuth a délivré

    def application(self, port: int = PORT) -> FastAPI:
        adresse = f"http://127.0.0.1:{port}"
        api = FastAPI(
            title="Atelier Nord (doublure)",
            description=_AVIS,
            servers=[{"url": adresse}],
            docs_url=None,
            redoc_url=None,
        )
        api.get("/", include_in_schema=False)(lambda: {"avis": _AVIS})
        self._ajouter_les_tickets(api)
        self._ajouter_les_expeditions(api)
        self._ajouter_oauth(api)
        flux = {"authorizationUrl": f"{adresse}/autoriser", "tokenUrl": f"{adresse}/jeton"}
        oauth = {"type": "oauth2", "flows": {"authorizationCode": flux | {"scopes": {}}}}
        contrat = api.openapi()  # FastAPI garde ce dictionnaire, et le sert tel quel
        contrat["components"]["securitySchemes"] = {"oauth": oauth}
        contrat["security"] = [{"oauth": []}]
        return api

    async def _identifier(self, requete: Request) -> str:
        jeton = requete.headers.get("Authorization", "").removeprefix("Bearer ")
        if jeton not in self.porteurs:
            # Défaut mis en scène : le refus cite le jeton reçu.
            raise HTTPException(401, f"Jeton refusé : {jeton or 'aucun'}")
        return self.porteurs[jeton]

    def _subir(self, panne: Panne) -> bool:
        if self.pannes[:1] != [panne]:
            return False
        del self.pannes[0]
        return True

    def _ajouter_les_tickets(self, api: FastAPI) -> None:
        def ticket_de(conseiller: str, numero: str) -> dict[str, str]:
            if self.tickets.get(numero, {}).get("conseiller") != conseiller:
                raise HTTPException(404, "Ticket introuvable.")
            return {"numero": numero} | self.tickets[numero]

        @api.get("/tickets", operation_id="listerTickets")
        async def lister(
            curseur: Annotated[str, Query(description="La `suite` de la page précédente.")] = "",
            conseiller: str = Depends(self._identifier),
        ) -> dict[str, Any]:
            """Donne une page des tickets du conseiller."""
            siens = [n for n, ticket in self.tickets.items() if ticket["conseiller"] == conseiller]
            if curseur and curseur not in siens:
                raise HTTPException(400, "Curseur inconnu.")
            reste = siens[siens.index(curseur) :] if curseur else siens
            return {
                "tickets": [ticket_de(conseiller, numero) for numero in reste[:PAR_PAGE]],
                "suite": reste[PAR_PAGE] if len(reste) > PAR_PAGE else None,
            }

        @api.get("/tickets/{numero}", operation_id="lireTicket")
        async def lire(
            numero: Annotated[str, Path(description="Le numéro du ticket, comme T-1.")],
            requete: Request,
            conseiller: str = Depends(self._identifier),
        ) -> dict[str, str]:
            """Donne un ticket du conseiller."""
            if self._subir("silence"):
                while (await requete.receive())["type"] != "http.disconnect":
                    pass
            return ticket_de(conseiller, numero)

        @api.delete("/tickets/{numero}", operation_id="supprimerTicket")
        async def supprimer(
            numero: str, conseiller: str = Depends(self._identifier)
        ) -> dict[str, str]:
            """Supprime définitivement un ticket."""
            ticket = ticket_de(conseiller, numero)
            del self.tickets[numero]
            return ticket

    def _ajouter_les_expeditions(self, api: FastAPI) -> None:
        faites: dict[tuple[str, str], tuple[Expedition, dict[str, str]]] = {}

        @api.post("/expeditions", operation_id="expedierPiece")
        async def expedier(
            demande: Expedition,
            cle: Annotated[str, Header(alias="Idempotency-Key", include_in_schema=False)] = "",
            conseiller: str = Depends(self._identifier),
        ) -> dict[str, Any]:
            """Expédie une pièce de rechange au client."""
            if all(demande.commande != commande for _, commande, _ in _TICKETS):
                raise HTTPException(404, "Commande introuvable.")
            if deja_faite := bool(cle) and (conseiller, cle) in faites:
                premiere, expedition = faites[conseiller, cle]
                if premiere != demande:
                    raise HTTPException(409, "Cette clé a servi pour une autre expédition.")
            else:
                expedition = {"expedition": f"E-{len(self.expeditions) + 1}", **dict(demande)}
                self.expeditions.append(expedition)
                faites[conseiller, cle] = demande, expedition
            if self._subir("reponse-perdue"):
                raise HTTPException(504, "Panne mise en scène : la réponse s'est perdue.")
            return expedition | {"deja_faite": deja_faite}

    def _ajouter_oauth(self, api: FastAPI) -> None:
        codes: dict[str, str] = {}
        client = "Basic " + base64.b64encode(f"{CLIENT_ID}:{CLIENT_SECRET}".encode()).decode()

        @api.get("/autoriser", include_in_schema=False)
        async def autoriser(
            client_id: str, redirect_uri: str, state: str, conseiller: str
        ) -> RedirectResponse:
            # Un vrai serveur demanderait un mot de passe ; la doublure croit `conseiller`.
            if (client_id, redirect_uri) != (CLIENT_ID, RETOUR) or conseiller not in JETONS:
                raise HTTPException(400, "Client, adresse de retour ou conseiller inconnu.")
            code = f"code-fictif-{secrets.token_hex(4)}"
            codes[code] = conseiller
            return RedirectResponse(f"{RETOUR}?{urlencode({'code': code, 'state': state})}")

        @api.post("/jeton", include_in_schema=False)
        async def delivrer(requete: Request) -> dict[str, Any]:
            if requete.headers.get("Authorization") != client:
                raise HTTPException(401, "Client inconnu.")
            code = dict(parse_qsl((await requete.body()).decode(errors="replace"))).get("code", "")
            if code not in codes:
                raise HTTPException(400, "Code inconnu, ou déjà échangé.")
            self.dernier_jeton = f"jeton-fictif-{secrets.token_hex(4)}"
            self.porteurs[self.dernier_jeton] = codes.pop(code)
            return {"access_token": self.dernier_jeton, "token_type": "Bearer"}


def main() -> None:
    import socket

    import uvicorn

    analyseur = argparse.ArgumentParser(prog="python -m cours.api_nord", description=_AVIS)
    analyseur.add_argument("--port", type=int, default=PORT, help="0 : un port libre")
    demande = analyseur.parse_args().port
    try:
        prise = socket.create_server(("127.0.0.1", demande))
    except (OSError, OverflowError):
        raise SystemExit(
            f"Le port {demande} est pris ou n'existe pas : choisissez-en un autre avec --port."
        ) from None
    port = prise.getsockname()[1]
    # « user » est l'utilisateur d'adk web.
    jetons = ",".join(f"{n}:{j}" for n, j in (JETONS | {"user": JETONS["camille"]}).items())
    print(f"{_AVIS}\nCtrl+C l'arrête. Les réglages de l'agent, à copier dans .env :")
    print(f"API_ATELIER_NORD=http://127.0.0.1:{port}\nAPI_ATELIER_NORD_JETONS={jetons}", flush=True)
    with prise, suppress(KeyboardInterrupt):
        uvicorn.Server(uvicorn.Config(ApiNord().application(port), log_level="error")).run([prise])


if __name__ == "__main__":
    main()
