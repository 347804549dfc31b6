"""Ce que fait un responsable : voir les demandes, en décider, constater ce qu'une panne a laissé."""

import asyncio
from typing import Annotated, Any

from fastapi import APIRouter, Depends, HTTPException, Request, Response
from pydantic import BaseModel, StrictBool, StringConstraints
from sqlalchemy import select
from sqlalchemy.ext.asyncio import AsyncEngine

from .approbations import Etat, en_carte, passer
from .comptes import Compte
from .connexion import Connecte
from .conversations import Page, lire_une_page
from .tables import demandes

routes = APIRouter(prefix="/api/approbations")
Identifiant = Annotated[str, StringConstraints(pattern=r"^[^\x00]{1,2000}$")]


class Designation(BaseModel, extra="forbid"):
    """Désigne la demande. Le nom de la personne qui décide, lui, vient du cookie."""

    demandeur: Identifiant
    session: Identifiant
    appel: Identifiant


class Decision(Designation):
    accord: StrictBool


class Constat(Designation):
    faite: StrictBool


async def exiger_un_responsable(compte: Connecte) -> Compte:
    if not compte.responsable:
        raise HTTPException(403, "Les approbations sont réservées aux responsables.")
    return compte


Responsable = Annotated[Compte, Depends(exiger_un_responsable)]


async def repondre_a(
    base: AsyncEngine, demande: Designation, qui: Compte, de: Etat, vers: Etat, **valeurs: Any
) -> None:
    """La première réponse est la seule qui compte."""
    if demande.demandeur == qui.nom:
        raise HTTPException(403, "Cette demande est la vôtre : un autre responsable doit décider.")
    celle_ci = (
        (demandes.c.appel == demande.appel)
        & (demandes.c.demandeur == demande.demandeur)
        & (demandes.c.session == demande.session)
    )
    async with base.begin() as transaction:
        if await passer(transaction, celle_ci, [de], vers, **valeurs):
            return
        lue = (await transaction.execute(select(demandes).where(celle_ci))).first()
    if lue is None:
        raise HTTPException(404, "Cette demande n'existe pas, ou plus : rechargez la liste.")
    if de is Etat.ATTENTE and lue.responsable:
        sens = "acceptée" if lue.accord else "refusée"
        raise HTTPException(409, f"Cette demande a déjà été {sens} par {lue.responsable}.")
    raise HTTPException(409, "Cette demande n'attend pas cette réponse : rechargez la liste.")


@routes.get("")
async def lister_les_demandes(compte: Responsable, requete: Request, page: Page = 0) -> list[dict]:
    """Celles qui ne sont pas closes, la plus ancienne d'abord."""
    ouvertes = select(demandes).where(demandes.c.fin.is_(None))
    ordre = demandes.c["fin", "date", "appel"]  # celui de l'index
    return list(map(en_carte, await lire_une_page(requete, ouvertes.order_by(*ordre), page)))


@routes.get("/historique")
async def lister_les_closes(compte: Responsable, requete: Request, page: Page = 0) -> list[dict]:
    closes = select(demandes).where(demandes.c.fin.is_not(None))
    ordre = [colonne.desc() for colonne in demandes.c["fin", "date", "appel"]]
    return list(map(en_carte, await lire_une_page(requete, closes.order_by(*ordre), page)))


@routes.post("")
async def decider(decision: Decision, compte: Responsable, requete: Request) -> Response:
    """204 : l'agent a reçu la décision. 202 : il la recevra dès que sa conversation sera libre.

    Ni l'un ni l'autre ne dit que l'outil a réussi : cela se lit sur la demande.
    """
    service = requete.app.state
    vers = Etat.APPROUVEE if decision.accord else Etat.REFUSEE
    signature = {"responsable": compte.nom, "accord": decision.accord, "a_transmettre": True}
    await repondre_a(service.base, decision, compte, Etat.ATTENTE, vers, **signature)
    if not (tache := await service.tours.transmettre(decision.appel)):
        return Response(status_code=202)
    await asyncio.shield(tache)
    return Response(status_code=204)


@routes.post("/constat", status_code=204)
async def constater(constat: Constat, compte: Responsable, requete: Request) -> None:
    """L'issue est inconnue : le responsable est allé voir. L'outil, lui, n'est pas relancé."""
    vers = Etat.FAITE if constat.faite else Etat.ECHOUEE
    resultat = {"constat": "fait" if constat.faite else "pas fait", "constaté par": compte.nom}
    await repondre_a(
        requete.app.state.base, constat, compte, Etat.INCONNUE, vers, resultat=resultat
    )
