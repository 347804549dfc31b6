"""Chaque réplique signale qu'elle vit, et termine ce qu'une autre a laissé en plan."""

import asyncio
import logging
from contextlib import suppress

from sqlalchemy import select

from .limites import oublier_les_compteurs_echus
from .reservations import la_conversation, prolonger, reprendre_les_echues
from .tables import conversations, demandes
from .tours import Tours

journal = logging.getLogger(__name__)
PERIODE = 2  # en secondes, bien en deçà de la durée d'une réservation
DECISIONS_A_TRANSMETTRE = (
    select(demandes.c.appel)
    .join(conversations, la_conversation(demandes.c.demandeur, demandes.c.session))
    .where(demandes.c.a_transmettre, conversations.c.tour.is_(None))
)


async def faire_une_ronde(tours: Tours) -> None:
    async with tours.base.begin() as transaction:
        await prolonger(transaction, list(tours.taches))
        abandonnees = await reprendre_les_echues(transaction)
        en_souffrance = list(await transaction.scalars(DECISIONS_A_TRANSMETTRE))
        await oublier_les_compteurs_echus(transaction)
    for reservation in abandonnees:
        tours.lancer(reservation, tours.constater_l_arret(reservation))
    for appel in en_souffrance:
        await tours.transmettre(appel)


async def veiller(tours: Tours, arret: asyncio.Event) -> None:
    while not arret.is_set():
        try:
            await faire_une_ronde(tours)
        except Exception:
            journal.exception("La ronde a échoué ; la suivante réessaiera")
        with suppress(TimeoutError):
            await asyncio.wait_for(arret.wait(), PERIODE)
