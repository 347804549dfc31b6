"""Leçon 04 : séquence et parallèle."""

import asyncio
from collections.abc import AsyncGenerator
from typing import Any

from google.adk.agents import Agent, ParallelAgent
from google.adk.events import Event

from atelier.execution import Conversation, Trace
from atelier.exercices import Epreuve, validation
from atelier.exercices.epreuve import montrer
from atelier.modeles.demande import appel
from atelier.modeles.script import ModeleScripte

from ._orchestration import FOURNISSEURS, Sonde, construire, jouer, propos

ALERTES = ["faillite", "litige", "retard", "sanction", "grève", "fraude", "rappel de produit"]
# Une attente comptée en tours de la boucle d'asyncio ne dépend pas de la vitesse de la machine.
PATIENCE = 3000


@validation("resumer-puis-traduire")
async def resumer_puis_traduire(e: Epreuve) -> None:
    nombre = e.alea.randint(100, 999)
    resume, traduction = f"Dette de {nombre} k€.", f"Debt of {nombre}k."
    with e.cas(f"Avec un modèle qui répond « {resume} », puis « {traduction} »"):
        reponses = iter([resume, traduction])
        modele = ModeleScripte([lambda _: next(reponses, "Rien de plus.")])
        trace = await jouer(Conversation(await construire(e, "creer_chaine", modele)))
        e.egal(len(trace.requetes), 2, "le nombre de requêtes au modèle est")
        e.exiger(
            next(reponses, None) is None,
            "vos agents n'interrogent pas tous les deux le modèle reçu",
            "le paramètre `modele`, et non `MODELE`",
        )
        e.egal(trace.etat.get("resume"), resume, "la clé `resume` vaut")
        e.exiger(
            resume in trace.requetes[1].consigne,
            "la consigne du second agent ne contient pas le résumé",
            "une consigne où ADK insère la clé `resume`",
        )
        e.egal(trace.etat.get("traduction"), traduction, "la clé `traduction` vaut")


async def _enqueter(e: Epreuve, lent: str, rapide: str) -> list[str]:
    """Le journal d'une enquête où l'agent `lent` laisse à `rapide` le temps de finir."""
    journal: list[str] = []

    def sonde(nom: str) -> Sonde:
        async def jeu() -> AsyncGenerator[Event, None]:
            journal.append(f"début {nom}")
            for tour in range(PATIENCE if nom == lent else 5):
                if tour > 100 and f"fin {rapide}" in journal:
                    break
                await asyncio.sleep(0)
            yield propos("Fait.")
            journal.append(f"fin {nom}")

        return Sonde(name=nom, jeu=jeu)

    noms = ["registre", "dirigeants", "presse", "synthese"]
    await jouer(Conversation(await construire(e, "organiser", *map(sonde, noms))))
    for nom in noms:
        e.egal(journal.count(f"fin {nom}"), 1, f"le nombre d'exécutions de `{nom}` est")
    return journal


@validation("organiser-une-enquete")
async def organiser(e: Epreuve) -> None:
    besoins = [("registre", "dirigeants"), ("dirigeants", "synthese"), ("presse", "synthese")]
    for lent, rapide in [
        ("presse", "dirigeants"),
        ("registre", "presse"),
        ("dirigeants", "presse"),
    ]:
        with e.cas(f"Quand `{lent}` est très lent"):
            rang = (await _enqueter(e, lent, rapide)).index
            for avant, apres in besoins:
                e.exiger(
                    rang(f"fin {avant}") < rang(f"début {apres}"),
                    f"`{apres}` commence avant la fin de `{avant}`",
                    f"`{apres}` attend ce résultat",
                )
            e.exiger(
                rang(f"fin {rapide}") < rang(f"fin {lent}"),
                f"`{rapide}` attend `{lent}`, dont il n'a pas besoin",
                "ces deux agents avancent en même temps",
            )


@validation("alertes-sans-collision")
async def alertes(e: Epreuve) -> None:
    outil = e.fonction("signaler")
    a, b, c = e.alea.sample(ALERTES, 3)
    x, y = e.alea.sample(["presse", "banque", "greffe", "douane", "tribunal"], 2)
    for situation, plan in [
        (f"Quand `{x}` et `{y}` signalent chacun une alerte", {x: [a], y: [b]}),
        (f"Quand `{x}` en signale deux et `{y}` une", {x: [c, a], y: [b]}),
    ]:
        with e.cas(situation):
            agents: list[Any] = [
                Agent(
                    name=nom,
                    model=ModeleScripte(
                        [*(appel(outil.__name__, alerte=t) for t in textes), "Fait."]
                    ),
                    tools=[outil],
                )
                for nom, textes in plan.items()
            ]
            trace = await jouer(Conversation(ParallelAgent(name="collecte", sub_agents=agents)))
            for nom, textes in plan.items():
                cle = f"alertes_{nom}"
                e.exiger(
                    cle in trace.etat, f"l'état vaut {montrer(trace.etat)}", f"une clé `{cle}`"
                )
                e.egal(trace.etat[cle], textes, f"`{cle}` vaut")


@validation("source-trop-lente")
async def source_trop_lente(e: Epreuve) -> None:
    outil = e.fonction("consulter_banque")
    fournisseur, incidents = e.alea.choice(FOURNISSEURS), e.alea.randint(1, 40)
    attendue_jusqu_au_bout: list[str] = []

    async def aimable(nom: str) -> dict[str, Any]:
        await asyncio.sleep(0.001)
        return {"client": nom, "incidents_de_paiement": incidents}

    async def coupee(nom: str) -> dict[str, Any]:
        raise ConnectionError("connexion refusée")

    async def lente(nom: str) -> dict[str, Any]:
        await asyncio.sleep(0.5)
        attendue_jusqu_au_bout.append(nom)
        return {"client": nom}

    async def consulter(banque: Any, delai: float) -> Trace:
        etat = {"fournisseur": fournisseur, "donnees_banque": {"client": "le précédent"}}
        with e.remplacer(interroger_banque=banque, DELAI=delai):
            return await e.outil(outil, {}, etat=etat)

    with e.cas("Quand la banque répond"):
        trace = await consulter(aimable, 60)
        reponse = {"client": fournisseur, "incidents_de_paiement": incidents}
        e.egal(trace.etat["donnees_banque"], reponse, "`donnees_banque` vaut")
        e.egal(trace.resultats[0], {"banque": reponse}, "votre outil renvoie")
    for situation, banque, delai in [
        ("Quand la banque lève `ConnectionError`", coupee, 60),
        ("Quand la banque tarde, avec `DELAI` à 0,01", lente, 0.01),
    ]:
        with e.cas(situation, "un résultat avec un champ `erreur`, sans exception"):
            trace = await consulter(banque, delai)
            e.exiger(
                not attendue_jusqu_au_bout,
                "votre outil attend la banque au-delà de `DELAI`",
                "une attente abandonnée à temps",
            )
            e.exiger(
                trace.resultats[0].get("erreur"),
                f"votre outil renvoie {montrer(trace.resultats[0])}",
                "un champ `erreur` non vide, qui explique la panne au modèle",
            )
            e.egal(trace.etat["donnees_banque"], None, "`donnees_banque` vaut encore")
