import asyncio

from atelier import Conversation
from solutions.agents.sav.agent import root_agent


def test_le_faux_du_cours_mene_une_conversation():
    async def converser():
        conversation = Conversation(root_agent, utilisateur="user")
        messages = ["c-101 : j'ai changé d'avis", "C-101 et C-104 ont un défaut", "Et C-102 ?"]
        return [(await conversation.dire(message)).reponse for message in messages]

    avis, defauts, incomprise = asyncio.run(converser())
    assert "65 €" in avis
    assert "déjà été traitée" in defauts and "Un conseiller" in defauts
    assert "faux modèle" in incomprise
