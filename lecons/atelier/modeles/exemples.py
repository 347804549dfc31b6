"""Les messages à proposer à qui parle à un agent : ceux de ses règles que le faux comprend."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from inspect import iscoroutinefunction
from types import ModuleType, SimpleNamespace
from typing import Any

from google.adk.agents import LlmAgent
from google.adk.models.llm_request import LlmRequest
from google.adk.tools.base_toolset import BaseToolset
from google.genai import types

from atelier.modeles import par_regles, politesse
from atelier.modeles.demande import Appel, Demande, elements
from atelier.modeles.faux import ModeleFaux
from atelier.modeles.lecture import Incompris

MAXIMUM = 4
_DECOUVERTE = {"list_skills", "search_skills"}  # inutiles : `_consigne` donne le catalogue


def pour(agent: Any) -> list[str]:
    """Rien pour un script, qui ne lit pas les messages, ni pour un circuit d'agents."""
    if not isinstance(agent, LlmAgent):
        return []
    modele = agent.model
    if isinstance(modele, ModeleFaux) and type(modele).decider is not ModeleFaux.decider:
        return []
    noms = modele.regles if isinstance(modele, ModeleFaux) else None
    # Ouvrir une boîte à outils peut lancer un serveur : on suppose qu'elle a ceux de ses règles.
    boites = [outil for outil in agent.tools if isinstance(outil, BaseToolset)]
    outils = [getattr(o, "name", None) or getattr(o, "__name__", "") for o in agent.tools]
    demande = Demande(LlmRequest(), agent.name, _consigne(agent, boites), _declarer(outils))
    proposes: list[str] = []
    for regles in par_regles.reconnaitre(demande, noms):
        demande.outils = _declarer(
            [*outils, *set(regles.OUTILS) - _DECOUVERTE] if boites else outils
        )
        proposes += _compris(regles, demande)
    return list(dict.fromkeys(proposes))[:MAXIMUM] or list(politesse.EXEMPLES)


def _declarer(noms: Sequence[str]) -> dict[str, types.FunctionDeclaration]:
    return {nom: types.FunctionDeclaration(name=nom) for nom in noms if nom}


def _consigne(agent: LlmAgent, boites: list[BaseToolset]) -> str:
    """La consigne, pour ce qu'on en sait avant le premier tour, et le catalogue des skills."""
    consigne: Any = agent.instruction
    if callable(consigne) and not iscoroutinefunction(consigne):
        with suppress(Exception):  # elle peut exiger une vraie session
            consigne = consigne(SimpleNamespace(state={}))
    skills = [skill for boite in boites for skill in getattr(boite, "skills", [])]
    catalogue = "".join(f"\n- {skill.name} : {skill.description}" for skill in skills)
    return (consigne if isinstance(consigne, str) else "") + catalogue


def _compris(regles: ModuleType, demande: Demande) -> Iterator[str]:
    for exemple in getattr(regles, "EXEMPLES", ()):
        demande.messages = [exemple]
        with suppress(Incompris):
            reponse = elements(regles.repondre(demande) or [])
            if reponse and all(e.nom in demande.outils for e in reponse if isinstance(e, Appel)):
                yield exemple
