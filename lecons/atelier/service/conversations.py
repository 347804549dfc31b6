"""Les conversations d'une personne : les lister, les relire, y écrire, en tirer un fichier."""

from typing import Annotated
from urllib.parse import quote

from fastapi import APIRouter, Form, HTTPException, Request, Response, UploadFile
from fastapi.responses import StreamingResponse
from google.adk.runners import Runner
from google.adk.sessions import Session
from google.genai import types
from pydantic import BaseModel

from .connexion import Connecte
from .fichiers import PieceRefusee, piece_jointe
from .lignes import en_lignes
from .limites import PIECES_MAX, TEXTE_MAX
from .noms import renommer_les_homonymes
from .tours import jouer_un_tour

routes = APIRouter(prefix="/api/conversations")
TITRE = "titre_de_la_conversation"


class Envoi(BaseModel, extra="forbid"):
    """Tout ce qu'un client peut envoyer : ni `user_id`, ni état, ni résultat d'outil."""

    texte: str = ""
    pieces: list[UploadFile] = []


async def session_de(runner: Runner, utilisateur: str, session: str) -> Session:
    """La conversation d'une autre personne reçoit la même réponse que celle qui n'existe pas."""
    if session.isprintable() and (
        trouvee := await runner.session_service.get_session(
            app_name=runner.app_name, user_id=utilisateur, session_id=session
        )
    ):
        return trouvee
    raise HTTPException(404, "Conversation introuvable. Choisissez-en une dans votre liste.")


async def composer_le_message(envoi: Envoi) -> types.Content:
    # Un formulaire écrit ses sauts de ligne \r\n ; PostgreSQL refuse le caractère nul.
    texte = envoi.texte.replace("\r\n", "\n").replace("\0", "").strip()
    if not texte:
        raise HTTPException(422, "Le message est vide. Écrivez ce que vous attendez de l'agent.")
    if len(texte) > TEXTE_MAX:
        raise HTTPException(422, f"Le message dépasse {TEXTE_MAX} caractères. Raccourcissez-le.")
    if len(envoi.pieces) > PIECES_MAX:
        raise HTTPException(422, f"Joignez au plus {PIECES_MAX} fichiers par message.")
    try:
        pieces = [piece_jointe(p.filename or "", await p.read()) for p in envoi.pieces]
    except PieceRefusee as refus:
        raise HTTPException(422, str(refus)) from refus
    return types.Content(role="user", parts=[types.Part(text=texte), *pieces])


def telechargement(nom: str, fichier: types.Part) -> Response:
    """Toujours à enregistrer, jamais à afficher : une page HTML agirait au nom de son lecteur."""
    octets = fichier.inline_data.data if fichier.inline_data else (fichier.text or "").encode()
    en_tetes = {"Content-Disposition": f"attachment; filename*=UTF-8''{quote(nom, safe='')}"}
    return Response(octets, media_type="application/octet-stream", headers=en_tetes)


@routes.post("", status_code=201)
async def creer(compte: Connecte, requete: Request) -> dict:
    runner = requete.app.state.runner
    creee = await runner.session_service.create_session(
        app_name=runner.app_name, user_id=compte.nom
    )
    return {"id": creee.id}


@routes.get("")
async def lister(compte: Connecte, requete: Request) -> list[dict]:
    runner = requete.app.state.runner
    liste = await runner.session_service.list_sessions(app_name=runner.app_name, user_id=compte.nom)
    recentes = sorted(liste.sessions, key=lambda s: s.last_update_time, reverse=True)
    return [{"id": s.id, "titre": s.state.get(TITRE), "date": s.last_update_time} for s in recentes]


@routes.get("/{session}")
async def relire(session: str, compte: Connecte, requete: Request) -> dict:
    runner = requete.app.state.runner
    # Lu avant les événements : si le tour finit entre-temps, la page relira une fois de plus.
    en_cours = requete.app.state.tours.en_cours(compte.nom, session)
    lue = await session_de(runner, compte.nom, session)
    return {
        "lignes": [ligne for evenement in lue.events for ligne in en_lignes(evenement)],
        "fichiers": await runner.artifact_service.list_artifact_keys(
            app_name=runner.app_name, user_id=compte.nom, session_id=session
        ),
        "en_cours": en_cours,
    }


@routes.post("/{session}/messages")
async def ecrire(
    session: str, envoi: Annotated[Envoi, Form()], compte: Connecte, requete: Request
) -> StreamingResponse:
    service = requete.app.state
    service.messages.compter(compte.nom)
    lue = await session_de(service.runner, compte.nom, session)
    message = await composer_le_message(envoi)
    if envoi.pieces:
        pris = await service.runner.artifact_service.list_artifact_keys(
            app_name=lue.app_name, user_id=compte.nom, session_id=session
        )
        renommer_les_homonymes(message.parts or [], pris)
    titre = " ".join(envoi.texte.replace("\0", "").split())[:80]
    etat = None if TITRE in lue.state else {TITRE: titre}
    lignes = jouer_un_tour(service.runner, compte.nom, session, message, etat)
    return StreamingResponse(
        service.tours.diffuser(compte.nom, session, lignes),
        media_type="text/event-stream",
        headers={"X-Accel-Buffering": "no"},  # sinon, nginx retient le flux jusqu'à sa fin
    )


@routes.get("/{session}/fichiers/{nom:path}")
async def telecharger(session: str, nom: str, compte: Connecte, requete: Request) -> Response:
    runner = requete.app.state.runner
    await session_de(runner, compte.nom, session)
    chez_soi = {"app_name": runner.app_name, "user_id": compte.nom, "session_id": session}
    if nom in await runner.artifact_service.list_artifact_keys(**chez_soi) and (
        fichier := await runner.artifact_service.load_artifact(**chez_soi, filename=nom)
    ):
        return telechargement(nom, fichier)
    raise HTTPException(404, "Ce fichier n'est pas dans cette conversation.")
