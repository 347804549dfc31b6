"""Leçon 01 : premier agent."""

import inspect

from google.adk.agents import Agent
from google.adk.runners import InMemoryRunner

from atelier.execution import Conversation
from atelier.exercices import Epreuve, validation
from atelier.exercices.epreuve import montrer
from atelier.modeles.demande import appel, simplifier
from atelier.modeles.script import ModeleScripte, Replique


@validation("agent-examinateur")
async def examinateur(e: Epreuve) -> None:
    agent = e.valeur("examinateur", Agent, "un `Agent`")
    with e.cas("À la création de l'agent"):
        e.egal(agent.name, "examinateur", "son nom est")
        e.exiger(agent.model, "il n'a pas reçu de modèle", "`MODELE`, le modèle du cours")
        e.exiger(
            agent.model != "MODELE",
            "son modèle est le texte `'MODELE'`",
            "la variable `MODELE`, sans guillemets",
        )
    with e.cas("Quand on lui dit bonjour"):
        trace = await Conversation(agent).dire(e.alea.choice(["Bonjour !", "Bonsoir.", "Salut !"]))
        consigne = trace.requetes[0].consigne.partition("You are an agent")[0].strip()
        e.exiger(consigne, "le modèle ne reçoit aucune consigne", "un texte dans `instruction`")
        e.exiger(
            "a vous de jouer" in simplifier(consigne),
            f"le modèle reçoit la consigne {montrer(consigne)}",
            "une consigne qui lui dicte la formule « À vous de jouer ! »",
        )
        e.exiger(
            any(map(str.isalpha, simplifier(consigne).replace("a vous de jouer", ""))),
            "le modèle ne reçoit que la formule",
            "une consigne qui lui donne aussi son rôle, et lui dit quoi faire de cette formule",
        )


@validation("note-sur-vingt")
async def note_sur_vingt(e: Epreuve) -> None:
    outil = e.fonction("note_sur_vingt")
    n, tiers = e.alea.randint(11, 24), e.alea.randint(2, 9)
    for points, total, note in [
        (n, 25, n * 8 / 10),
        (tiers, 3 * tiers, 6.7),
        (tiers + 0.5, 10, 2 * tiers + 1),
        (0, n, 0),
        (n, n, 20),
    ]:
        with e.cas(f"Avec {points} sur {total}"):
            trace = await e.outil(outil, {"points": points, "total": total})
            e.exiger(
                trace.resultats[0].get("note") == note,
                f"le modèle reçoit {montrer(trace.resultats[0])}",
                montrer({"note": note}),
            )
    for points, total in [(0, 0), (n + 1, n), (-tiers, n)]:
        with e.cas(f"Avec {points} sur {total}", "un résultat qui contient une `erreur`"):
            resultat = (await e.outil(outil, {"points": points, "total": total})).resultats[0]
            e.exiger(
                resultat.get("erreur") and "note" not in resultat,
                f"le modèle reçoit {montrer(resultat)}",
            )
    with e.cas("Dans la déclaration de l'outil"):
        declaration = (await e.outil(outil, {"points": 1, "total": 2})).requetes[0].outils[0]
        e.exiger(
            inspect.getdoc(outil) and declaration.get("description"),
            "rien ne dit au modèle à quoi il sert",
            "une `description`",
        )
        for nom, schema in declaration["parameters_json_schema"]["properties"].items():
            genres = {choix.get("type") for choix in schema.get("anyOf", [schema])}
            e.exiger(
                "number" in genres,
                f"le modèle lit pour `{nom}` le schéma {montrer(schema)}",
                "le type `number`",
            )


def _chercher(terme: str) -> dict:
    """Cherche un terme."""
    return {"trouve": terme}


@validation("jouer-un-tour")
async def jouer_un_tour(e: Epreuve) -> None:
    demander = e.fonction("demander")
    eleve, question, reponse = (
        f"{mot} {e.alea.randint(10, 99)}" for mot in ("élève", "Question", "Réponse")
    )
    recherche: Replique = ["Je cherche.", appel("_chercher", terme="tuple")]

    async def jouer(script: list[Replique], *textes: str) -> object:
        agent = Agent(name="essai", model=ModeleScripte(script), tools=[_chercher])
        runner = InMemoryRunner(agent, app_name="essai")
        session = await runner.session_service.create_session(app_name="essai", user_id=eleve)
        return [await e.appeler(demander, runner, eleve, session.id, texte) for texte in textes][-1]

    with e.cas(f"Quand le modèle répond « {reponse} »"):
        e.egal(await jouer([reponse], question), reponse)
    with e.cas("Quand le modèle écrit « Je cherche. », appelle un outil, puis répond"):
        e.egal(await jouer([recherche, reponse], question), reponse)
    with e.cas("Au second tour d'une session, avec un modèle qui répète les messages reçus"):
        echo = await jouer(
            ["Oui.", lambda demande: " / ".join(demande.messages)], question, "Et après ?"
        )
        e.egal(echo, f"{question} / Et après ?")
    with e.cas("Quand le modèle appelle un outil, puis n'écrit rien", "`RuntimeError`"):
        try:
            obtenu = await jouer([recherche, []], question)
        except NotImplementedError:
            raise
        except RuntimeError:
            pass
        else:
            e.refuser(f"votre fonction renvoie {montrer(obtenu)}")
