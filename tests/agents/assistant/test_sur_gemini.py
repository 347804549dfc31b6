"""Les requêtes récrites restent valides pour Gemini, dont le simulateur refuse les autres."""

import asyncio
from importlib import import_module

import pytest
from google.adk.memory import InMemoryMemoryService
from google.adk.models import Gemini

from atelier import Conversation
from atelier.modeles.gemini_local import GeminiLocal

SOLDE = "Entrée le 10/11/2025, j'ai pris 3 jours : mon solde de congés au 15/10/2026 ?"


@pytest.mark.parametrize(
    ("nom", "message", "attendu"),
    [
        ("assistant", "Mon VPN ne fonctionne pas", "site public"),
        ("documentaliste", "Où est le défibrillateur ?", "[accident#2]"),
        ("accueil", "Évalue Kervalec", "ÉCARTER"),
    ],
)
def test_deux_tours_passent(nom, message, attendu):
    module = import_module(f"solutions.agents.{nom}.agent")

    async def converser(modele):
        agent = module.root_agent.clone({"model": modele})
        conversation = Conversation(agent, memory_service=InMemoryMemoryService())
        return [(await conversation.dire(texte)).reponse for texte in (message, SOLDE)]

    with GeminiLocal(module.MODELE) as simulateur:
        cle = {"api_key": simulateur.cle}
        gemini = Gemini(model=simulateur.NOM, base_url=simulateur.url, client_kwargs=cle)
        premiere, seconde = asyncio.run(converser(gemini))
    assert attendu in premiere and "solde est de 6 jours" in seconde
