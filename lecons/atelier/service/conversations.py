"""Les conversations d'une personne : les lister, les relire, en tirer un fichier, les supprimer."""

import time
from typing import Annotated
from urllib.parse import quote

from fastapi import APIRouter, Depends, HTTPException, Query, Request, Response
from google.adk.sessions.schemas.v1 import StorageSession
from google.genai import types
from sqlalchemy import Row, Select, delete, insert, select

from .approbations import annuler, en_carte
from .base import en_lecture
from .connexion import Connecte
from .lignes import en_fil
from .limites import PAR_PAGE
from .reservations import la_conversation, reserver
from .tables import conversations, demandes, fichiers

routes = APIRouter(prefix="/api/conversations")
DERNIER_ENVOI = "dernier_envoi"  # une clé de l'état
INTROUVABLE = "Conversation introuvable. Choisissez-en une dans votre liste."
OCCUPEE = "Cette conversation traite déjà un autre message. Attendez sa réponse, puis réessayez."
SUPPRIMEE = {"erreur": "Le demandeur a supprimé la conversation : rien n'a été fait."}
Page = Annotated[int, Query(ge=0, le=10**6)]


async def lire_une_page(requete: Request, lignes: Select, page: int) -> list[Row]:
    async with en_lecture(requete.app.state.base) as connexion:
        return list(await connexion.execute(lignes.limit(PAR_PAGE).offset(page * PAR_PAGE)))


async def trouver(session: str, compte: Connecte, requete: Request) -> Row:
    """La conversation d'une autre personne reçoit la même réponse que celle qui n'existe pas."""
    if session.isprintable():
        async with en_lecture(requete.app.state.base) as connexion:
            sienne = select(conversations).where(la_conversation(compte.nom, session))
            if ligne := (await connexion.execute(sienne)).first():
                return ligne
    raise HTTPException(404, INTROUVABLE)


LaSienne = Annotated[Row, Depends(trouver)]


def pour_adk(conversation: Row, requete: Request) -> dict[str, str]:
    application = requete.app.state.runner.app_name
    personne, session = conversation.personne, conversation.session
    return {"app_name": application, "user_id": personne, "session_id": session}


def telechargement(nom: str, fichier: types.Part) -> Response:
    """Toujours à enregistrer, jamais à afficher : une page HTML agirait au nom de son lecteur."""
    octets = fichier.inline_data.data if fichier.inline_data else (fichier.text or "").encode()
    en_tetes = {"Content-Disposition": f"attachment; filename*=UTF-8''{quote(nom, safe='')}"}
    return Response(octets, media_type="application/octet-stream", headers=en_tetes)


@routes.post("", status_code=201)
async def creer(compte: Connecte, requete: Request) -> dict:
    service = requete.app.state
    creee = await service.runner.session_service.create_session(
        app_name=service.runner.app_name, user_id=compte.nom
    )
    async with service.base.begin() as transaction:
        ligne = {"personne": compte.nom, "session": creee.id, "date": time.time()}
        await transaction.execute(insert(conversations), ligne)
    return {"id": creee.id}


@routes.get("")
async def lister(compte: Connecte, requete: Request, page: Page = 0) -> list[dict]:
    siennes = select(conversations).where(conversations.c.personne == compte.nom)
    recentes = siennes.order_by(conversations.c.date.desc(), conversations.c.session.desc())
    lignes = await lire_une_page(requete, recentes, page)
    return [{"id": ligne.session, "titre": ligne.titre, "date": ligne.date} for ligne in lignes]


@routes.get("/{session}")
async def relire(conversation: LaSienne, requete: Request) -> dict:
    service, personne, session = requete.app.state, conversation.personne, conversation.session
    lue = await service.runner.session_service.get_session(**pour_adk(conversation, requete))
    if lue is None:
        raise HTTPException(404, INTROUVABLE)
    async with en_lecture(service.base) as connexion:
        siennes = select(demandes).filter_by(demandeur=personne, session=session)
        cartes = {demande.appel: en_carte(demande) for demande in await connexion.execute(siennes)}
    versions = await service.runner.artifact_service.versions_par_nom(personne, session)
    return {
        "lignes": en_fil(lue.events, cartes),
        "fichiers": list(versions),
        "versions": versions,
        # Lu avant les événements : si le tour finit entre-temps, la page relira une fois de plus.
        "en_cours": conversation.tour is not None,
        "date": conversation.date,
        "dernier_envoi": lue.state.get(DERNIER_ENVOI),
    }


@routes.get("/{session}/fichiers/{nom:path}")
async def telecharger(
    nom: str, conversation: LaSienne, requete: Request, version: int | None = None
) -> Response:
    artefacts, ou = requete.app.state.runner.artifact_service, pour_adk(conversation, requete)
    if nom in await artefacts.list_artifact_keys(**ou) and (
        fichier := await artefacts.load_artifact(**ou, filename=nom, version=version)
    ):
        return telechargement(nom, fichier)
    raise HTTPException(404, "Ce fichier n'est pas dans cette conversation.")


@routes.delete("/{session}", status_code=204)
async def supprimer(conversation: LaSienne, requete: Request) -> None:
    """Ses demandes restent dans l'historique des responsables."""
    service, personne, session = requete.app.state, conversation.personne, conversation.session
    siennes = (demandes.c.demandeur == personne) & (demandes.c.session == session)
    async with service.base.begin() as transaction:
        libre = await reserver(transaction, personne, session)
        en_route = select(demandes.c.appel).where(siennes, demandes.c.a_transmettre)
        if not libre or await transaction.scalar(en_route):
            raise HTTPException(409, OCCUPEE)
        await annuler(transaction, siennes, SUPPRIMEE)
        await transaction.execute(delete(fichiers).filter_by(personne=personne, session=session))
        # Dans la même transaction, pour qu'une panne n'en laisse pas la moitié. Les événements suivent.
        chez_adk = {"app_name": service.runner.app_name, "user_id": personne, "id": session}
        await transaction.execute(delete(StorageSession).filter_by(**chez_adk))
        await transaction.execute(delete(conversations).where(la_conversation(personne, session)))
