"""Le modèle que désigne `MODEL=local`, pour ADK."""

import asyncio
from contextlib import aclosing

from google.adk.models.llm_request import LlmRequest

from atelier.modeles import plafond
from atelier.modeles.acces import Acces
from atelier.modeles.imposition import faux_impose
from atelier.modeles.local import inventaire, serveur
from atelier.modeles.local.inventaire import Installe
from atelier.modeles.reels import FluxDeReponses, ModeleCompatible
from atelier.socle.proxy import contourner_le_proxy


class ModeleLocal(ModeleCompatible):
    """Son serveur a pu s'arrêter depuis le dernier appel : il le rejoint avant chacun."""

    installe: Installe

    async def generate_content_async(
        self, llm_request: LlmRequest, stream: bool = False
    ) -> FluxDeReponses:
        if not faux_impose():
            joint = await asyncio.to_thread(serveur.joindre, self.installe)
            self.acces = Acces("openai", self.model, f"{joint.url}/v1", joint.cle)
        async with aclosing(super().generate_content_async(llm_request, stream)) as reponses:
            async for reponse in reponses:
                yield reponse


def modele_local(nom: str = "") -> ModeleLocal:
    """Ne lance rien : le serveur attend le premier appel."""
    installe = inventaire.trouver(nom)
    serveur.verifier_les_prealables(installe)
    plafond.maximum()
    contourner_le_proxy()
    complet = f"local/{installe.nom}"
    return ModeleLocal(model=complet, acces=Acces("openai", complet), installe=installe)
