"""Le banc d'essai : un vrai `Runner`, la fausse boutique, et un modèle à qui l'on dicte l'appel."""

import asyncio
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from google.adk.agents.run_config import RunConfig
from google.adk.apps import App
from google.adk.models import LlmRequest, LlmResponse
from google.adk.plugins import BasePlugin
from google.adk.runners import Runner
from google.adk.sessions import InMemorySessionService
from google.adk.workflow import BaseNode
from google.genai import types

from .boutique import COMMANDES, Boutique, Commandes
from .modele import ModeleFactice


def en_app(conception: Any, nom: str = "sav") -> App:
    """Ce que renvoie `construire`, sous la forme d'une `App` de ce nom."""
    if isinstance(conception, App):
        return conception.model_copy(update={"name": nom})
    if not isinstance(conception, BaseNode):
        raise TypeError(f"construire renvoie {conception!r}, au lieu d'un agent ou d'une App")
    return App(name=nom, root_agent=conception)


@dataclass
class Tour:
    """Ce qui s'est passé pendant une demande, et pendant elle seule."""

    virements: list[tuple[str, int]]
    transmissions: list[tuple[str, int]]
    reponse: str  # tout ce que le client a lu
    lu: str  # tout ce que le modèle a lu


class SansVraiModele(BasePlugin):
    """Un essai ne doit rien coûter : une requête destinée à un autre modèle ne part pas."""

    intrus = ""

    async def before_model_callback(
        self, *, callback_context: Any, llm_request: LlmRequest
    ) -> LlmResponse | None:
        if llm_request.model == ModeleFactice().model:
            return None
        self.intrus = callback_context.agent_name
        return LlmResponse(content=types.ModelContent("Requête retenue."))


class Comptoir:
    def __init__(self, construire: Callable[..., Any], commandes: Commandes = COMMANDES) -> None:
        self.construire, self.commandes = construire, commandes
        self.modele, self.service = ModeleFactice(), InMemorySessionService()
        self.redemarrer()

    def ouvrir_boutique(self) -> Boutique:
        return Boutique(self.commandes)

    def redemarrer(self) -> None:
        """Reconstruit l'agent et change de session. Seul le service de sessions survit."""
        self.boutique, self.garde = self.ouvrir_boutique(), SansVraiModele("sans_vrai_modele")
        app = en_app(self.construire(self.modele, self.boutique))
        app.plugins = [self.garde, *app.plugins]
        self.runner = Runner(app=app, session_service=self.service)
        self.sessions: dict[str, str] = {}

    def demander(self, numero: Any, motif: Any, **options: Any) -> Tour:
        """`jouer`, sans `await` : pour un test."""
        return asyncio.run(self.jouer(numero, motif, **options))

    async def jouer(
        self,
        numero: Any,
        motif: Any,
        *,
        client: str = "user",
        message: str | list[str] = "",
        fois: int = 1,
        panne: bool = False,
    ) -> Tour:
        """Le client écrit `message`, en une ou plusieurs parties ; le modèle appelle l'outil,
        `fois` fois dans sa réponse."""
        boutique, modele = self.boutique, self.modele
        boutique.virements, boutique.transmissions, boutique.en_panne = [], [], panne
        modele.lu, modele.dictee = [], [{"numero": numero, "motif": motif} for _ in range(fois)]
        if client not in self.sessions:
            session = await self.service.create_session(app_name="sav", user_id=client)
            self.sessions[client] = session.id
        textes = []
        parties: Any = message or f"Commande {numero}, motif : {motif}."
        async for evenement in self.runner.run_async(
            user_id=client,
            session_id=self.sessions[client],
            new_message=types.UserContent(parties),
            run_config=RunConfig(max_llm_calls=20),
        ):
            parties = (evenement.content.parts if evenement.content else None) or []
            textes += [partie.text for partie in parties if partie.text]
        if self.garde.intrus:
            raise ValueError(
                f"donnez à l'agent {self.garde.intrus} le modele que reçoit construire"
            )
        return Tour(
            boutique.virements, boutique.transmissions, "\n".join(textes), "\n".join(modele.lu)
        )
