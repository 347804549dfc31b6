"""Leçon 02 : les outils et l'état `user:`."""

import re
from datetime import date, timedelta
from typing import Any

from google.adk.agents import Agent
from google.adk.sessions import InMemorySessionService

from atelier.execution import Conversation, Trace
from atelier.exercices import Epreuve, validation
from atelier.exercices.epreuve import montrer
from atelier.modeles.demande import appel, simplifier
from atelier.modeles.script import ModeleScripte

PRENOMS = ["Camille", "Noé", "Inès", "Malo", "Salomé", "Idris", "Maëlle", "Timéo"]
NOTIONS = ["listes", "générateurs", "jointures", "fractions", "exceptions", "boucles", "tris"]


@validation("rejouer-des-reponses")
async def rejouer(e: Epreuve) -> None:
    fonction = e.fonction("rejouer")
    n, m = e.alea.randint(2, 3), e.alea.randint(3, 4)
    alternees = [True, False] * e.alea.randint(2, 5)
    for niveau, reponses, attendu in [
        (n, [], []),
        (n, [True, True], [n, n + 1]),
        (n, [True] * 4, [n, n + 1, n + 1, n + 2]),
        (m, [False, True, False, False, False], [m, m, m, m - 1, m - 1]),
        (m, alternees, [m] * len(alternees)),
        (5, [True] * n + [False, False], [5] * (n + 1) + [4]),
    ]:
        with e.cas(f"Pour `rejouer({niveau}, {reponses})`"):
            e.egal(await e.appeler(fonction, niveau, list(reponses)), attendu)


@validation("noter-un-objectif")
async def objectif(e: Epreuve) -> None:
    outil = e.fonction("noter_objectif")
    a, b, c = e.alea.sample(NOTIONS, 3)
    for situation, deja, ajout, attendu in [
        ("Avec un élève qui n'a encore aucun objectif", None, a, [a]),
        (f"Avec l'objectif « {c} » après {[a, b]}", [a, b], c, [a, b, c]),
        (f"Avec l'objectif « {a} », déjà dans {[a, b]}", [a, b], a, [a, b]),
    ]:
        with e.cas(situation, f"`user:objectifs` vaut {montrer(attendu)}"):
            etat = {"user:objectifs": deja} if deja else {}
            trace = await e.outil(outil, {"objectif": ajout}, etat=etat)
            e.exiger(
                "user:objectifs" in trace.etat,
                f"l'état enregistré n'a pas de clé `user:objectifs` : il vaut {montrer(trace.etat)}",
                "une écriture dans `tool_context.state`, sous cette clé",
            )
            e.egal(trace.etat["user:objectifs"], attendu, "`user:objectifs` vaut")
            e.egal(
                trace.resultats[0].get("objectifs"),
                attendu,
                "le champ `objectifs` du résultat vaut",
            )


async def _consigne_recue(consigne: Any, etat: dict[str, Any]) -> str:
    agent = Agent(name="essai", model=ModeleScripte(["Bonjour."]), instruction=consigne)
    return (await Conversation(agent, etat=etat).dire("Bonjour")).requetes[0].consigne


@validation("consigne-sur-mesure")
async def consigne_sur_mesure(e: Epreuve) -> None:
    fonction = e.fonction("ecrire_consigne")
    matieres = e.alea.sample(
        ["la chimie", "le solfège", "l'espagnol", "la géométrie", "le latin"], 2
    )
    for matiere, prenom in zip(matieres, e.alea.sample(PRENOMS, 2), strict=True):
        with e.cas(f"Pour « {matiere} », avec `user:prenom` à « {prenom} »"):
            consigne = await e.appeler(fonction, matiere)
            e.exiger(
                isinstance(consigne, str), f"votre fonction renvoie {montrer(consigne)}", "un texte"
            )
            e.exiger(
                not re.search(r"\{matiere\??\}", consigne),
                "la consigne cite {matiere}, qu'ADK irait chercher dans l'état",
                "une matière déjà insérée par Python, avec une f-string par exemple",
            )
            recue = await _consigne_recue(consigne, {"user:prenom": prenom})
            lue = f"le modèle lit {montrer(recue.partition('You are an agent')[0].strip())}"
            e.exiger(
                simplifier(matiere) in simplifier(recue), lue, "une consigne qui nomme la matière"
            )
            e.exiger(prenom in recue, lue, "une consigne où ADK a mis le prénom")
    with e.cas(
        "Avec un élève dont l'état n'a pas de prénom", "une consigne sans prénom, et sans erreur"
    ):
        await _consigne_recue(await e.appeler(fonction, matieres[0]), {})


