"""Le modèle que désigne `MODEL=local`, pour ADK."""

import asyncio
from contextlib import aclosing

from google.adk.models.llm_request import LlmRequest

from atelier.modeles import plafond, repetition
from atelier.modeles.acces import Acces
from atelier.modeles.echecs import ErreurModele
from atelier.modeles.local import inventaire, serveur
from atelier.modeles.reels import FluxDeReponses, ModeleCompatible
from atelier.socle.proxy import contourner_le_proxy


class ModeleLocal(ModeleCompatible):
    """Son serveur a pu s'arrêter depuis le dernier appel : il le rejoint avant chacun."""

    async def _appeler(self, requete: LlmRequest, flux: bool) -> FluxDeReponses:
        import openai

        installe = inventaire.trouver(self.model.partition("/")[2])
        joint = await asyncio.to_thread(serveur.joindre, installe)
        self.acces = Acces("openai", self.model, f"{joint.url}/v1", joint.cle)
        try:
            async with aclosing(super()._appeler(requete, flux)) as reponses:
                async for reponse in reponses:
                    yield reponse
        except openai.APITimeoutError:
            raise
        except openai.APIConnectionError:
            raise ErreurModele(
                "Le serveur du modèle local s'est arrêté pendant sa réponse : renvoyez le message, "
                "il redémarrera. Si cela se répète, la mémoire manque sans doute : fermez des "
                "notebooks ou d'autres programmes."
            ) from None
        except openai.APIStatusError as erreur:
            if erreur.type == "exceed_context_size_error":
                phrase = (
                    "La conversation dépasse ce que le modèle local peut lire : ouvrez une nouvelle "
                    f"session, ou augmentez {serveur.CONTEXTE} dans .env ({serveur.contexte()} "
                    "jetons), puis lancez « atelier modele arreter »."
                )
            elif erreur.status_code == 500:
                # Ce n'est pas une surcharge : attendre puis recommencer donnerait le même échec.
                phrase = (
                    f"Le modèle local n'a pas su traiter la requête ({erreur.message[:300]}) : "
                    "reformulez le message, simplifiez les outils, ou prenez un autre modèle."
                )
            else:
                raise
            raise ErreurModele(phrase, erreur.status_code) from None


def modele_local(nom: str = "") -> ModeleLocal:
    """Ne lance rien : le serveur attend le premier appel."""
    installe = inventaire.trouver(nom)
    serveur.verifier_les_prealables(installe)
    plafond.maximum()  # une limite mal écrite se signale dès le démarrage
    repetition.maximum()
    contourner_le_proxy()
    complet = f"local/{installe.nom}"
    return ModeleLocal(model=complet, acces=Acces("openai", complet))
