"""Leçon 16 : sous-agents et A2A."""

import asyncio
import json
from collections.abc import AsyncGenerator
from typing import Any

import httpx
from google.adk.a2a.utils.agent_to_a2a import to_a2a
from google.adk.agents import Agent, BaseAgent
from google.adk.agents.invocation_context import InvocationContext
from google.adk.agents.remote_a2a_agent import RemoteA2aAgent
from google.adk.events import Event
from google.adk.tools import AgentTool
from google.genai import types
from starlette.applications import Starlette

from atelier.execution import Conversation
from atelier.exercices import Epreuve, validation
from atelier.exercices.epreuve import montrer
from atelier.modeles.demande import Demande, Reponse, appel, simplifier
from atelier.modeles.faux import ModeleFaux
from atelier.modeles.script import ModeleScripte

from ._reseau import relier, sans_journal

NOMS = ["Aubrac", "Belledonne", "Dombes", "Esterel", "Forez", "Huelgoat"]
SITES = ["Arras", "Douai", "Roubaix", "Cambrai", "Dunkerque", "Maubeuge"]
CARTE = "/.well-known/agent-card.json"


def _repondant(nom: str, *phrases: str, **reglages: Any) -> Agent:
    reglages.setdefault("description", f"Le {nom} d'essai.")
    return Agent(name=nom, model=ModeleScripte(list(phrases)), **reglages)


def _servir(agent: BaseAgent) -> Starlette:
    return to_a2a(agent, host="127.0.0.1", port=8000)


def _distant(client: httpx.AsyncClient, nom: str = "fournisseurs", port: int = 8000) -> BaseAgent:
    return RemoteA2aAgent(nom, f"http://127.0.0.1:{port}{CARTE}", httpx_client=client)


@validation("transferer-ou-consulter")
async def deleguer(e: Epreuve) -> None:
    creer = e.fonction("creer_accueil")
    secret, phrase = f"badge {e.alea.randint(1000, 9999)}", f"Bienvenue à {e.alea.choice(SITES)}."

    async def ouvrir(cible: str) -> Conversation:
        def deleguer_a(demande: Demande) -> Reponse:
            if f"Agent name: {cible}\n" in demande.consigne:
                return appel("transfer_to_agent", agent_name=cible)
            e.exiger(cible in demande.outils, f"l'accueil n'a aucun moyen de joindre le {cible}")
            return appel(cible, request=phrase)

        modele = ModeleScripte([deleguer_a, "Voilà.", "Autre chose ?"])
        tuteur = _repondant("tuteur", "Première question.", "Deuxième question.")
        accueil = await e.appeler(creer, modele, tuteur, _repondant("traducteur", "Welcome."))
        e.exiger(
            isinstance(accueil, Agent), f"votre fonction renvoie {montrer(accueil)}", "un agent"
        )
        e.exiger(accueil.model is modele, "l'accueil n'emploie pas `modele`", "le modèle reçu")
        return Conversation(accueil)

    with sans_journal():
        with e.cas("Pour une séance de révision", "le tuteur parle à l'élève, tour après tour"):
            conversation = await ouvrir("tuteur")
            for message in ("Je veux réviser.", "Voici ma réponse."):
                auteur = (await conversation.dire(message)).etapes[-1].auteur
                e.exiger(auteur == "tuteur", f"c'est `{auteur}` qui répond à « {message} »")
        with e.cas(
            "Pour une traduction", "le traducteur ne lit que la phrase, et l'accueil répond"
        ):
            trace = await (await ouvrir("traducteur")).dire(f"J'ai le {secret}. Traduis : {phrase}")
            lu = " ".join(str(r) for r in trace.requetes if r.agent == "traducteur")
            e.exiger(phrase in lu, "le traducteur ne reçoit pas la phrase")
            e.exiger(secret not in lu, "le traducteur lit toute la conversation")
            e.egal(trace.etapes[-1].auteur, "accueil", "l'agent qui répond est")


@validation("ecrire-une-carte")
async def carte(e: Epreuve) -> None:
    port, nom = e.alea.randint(20000, 60000), e.alea.choice(NOMS)
    verdict, interne = f"{nom} : à retenir.", _repondant("enqueteur_interne")
    agent = _repondant(f"achats_{nom.lower()}", verdict, sub_agents=[interne])
    application = await e.appeler(e.fonction("publier"), agent, port)
    e.exiger(
        isinstance(application, Starlette),
        f"votre fonction renvoie un objet `{type(application).__name__}`",
        "l'application que construit `to_a2a`",
    )
    async with relier(httpx, application) as liaison, liaison.client() as client:
        lue = (await client.get(f"http://127.0.0.1:{port}{CARTE}")).json()
        trace = await Conversation(_distant(client, port=port)).essayer(f"Évalue {nom}.")
    with e.cas("Dans la présentation de l'agent"):
        e.egal(lue.get("name"), agent.name, "`name` vaut")
        e.egal(lue.get("description"), agent.description, "`description` vaut")
        e.exiger(interne.name not in json.dumps(lue), "la carte nomme un sous-agent", "votre carte")
    with e.cas(
        "Dans `skills`", "une seule compétence, avec `id`, `name`, `description`, `examples`"
    ):
        competences = lue.get("skills", [])
        e.exiger(len(competences) == 1, f"la carte annonce {len(competences)} compétences")
        for champ in ("id", "name", "description", "examples"):
            e.exiger(competences[0].get(champ), f"il manque `{champ}`")
        e.exiger(
            any(len(exemple) > 1 for exemple in competences[0]["examples"]),
            "`examples` a découpé votre texte en lettres",
            "une liste de textes",
        )
    with e.cas(f"Pour un client qui appelle le port {port}", "la réponse de l'agent"):
        interface = (lue.get("supportedInterfaces") or [{}])[0]
        e.egal(interface.get("url", "").rstrip("/"), f"http://127.0.0.1:{port}", "l'adresse est")
        e.egal(interface.get("protocolBinding"), "JSONRPC", "`protocol_binding` vaut")
        e.egal(interface.get("protocolVersion"), "1.0", "`protocol_version` vaut")
        e.exiger(not trace.erreur, f"l'appel échoue : {trace.erreur}")
        e.egal(trace.reponse, verdict, "le client reçoit")