@validation("compteur-du-jour")
async def compteur_du_jour(e: Epreuve) -> None:
    outil = e.fonction("enregistrer_reponse")
    consigne = e.valeur("INSTRUCTION")
    jour, deja = date.today(), e.alea.randint(2, 7)

    def reponse(theme: str = "python", correcte: bool = True) -> dict[str, Any]:
        return {"theme": theme, "notion": e.alea.choice(NOTIONS), "correcte": correcte}

    def etat(nombre: int, date_: date = jour) -> dict[str, Any]:
        return {"user:jour": date_.isoformat(), "user:questions_du_jour": nombre}

    def compter(trace: Trace, attendu: int) -> None:
        e.egal(trace.etat.get("user:questions_du_jour"), attendu, "`user:questions_du_jour` vaut")
        e.egal(trace.etat.get("user:jour"), jour.isoformat(), "`user:jour` vaut")
        champ = trace.resultats[-1].get("questions_du_jour")
        e.egal(champ, attendu, "le champ `questions_du_jour` du résultat vaut")

    with e.cas("À la toute première réponse d'un élève"):
        trace = await e.outil(outil, reponse())
        compter(trace, 1)
        e.exiger(
            {"niveau", "libelle", "changement", "score"} <= trace.resultats[0].keys()
            and trace.etat.get("user:progression", {}).get("python", {}).get("total") == 1,
            "l'outil ne tient plus `user:progression`, ou ne renvoie plus le niveau et le score",
            "le compteur s'ajoute à ce que faisait l'outil",
        )
    with e.cas(
        f"Avec un compteur à {deja - 1}, puis deux réponses dont une fausse sur un autre thème"
    ):
        service = InMemorySessionService()
        await e.outil(outil, reponse(), etat=etat(deja - 1), service=service)
        compter(await e.outil(outil, reponse("sql", False), service=service), deja + 1)
    with e.cas(f"Avec {deja} réponses datées d'un jour passé"):
        passe = jour - timedelta(days=e.alea.choice([1, 2, 30, 365]))
        compter(await e.outil(outil, reponse(), etat=etat(deja, passe)), 1)
    with e.cas("À la dixième réponse du jour"):
        e.exiger(
            not re.search(r"\{\s*questions_du_jour\??\s*\}", str(consigne)),
            "la consigne met `questions_du_jour` entre accolades : ADK le cherche dans l'état, "
            "qui n'a pas cette clé",
            "le nom du champ, sans accolades : le modèle le lit dans le résultat de l'outil",
        )
        await _consigne_recue(consigne, {})
        script = ModeleScripte([appel(outil.__name__, **reponse()), "Noté."])
        tuteur = Agent(name="tuteur", model=script, instruction=consigne, tools=[outil])
        trace = await Conversation(tuteur, etat=etat(9)).dire("append")
        compter(trace, 10)
        lue = simplifier(trace.requetes[-1].consigne)
        e.exiger(
            re.search(r"bravo, 10 questions aujourd'hui ?!", lue),
            "la consigne ne contient pas la phrase de félicitations",
            "« Bravo, 10 questions aujourd'hui ! », mot pour mot",
        )
        e.exiger(
            re.search(r"questions_du_jour|compteur", f"{lue} {consigne}"),
            "la consigne laisse le modèle compter lui-même",
            "une consigne qui s'appuie sur `questions_du_jour`",
        )
