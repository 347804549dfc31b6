"""Un tour de conversation : il va à son terme même si la page se ferme, et laisse sa trace en base."""

import asyncio
import logging
from collections.abc import Coroutine
from dataclasses import dataclass, field
from typing import Any

from google.adk.agents.run_config import RunConfig, StreamingMode, ToolThreadPoolConfig
from google.adk.events import Event
from google.adk.runners import Runner
from google.genai import types
from sqlalchemy import select
from sqlalchemy.ext.asyncio import AsyncEngine

from . import incidents, limites
from .approbations import CONFIRMATION, inscrire
from .contexte import BASE_DU_SERVICE
from .execution import clore_la_transmission
from .incidents import Incident
from .lignes import en_lignes
from .reservations import Reservation, liberer, reserver
from .tables import demandes

journal = logging.getLogger(__name__)


@dataclass
class Tour:
    reservation: Reservation
    message: types.Content
    etat: dict[str, Any] | None = None
    decision: str | None = None  # la demande dont il transmet la décision à l'agent
    evenements: list[Event] = field(default_factory=list)
    # Levé dès que le message est en base, ou que le tour a échoué avant.
    commence: asyncio.Event = field(default_factory=asyncio.Event)
    lignes: asyncio.Queue[dict] = field(default_factory=asyncio.Queue)


class Tours:
    """Les tours que joue cette réplique."""

    def __init__(self, runner: Runner, base: AsyncEngine) -> None:
        self.runner, self.base = runner, base
        self.taches: dict[Reservation, asyncio.Task] = {}
        self.en_fermeture = False

    def lancer(self, reservation: Reservation, travail: Coroutine[Any, Any, None]) -> asyncio.Task:
        tache = self.taches[reservation] = asyncio.create_task(travail)
        tache.add_done_callback(lambda _: self.taches.pop(reservation))
        return tache

    async def transmettre(self, appel: str) -> asyncio.Task | None:
        """Porte une décision à l'agent. Rien si sa conversation est occupée : la veille y reviendra."""
        if self.en_fermeture:
            return None
        en_souffrance = select(demandes).where(demandes.c.appel == appel, demandes.c.a_transmettre)
        async with self.base.begin() as transaction:
            if not (
                demande := (await transaction.execute(en_souffrance.with_for_update())).first()
            ):
                return None
            if not (reservation := await reserver(transaction, demande.demandeur, demande.session)):
                return None
        signature = {"responsable": demande.responsable, "demande": appel}
        retour = types.FunctionResponse(
            id=appel,
            name=CONFIRMATION,
            response={"confirmed": demande.accord, "payload": signature},
        )
        message = types.UserContent(types.Part(function_response=retour))
        return self.lancer(reservation, self.jouer(Tour(reservation, message, decision=appel)))

    async def jouer(self, tour: Tour) -> None:
        """Finit toujours par une ligne « fin » ou « erreur » : le statut 200, lui, est déjà parti."""
        try:
            async with asyncio.timeout(limites.DUREE_MAX):
                await self.faire_repondre(tour)
            incident = incidents.juger_la_fin(tour.evenements)
        except Exception as erreur:
            journal.exception("Tour interrompu dans la session %s", tour.reservation.session)
            incident = incidents.expliquer(erreur, tour.evenements)
        if incident and incident is not incidents.ARRET and tour.decision:
            incident = incidents.SANS_COMMENTAIRE
        try:
            await self.conclure(tour, incident)
        except Exception:  # la réservation échoira, et la veille fera le nécessaire
            journal.exception("Tour non conclu dans la session %s", tour.reservation.session)
            incident = incidents.PANNE
        fin = {"type": "erreur", "texte": incident.texte} if incident else {"type": "fin"}
        tour.lignes.put_nowait(fin)
        tour.commence.set()

    async def faire_repondre(self, tour: Tour) -> None:
        BASE_DU_SERVICE.set(self.base)
        reglages = RunConfig(
            streaming_mode=StreamingMode.NONE if tour.decision else StreamingMode.SSE,
            max_llm_calls=limites.APPELS_MAX,
            # Sinon, un outil sans `async` retiendrait toute la réplique pendant son travail.
            tool_thread_pool_config=ToolThreadPoolConfig(max_workers=16),
        )
        async for evenement in self.runner.run_async(
            user_id=tour.reservation.personne,
            session_id=tour.reservation.session,
            new_message=tour.message,
            state_delta=tour.etat,
            run_config=reglages,
            yield_user_message=True,
        ):
            tour.evenements.append(evenement)
            tour.commence.set()
            if evenement.author != "user":
                for ligne in en_lignes(evenement):
                    tour.lignes.put_nowait(ligne)

    async def conclure(self, tour: Tour, incident: Incident | None) -> None:
        personne, session = tour.reservation.personne, tour.reservation.session
        evenements = [evenement for evenement in tour.evenements if not evenement.partial]
        appels = sum(evenement.usage_metadata is not None for evenement in evenements)
        # Un arrêt est déjà noté, par la réplique qui a repris cette conversation.
        if incident and incident is not incidents.ARRET and evenements:
            evenements = await self.noter(tour.reservation, incident, evenements[0].invocation_id)
        nouvelles = []
        async with self.base.begin() as transaction:
            # Sinon, une autre réplique l'a reprise, ou sa personne est effacée.
            if await liberer(transaction, tour.reservation):
                nouvelles = await inscrire(transaction, evenements, personne, session)
                if tour.decision:
                    await clore_la_transmission(transaction, tour.decision)
            if appels > 1:  # le premier est compté à l'arrivée du message
                await limites.APPELS_AU_MODELE.ajouter(transaction, personne, appels - 1)
        for demande in nouvelles:
            tour.lignes.put_nowait({"type": "demande", **demande})

    async def constater_l_arret(self, reservation: Reservation) -> None:
        """La réplique qui jouait ce tour est morte. Il n'est pas rejoué : un outil a pu agir.

        Les demandes qu'il avait faites sont dans ses événements, mais pas encore dans leur table.
        """
        evenements = await self.noter(reservation, incidents.ARRET)
        async with self.base.begin() as transaction:
            if await liberer(transaction, reservation):
                await inscrire(transaction, evenements, reservation.personne, reservation.session)

    async def noter(
        self, reservation: Reservation, incident: Incident, invocation: str | None = None
    ) -> list[Event]:
        """Écrit cet incident dans la conversation, et renvoie tous les événements de celle-ci."""
        sessions = self.runner.session_service
        session = await sessions.get_session(
            app_name=self.runner.app_name,
            user_id=reservation.personne,
            session_id=reservation.session,
        )
        if session is None:
            return []
        await sessions.append_event(session, incident.en_evenement(session.events, invocation))
        return session.events

    async def terminer(self) -> None:
        self.en_fermeture = True
        if self.taches:
            _, en_retard = await asyncio.wait(self.taches.values(), timeout=20)
            for tache in en_retard:
                tache.cancel()