def chercher(request: str) -> dict:
    """Un autre outil, dont le paramètre porte le même nom."""
    return {"recu": request}


@validation("joindre-le-site")
async def joindre(e: Epreuve) -> None:
    rappel, site = e.fonction("joindre_le_site"), e.alea.choice(SITES)
    question, secret = f"Note {e.alea.choice(NOMS)}.", f"matricule-{e.alea.randint(1000, 9999)}"
    etat = {"user:site": site, "user:matricule": secret}

    async def jouer(outil: str, etat: dict[str, Any]) -> tuple[Any, str]:
        """Le résultat de l'outil, et ce qui est parti sur le réseau."""
        application = _servir(_repondant("fournisseurs", "À retenir."))
        async with relier(httpx, application) as liaison, liaison.client() as client:
            accueil = Agent(
                name="accueil",
                model=ModeleScripte([appel(outil, request=question), "Voilà."]),
                tools=[AgentTool(_distant(client)), chercher],
                before_tool_callback=rappel,
            )
            trace = await Conversation(accueil, etat=etat).dire("Bonjour.")
        messages = [json.loads(envoi)["params"]["message"] for envoi in liaison.envois if envoi]
        return trace.resultats[0], " ".join(p["text"] for m in messages for p in m["parts"])

    with e.cas(
        f"Avec le site « {site} »", "la demande du modèle, suivie du site et de rien d'autre"
    ):
        _, parti = await jouer("fournisseurs", etat)
        e.exiger(parti, "aucun message ne part : votre fonction renvoie-t-elle quelque chose ?")
        e.exiger(secret not in parti, f"une autre clé de l'état sort : {montrer(parti)}")
        e.exiger(question in parti and site in parti, f"l'agent distant reçoit {montrer(parti)}")
    with e.cas("Sans site dans l'état"):
        _, parti = await jouer("fournisseurs", {"user:matricule": secret})
        e.egal(parti.strip(), question, "l'agent distant reçoit")
    with e.cas("Avec un autre outil, `chercher`"):
        resultat, _ = await jouer("chercher", etat)
        e.egal(resultat.get("recu"), question, "l'outil reçoit")


class _Bavard(BaseAgent):
    """Jamais silencieux, mais trop long. Il finit tout de même, pour qu'un oubli se voie vite."""

    async def _run_async_impl(self, ctx: InvocationContext) -> AsyncGenerator[Event, None]:
        for _ in range(60):
            yield Event(author=self.name, content=types.ModelContent("J'y travaille."))
            await asyncio.sleep(0.01)
        yield Event(author=self.name, content=types.ModelContent("Un verdict tardif."))


class _Muet(BaseAgent):
    attendu: bool = False  # on l'a laissé aller au bout de son silence

    async def _run_async_impl(self, ctx: InvocationContext) -> AsyncGenerator[Event, None]:
        for _ in range(60):
            await asyncio.sleep(0.01)
        self.attendu = True
        yield Event(author=self.name, content=types.ModelContent("Un verdict tardif."))


@validation("filet-de-securite")
async def filet(e: Epreuve) -> None:
    classe = e.valeur("Filet", type, "une classe")
    verdict = f"{e.alea.choice(NOMS)} : score de {e.alea.randint(0, 100)}."

    async def recu(distant: BaseAgent, delai: float) -> str:
        outil = AgentTool(classe(name="fournisseurs", sub_agents=[distant], delai=delai))
        with sans_journal():
            return str((await e.outil(outil, {"request": "Évalue."})).resultats[0].get("result"))

    async def par_a2a(agent: BaseAgent, coupee: bool = False) -> str:
        async with relier(httpx, _servir(agent)) as liaison, liaison.client() as client:
            liaison.coupee = coupee
            return await recu(_distant(client, "distant"), 60)

    def exiger_l_aveu(texte: str) -> None:
        e.exiger("ne repond pas" in simplifier(texte), f"le modèle reçoit {montrer(texte)}")

    aveu = "le texte de `INJOIGNABLE`"
    with e.cas("Quand l'agent distant répond"):
        e.egal(await par_a2a(_repondant("achats", verdict)), verdict, "le modèle reçoit")
    with e.cas("Quand le serveur distant est arrêté", aveu):
        exiger_l_aveu(await par_a2a(_repondant("achats", verdict), coupee=True))
    with e.cas("Quand la tâche distante échoue", aveu):
        exiger_l_aveu(await par_a2a(Agent(name="achats", model=ModeleFaux(panne="429"))))
    with e.cas("Quand l'agent distant dépasse le délai sans jamais se taire", aveu):
        exiger_l_aveu(await recu(_Bavard(name="distant"), 0.1))
    with e.cas("Quand l'agent distant se tait", f"{aveu}, dès que le délai est écoulé"):
        muet = _Muet(name="distant")
        exiger_l_aveu(await recu(muet, 0.02))
        e.exiger(not muet.attendu, "votre agent attend son prochain message, bien après le délai")
