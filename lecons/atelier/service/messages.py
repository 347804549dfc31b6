"""Recevoir un message : le contrôler, réserver sa conversation, et diffuser la réponse."""

import asyncio
import json
from collections.abc import AsyncIterator
from typing import Annotated

from fastapi import APIRouter, Form, HTTPException, Request, Response, UploadFile
from fastapi.responses import StreamingResponse
from google.adk.sessions.schemas.v1 import StorageSession
from google.genai import types
from pydantic import BaseModel, Field
from sqlalchemy import select
from sqlalchemy.ext.asyncio import AsyncEngine

from . import limites
from .artefacts import verifier_la_place
from .base import en_lecture
from .connexion import Connecte
from .conversations import DERNIER_ENVOI, INTROUVABLE, OCCUPEE
from .fichiers import PieceRefusee, piece_jointe
from .limites import PIECES_MAX, TEXTE_MAX
from .nettoyage import nettoyer
from .noms import renommer_les_homonymes
from .reservations import reserver
from .tours import Tour

routes = APIRouter(prefix="/api/conversations")
FLUX = "text/event-stream"


class Envoi(BaseModel, extra="forbid"):
    """Tout ce qu'un client peut envoyer : ni `user_id`, ni état, ni résultat d'outil."""

    texte: str = ""
    pieces: list[UploadFile] = []
    # Tiré par le client : renvoyé après une coupure, le même message n'est pas joué deux fois.
    numero: str = Field("", pattern=r"^[\w-]{0,64}$")


class MessageRefuse(ValueError):
    """Son message s'adresse à la personne qui écrit."""


async def composer_le_message(envoi: Envoi, base: AsyncEngine, personne: str) -> types.Content:
    # Un formulaire écrit ses sauts de ligne \r\n.
    texte = nettoyer(envoi.texte.replace("\r\n", "\n").replace("\0", "")).strip()
    if not texte:
        raise MessageRefuse("Le message est vide. Écrivez ce que vous attendez de l'agent.")
    if len(texte) > TEXTE_MAX:
        raise MessageRefuse(f"Le message dépasse {TEXTE_MAX} caractères. Raccourcissez-le.")
    if len(envoi.pieces) > PIECES_MAX:
        raise MessageRefuse(f"Joignez au plus {PIECES_MAX} fichiers par message.")
    pieces = [
        await asyncio.to_thread(piece_jointe, piece.filename or "", await piece.read())
        for piece in envoi.pieces
    ]
    if pieces:
        async with en_lecture(base) as connexion:
            await verifier_la_place(connexion, personne, sum(p.size or 0 for p in envoi.pieces))
    return types.Content(role="user", parts=[types.Part(text=texte), *pieces])


def en_sse(ligne: dict) -> str:
    """Le format *server-sent events*. En JSON, un saut de ligne du texte ne coupe pas le flux."""
    return f"data: {json.dumps(ligne)}\n\n"


async def diffuser(tour: Tour) -> AsyncIterator[str]:
    while True:
        ligne = await tour.lignes.get()
        yield en_sse(ligne)
        if ligne["type"] in ("fin", "erreur"):
            return


@routes.post("/{session}/messages")
async def ecrire(
    session: str, envoi: Annotated[Envoi, Form()], compte: Connecte, requete: Request
) -> Response:
    """Le statut 200 ne part qu'une fois le message en base."""
    service = requete.app.state
    try:
        message = await composer_le_message(envoi, service.base, compte.nom)
    except (MessageRefuse, PieceRefusee) as refus:
        async with service.base.begin() as transaction:
            await limites.MESSAGES_REFUSES.compter(transaction, compte.nom)
        raise HTTPException(422, str(refus)) from refus

    session = nettoyer(session)
    if envoi.pieces:
        pris = await service.runner.artifact_service.versions_par_nom(compte.nom, session)
        renommer_les_homonymes(message.parts or [], pris)
    sienne = {"app_name": service.runner.app_name, "user_id": compte.nom, "id": session}
    async with service.base.begin() as transaction:
        await limites.MESSAGES.compter(transaction, compte.nom)
        titre = " ".join(nettoyer(envoi.texte).split())[:80]
        reservation = await reserver(transaction, compte.nom, session, titre)
        etat = await transaction.scalar(select(StorageSession.state).filter_by(**sienne))
        if etat is None:
            raise HTTPException(404, INTROUVABLE)
        if envoi.numero and etat.get(DERNIER_ENVOI) == envoi.numero:
            await transaction.rollback()
            return Response(en_sse({"type": "fin"}), media_type=FLUX)
        if reservation is None:
            raise HTTPException(409, OCCUPEE)
        await limites.APPELS_AU_MODELE.compter(transaction, compte.nom)

    tour = Tour(reservation, message, {DERNIER_ENVOI: envoi.numero} if envoi.numero else None)
    service.tours.lancer(reservation, service.tours.jouer(tour))
    await tour.commence.wait()
    if not tour.evenements:
        raise HTTPException(503, tour.lignes.get_nowait()["texte"])
    # Sans cet en-tête, nginx retient le flux jusqu'à sa fin.
    return StreamingResponse(diffuser(tour), media_type=FLUX, headers={"X-Accel-Buffering": "no"})
