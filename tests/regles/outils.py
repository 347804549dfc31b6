"""Parler aux agents terminés, sur le faux modèle et dans un vrai `Runner`."""

import asyncio
from importlib import import_module

from google.adk.events import Event
from google.adk.memory import InMemoryMemoryService
from google.genai import types

from atelier import Conversation, ModeleFaux
from atelier.modeles.par_regles import AVEU

PROGRESSION = {"python": {"niveau": 2, "serie": [], "bonnes": 0, "total": 0, "a_revoir": []}}
LISTES = "Quelle méthode ajoute un élément à la fin d'une liste ?"
DIVISION = "Que vaut `7 // 2` ?"


def definir(terme: str) -> dict:
    """Définit un terme."""
    return {"definition": f"un {terme}"}


def note_sur_vingt(points: float, total: float) -> dict:
    """Ramène une note sur 20."""
    return {"note": 20 * points / total}


def trouver_lecon(sujet: str) -> dict:
    """Trouve une leçon."""
    return {"lecon": "11"}


def agent(nom):
    """Un agent terminé, ou l'un de ceux qui ne vivent que dans une leçon."""
    from google.adk.agents import Agent

    outils = {"guide": [trouver_lecon], "repetiteur": [definir, note_sur_vingt], "greffier": []}
    if nom in outils:
        consigne = "Sa progression : {user:progression}"
        return Agent(
            name=nom, model=ModeleFaux(regles=[nom]), instruction=consigne, tools=outils[nom]
        )
    if nom == "collecteur":
        return import_module("solutions.agents.fournisseurs.collecte").creer_collecteurs(
            ModeleFaux()
        )[0]
    if nom == "poli":
        return Agent(name=nom, model=ModeleFaux(), instruction="Tu es un marin.")
    return import_module(f"solutions.agents.{nom}.agent").root_agent


def dire(qui, message, question="", **changements):
    """Un tour dans une session neuve, où le tuteur vient peut-être de poser `question`."""
    qui = agent(qui) if isinstance(qui, str) else qui
    conversation = Conversation(
        qui.clone(changements) if changements else qui,
        utilisateur="user",
        etat={"user:progression": PROGRESSION, "fournisseur": "kervalec"},
        memory_service=InMemoryMemoryService(),
    )

    async def tour():
        if question:
            session = await conversation.session()
            debut = Event(author="user", content=types.UserContent("Je veux réviser Python"))
            pose = Event(author="tuteur", content=types.ModelContent(f"Question : {question}"))
            for evenement in (debut, pose):
                await conversation.service.append_event(session, evenement)
        try:
            return await conversation.essayer(message)
        finally:
            await conversation.runner.close()

    return asyncio.run(tour())


def decline(trace):
    """Vrai si le faux a dit qu'il ne comprenait pas, sans appeler aucun outil."""
    return not trace.appels and trace.reponse.startswith(AVEU)
