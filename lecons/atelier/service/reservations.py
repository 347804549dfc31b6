"""Un seul tour à la fois par conversation, quel que soit le nombre de répliques.

Un tour réserve sa conversation pour quelques secondes, et sa réplique prolonge cette réservation
tant qu'il dure. Si elle meurt, la réservation échoit, et une autre s'en aperçoit.
"""

import secrets
import time
from collections.abc import Collection
from dataclasses import dataclass, field

from sqlalchemy import ColumnElement, SQLColumnExpression, and_, func, select, update
from sqlalchemy.ext.asyncio import AsyncConnection

from .tables import conversations

DUREE = 15  # en secondes


@dataclass(frozen=True)
class Reservation:
    personne: str
    session: str
    tour: str = field(default_factory=lambda: secrets.token_hex(16))


def la_conversation(
    personne: str | SQLColumnExpression, session: str | SQLColumnExpression
) -> ColumnElement[bool]:
    return and_(conversations.c.personne == personne, conversations.c.session == session)


async def reserver(
    transaction: AsyncConnection, personne: str, session: str, titre: str | None = None
) -> Reservation | None:
    """Rien si la conversation est occupée. `titre` ne sert que si elle n'en a pas."""
    reservation, maintenant = Reservation(personne, session), time.time()
    libre = la_conversation(personne, session) & conversations.c.tour.is_(None)
    valeurs = {"tour": reservation.tour, "echeance": maintenant + DUREE, "date": maintenant}
    ordre = update(conversations).values(titre=func.coalesce(conversations.c.titre, titre))
    prise = await transaction.execute(ordre.where(libre).values(valeurs))
    return reservation if prise.rowcount else None


async def liberer(transaction: AsyncConnection, reservation: Reservation) -> bool:
    """Faux si une autre réplique a repris cette conversation entre-temps."""
    ordre = update(conversations).where(
        la_conversation(reservation.personne, reservation.session),
        conversations.c.tour == reservation.tour,
    )
    return (await transaction.execute(ordre.values(tour=None, echeance=None))).rowcount > 0


async def prolonger(transaction: AsyncConnection, reservations: Collection[Reservation]) -> None:
    ordre = update(conversations).where(
        conversations.c.personne.in_([reservation.personne for reservation in reservations]),
        conversations.c.tour.in_([reservation.tour for reservation in reservations]),
    )
    await transaction.execute(ordre.values(echeance=time.time() + DUREE))


async def reprendre_les_echues(transaction: AsyncConnection) -> list[Reservation]:
    echues = select(conversations.c.personne, conversations.c.session).where(
        conversations.c.echeance < time.time()
    )
    lignes = await transaction.execute(echues.with_for_update(skip_locked=True))
    reprises = [Reservation(*ligne) for ligne in lignes]
    for reprise in reprises:
        ordre = update(conversations).where(la_conversation(reprise.personne, reprise.session))
        await transaction.execute(ordre.values(tour=reprise.tour, echeance=time.time() + DUREE))
    return reprises
