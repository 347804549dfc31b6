"""Leçon 06 : la boucle et `Workflow`."""

from collections.abc import AsyncGenerator, Callable, Iterator
from itertools import chain, repeat
from typing import Any

from google.adk.agents import LoopAgent
from google.adk.events import Event, EventActions

from atelier.execution import Conversation
from atelier.exercices import Epreuve, validation

from ._orchestration import (
    SANS_SCORE,
    Sonde,
    classe_d_agent,
    construire,
    jouer,
    propos,
    tirer_un_score,
)

PASSAGES_MAX = 15


def _sonde(
    e: Epreuve, nom: str, journal: list[str], actions: Callable[[], EventActions] = EventActions
) -> Sonde:
    """Un agent qui s'inscrit au journal, et qui interrompt une boucle sans fin."""

    async def jeu() -> AsyncGenerator[Event, None]:
        journal.append(nom)
        e.exiger(
            journal.count(nom) <= PASSAGES_MAX,
            f"`{nom}` s'exécute plus de {PASSAGES_MAX} fois",
            "une boucle bornée",
        )
        yield propos("Fait.", actions())

    return Sonde(name=nom, jeu=jeu)


def _ecrire(cle: str, valeurs: Iterator[Any]) -> Callable[[], EventActions]:
    return lambda: EventActions(state_delta={cle: next(valeurs)})


@validation("controle-de-longueur")
async def longueur(e: Epreuve) -> None:
    classe = classe_d_agent(e, "Controleur")
    n, exces = e.alea.randint(8, 30), e.alea.randint(2, 9)
    for longueurs, versions, en_trop in [
        ([n - 3] * 3, 1, 0),
        ([n + exces, n, n], 2, 0),
        ([n + 20, n + 1, n + exces], 3, exces),
    ]:
        with e.cas(f"Avec `mots_max={n}` et des versions successives de {longueurs} mots"):
            journal: list[str] = []
            notes = (" ".join(["risque"] * mots) for mots in longueurs)
            redacteur = _sonde(e, "redacteur", journal, _ecrire("note_risque", notes))
            agents = [redacteur, classe(name="controleur", mots_max=n)]
            boucle = LoopAgent(name="boucle", sub_agents=agents, max_iterations=3)
            trace = await jouer(Conversation(boucle))
            e.egal(len(journal), versions, "le nombre de versions rédigées est")
            e.egal(trace.etat.get("mots_en_trop"), en_trop, "`mots_en_trop` vaut")


def _approuver(journal: list[str], version: int) -> Callable[[], EventActions]:
    return lambda: EventActions(escalate=journal.count("relecteur") == version)


@validation("relire-puis-publier")
async def relire_puis_publier(e: Epreuve) -> None:
    n = e.alea.randint(4, 6)
    for situation, limite, approuvee, passages in [
        ("approuve la première version", n, 1, 1),
        ("approuve la deuxième version", n, 2, 2),
        ("n'approuve jamais", 2, 0, 2),
        ("n'approuve jamais", n, 0, n),
    ]:
        with e.cas(f"Avec `limite={limite}` et un relecteur qui {situation}"):
            journal: list[str] = []
            agents = [
                _sonde(e, "redacteur", journal),
                _sonde(e, "relecteur", journal, _approuver(journal, approuvee)),
                _sonde(e, "rapporteur", journal),
            ]
            await jouer(Conversation(await construire(e, "assembler", *agents, limite)))
            e.egal(journal.count("rapporteur"), 1, "le nombre d'exécutions du rapporteur est")
            e.egal(journal.count("redacteur"), passages, "le nombre de versions rédigées est")
            attendu = ["redacteur", "relecteur"] * passages + ["rapporteur"]
            e.egal(journal, attendu, "l'ordre d'exécution est")


@validation("une-route-par-niveau")
async def routes(e: Epreuve) -> None:
    noeuds = {"faible": "commander", "moyen": "enqueter", "élevé": "refuser"}
    cas = [
        (f"Avec le niveau « {niveau} »", {"score_risque": tirer_un_score(e, niveau)}, noeud)
        for niveau, noeud in noeuds.items()
    ]
    for situation, etat, attendu in [*cas, *((s, etat, "enqueter") for s, etat in SANS_SCORE)]:
        with e.cas(situation, f"seul `{attendu}` s'exécute"):
            journal: list[str] = []
            sondes = [_sonde(e, nom, journal) for nom in noeuds.values()]
            trace = await jouer(Conversation(await construire(e, "creer_tri", *sondes), etat=etat))
            e.exiger(
                journal or any(v.actions.route is not None for v in trace.evenements),
                "aucun des trois nœuds ne s'exécute, car aucun événement ne porte de `route`",
            )
            e.exiger(journal, "aucun des trois nœuds ne s'exécute : la route a-t-elle une arête ?")
            e.egal(journal, [attendu], "votre graphe exécute")


@validation("relancer-une-source")
async def relancer(e: Epreuve) -> None:
    n = e.alea.randint(3, 4)
    for situation, limite, echecs, tours in [
        ("répond du premier coup", n, 0, [(1, "exploiter")]),
        (f"répond à l'essai n° {n}", n, n - 1, [(n, "exploiter")]),
        ("échoue deux fois, puis répond", 2, 2, [(2, "abandonner"), (1, "exploiter")]),
        ("ne répond jamais", n, 99, [(n, "abandonner")] * 2),
    ]:
        with e.cas(f"Avec `essais_max={limite}` et une source qui {situation}"):
            journal: list[str] = []
            reponses = chain(repeat(None, echecs), repeat({"ratio_endettement": 1.2}))
            sondes = [
                _sonde(e, "interroger", journal, _ecrire("donnees_finances", reponses)),
                _sonde(e, "exploiter", journal),
                _sonde(e, "abandonner", journal),
            ]
            conversation = Conversation(await construire(e, "creer_relance", *sondes, limite))
            for quand, (essais, fin) in zip(["", "au second message, "], tours, strict=False):
                journal.clear()
                await jouer(conversation)
                e.egal(journal.count("interroger"), essais, f"{quand}le nombre d'essais est")
                e.egal(journal[essais:], [fin], f"{quand}votre graphe exécute ensuite")
