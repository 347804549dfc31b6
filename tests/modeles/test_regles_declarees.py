"""Le faux modèle ne suit que les règles de la leçon ouverte, ou celles qu'on lui nomme."""

import asyncio

import pytest
from google.adk.agents import Agent

from atelier import Conversation, ModeleFaux, demarrer


def dire(nom, modele, message, outils=()):
    agent = Agent(name=nom, model=modele, tools=list(outils))
    return asyncio.run(Conversation(agent).essayer(message))


def definir(terme: str) -> dict:
    """Définit un terme."""
    return {"definition": "une suite figée"}


@pytest.mark.parametrize("lecon", [None, "01", "09"])
def test_un_agent_nomme_assistant_ne_recoit_pas_les_regles_des_skills(lecon):
    modele = demarrer(lecon) if lecon else ModeleFaux()
    assert "skill" not in dire("assistant", modele, "Quel temps fait-il ?").reponse


def test_une_lecon_ne_suit_que_ses_regles():
    assert "skill" in dire("assistant", demarrer("08"), "Quel temps fait-il ?").reponse
    question = "Qu'est-ce qu'un tuple ?"
    assert not dire("essai", "faux", question, [definir]).appels
    assert dire("essai", ModeleFaux(regles=["repetiteur"]), question, [definir]).appels
    assert dire("essai", demarrer("01"), question, [definir]).appels


def test_des_regles_inconnues_sont_nommees():
    assert "Vouliez-vous dire « tuteur »" in dire("a", ModeleFaux(regles=["tuter"]), "Oui").erreur
