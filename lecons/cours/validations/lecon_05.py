"""Leçon 05 : un agent personnalisé avec `BaseAgent`."""

from collections.abc import AsyncGenerator
from typing import Any

from google.adk.events import Event, EventActions

from atelier.execution import Conversation
from atelier.exercices import Epreuve, validation
from atelier.exercices.epreuve import montrer

from ._orchestration import (
    FOURNISSEURS,
    SANS_SCORE,
    Sonde,
    classe_d_agent,
    jouer,
    propos,
    tirer_un_score,
)

MOTIFS = ["aucune certification", "instabilité de la direction", "dernier résultat net négatif"]
CIRCUITS = ["circuit_standard", "circuit_renforce"]


@validation("deux-annees-de-pertes")
async def pertes(e: Epreuve) -> None:
    fonction = e.fonction("pertes_repetees")
    an, m = e.alea.randint(2015, 2025), e.alea.randint(10, 900)
    for montants, attendu in [
        ({an - 2: m, an - 1: -m, an: -5}, True),
        ({an: -m, an - 1: -7, an - 2: m}, True),
        ({an: m, an - 2: -m, an - 1: -3}, False),
        ({an - 2: -m, an - 1: 4, an: -m}, False),
        ({an - 1: -m, an: 0}, False),
        ({an: -m}, False),
        ({}, False),
    ]:
        resultats = {str(annee): montant for annee, montant in montants.items()}
        with e.cas(f"Pour `pertes_repetees({resultats})`"):
            e.egal(await e.appeler(fonction, resultats), attendu)


@validation("archiviste")
async def archiviste(e: Epreuve) -> None:
    classe = classe_d_agent(e, "Archiviste")
    ancien, nom = e.alea.sample(FOURNISSEURS, 2)
    score = tirer_un_score(e, e.alea.choice(["faible", "moyen", "élevé"]))
    deja = [{"fournisseur": ancien, "niveau": "moyen"}]
    fiche = {"fournisseur": nom, "niveau": score["niveau"]}
    cas: list[tuple[str, dict[str, Any], list[Any]]] = [
        ("À la première évaluation", {"score_risque": score}, [fiche]),
        (
            "Après une autre évaluation",
            {"score_risque": score, "user:evaluations": deja},
            [*deja, fiche],
        ),
        *((situation, etat | {"user:evaluations": deja}, deja) for situation, etat in SANS_SCORE),
    ]
    for situation, etat, attendu in cas:
        with e.cas(situation, f"`user:evaluations` vaut {montrer(attendu)}"):
            agent = classe(name="archiviste")
            trace = await jouer(Conversation(agent, etat=etat | {"fournisseur": nom}))
            e.exiger(
                "user:evaluations" in trace.etat,
                "l'état enregistré n'a pas de clé `user:evaluations`",
                "un événement dont le `state_delta` porte cette clé",
            )
            e.egal(trace.etat["user:evaluations"], attendu, "`user:evaluations` vaut")


@validation("alerte-a-seuil")
async def alerte(e: Epreuve) -> None:
    classe = classe_d_agent(e, "Alerte")
    bas, haut = e.alea.randint(15, 40), e.alea.randint(60, 90)
    for seuil, score in [(None, 50), (None, 49), (bas, bas), (bas, 100), (haut, haut - 1)]:
        reglage = {} if seuil is None else {"seuil": seuil}
        with e.cas(
            f"Avec un score de {score} et un seuil {f'de {seuil}' if seuil else 'par défaut'}"
        ):
            motifs = e.alea.sample(MOTIFS, 2)
            niveau = "faible" if score < 25 else "moyen" if score < 50 else "élevé"
            etat = {"score_risque": {"score": score, "niveau": niveau, "motifs": motifs}}
            e.exiger(
                not reglage or "seuil" in classe.model_fields,
                "`Alerte` n'a pas de réglage `seuil`",
                "un champ déclaré dans la classe, avec son type",
            )
            trace = await jouer(Conversation(classe(name="alerte", **reglage), etat=etat))
            dit = " ".join(etape.texte for etape in trace.etapes if etape.genre == "texte")
            if score < (seuil or 50):
                e.exiger(not dit, f"votre agent dit {montrer(dit)}", "le silence, sous le seuil")
                continue
            e.exiger(dit, "votre agent ne dit rien", "un événement avec un `content`")
            for mention in [str(score), *motifs]:
                e.exiger(
                    mention in dit, f"votre agent dit {montrer(dit)}", f"« {mention} » y figure"
                )


async def _aiguiller(e: Epreuve, classe: Any, etat: dict[str, Any]) -> str:
    """Le nom du seul circuit exécuté, dont tous les événements ont été relayés."""
    lances: list[str] = []
    a_temps: list[bool] = []
    visa = e.alea.randint(1000, 9999)

    def circuit(nom: str) -> Sonde:
        async def jeu() -> AsyncGenerator[Event, None]:
            lances.append(nom)
            yield propos("Examen en cours.")
            a_temps.append(any(v.author == nom for v in (await conversation.session()).events))
            yield propos("Examen terminé.", EventActions(state_delta={"visa": visa}))

        return Sonde(name=nom, jeu=jeu)

    agent = classe(name="aiguilleur", sub_agents=[circuit(nom) for nom in CIRCUITS])
    conversation = Conversation(agent, etat=etat)
    trace = await jouer(conversation)
    e.exiger(lances, "aucun circuit ne s'exécute")
    e.exiger(len(lances) == 1, f"votre agent exécute {' puis '.join(f'`{n}`' for n in lances)}")
    relayes = [evenement for evenement in trace.evenements if evenement.author == lances[0]]
    e.exiger(
        len(relayes) == 2 and trace.etat.get("visa") == visa,
        f"le circuit a deux événements à livrer, et le `Runner` en reçoit {len(relayes)}",
        "chaque événement du circuit est relayé, une fois",
    )
    e.exiger(
        all(a_temps),
        "le circuit continue avant que son premier événement soit enregistré",
        "chaque événement est relayé dès qu'il arrive",
    )
    return lances[0]


@validation("aiguilleur")
async def aiguilleur(e: Epreuve) -> None:
    classe = classe_d_agent(e, "Aiguilleur")
    for niveau, attendu in [
        ("élevé", CIRCUITS[1]),
        ("moyen", CIRCUITS[0]),
        ("faible", CIRCUITS[0]),
    ]:
        with e.cas(f"Avec le niveau « {niveau} »", f"seul `{attendu}` s'exécute"):
            lance = await _aiguiller(e, classe, {"score_risque": tirer_un_score(e, niveau)})
            e.exiger(lance == attendu, f"votre agent exécute `{lance}`")
    for situation, etat in SANS_SCORE:
        with e.cas(situation, "un seul des deux circuits s'exécute, sans erreur"):
            await _aiguiller(e, classe, etat)
