"""Leçon 15 : MCP."""

import json
import logging
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass
from typing import Any

import httpx2
from google.adk.agents import Agent
from google.adk.tools.mcp_tool import McpToolset, StreamableHTTPConnectionParams
from google.genai import types
from mcp import Client
from mcp.server import MCPServer

from atelier.execution import Conversation, Trace
from atelier.exercices import Epreuve, validation
from atelier.exercices.epreuve import montrer
from atelier.modeles.demande import Demande, Reponse, appel, simplifier
from atelier.modeles.script import ModeleScripte

from ._reseau import Liaison, relier, sans_journal

NOMS = ["aubrac", "belledonne", "cevennes", "dombes", "esterel", "forez", "gatine", "huelgoat"]
LECTURE = {"lister_fournisseurs", "lire_rubrique"}
LIRE = appel("lire_rubrique", fournisseur="forez", rubrique="finances")
# Le premier résultat typé fait charger jsonschema au client, ce qui prend des secondes.
DELAI = 12


@dataclass
class _Banc:
    liaison: Liaison
    outils: McpToolset
    commandes: list[float]

    def conversation(self, script: list[Any], etat: Any = None, **agent: Any) -> Conversation:
        agent["tools"] = [self.outils, *agent.get("tools", [])]
        return Conversation(Agent(name="achats", model=ModeleScripte(script), **agent), etat=etat)


@asynccontextmanager
async def _banc(en_plus: str = "", **reglages: Any) -> AsyncIterator[_Banc]:
    """Un serveur MCP, et le `McpToolset` qui s'y branche avec ces réglages."""
    serveur, commandes = MCPServer("essai", log_level=None), []

    @serveur.tool()
    async def lister_fournisseurs() -> dict:
        return {"fournisseurs": NOMS}

    @serveur.tool()
    async def lire_rubrique(fournisseur: str, rubrique: str) -> dict:
        return {"fournisseur": fournisseur, "rubrique": rubrique}

    @serveur.tool()
    async def passer_commande(fournisseur: str, objet: str, montant: float) -> dict:
        commandes.append(montant)
        return {"numero": len(commandes)}

    if en_plus:
        serveur.add_tool(lister_fournisseurs, name=en_plus)
    application = serveur.streamable_http_app(stateless_http=True, json_response=True)
    async with relier(httpx2, application) as liaison:
        connexion = StreamableHTTPConnectionParams(
            url="http://127.0.0.1:8000/mcp", timeout=60, httpx_client_factory=liaison.client
        )
        outils = McpToolset(connection_params=connexion, **reglages)
        try:
            yield _Banc(liaison, outils, commandes)
        finally:
            await outils.close()


@validation("serveur-de-conformite", delai=DELAI)
async def conformite(e: Epreuve) -> None:
    sanctionne, sain, incomplet, inconnu = e.alea.sample(NOMS, 4)
    dossiers = {
        sanctionne: {"reputation": {"sanctions_internationales": True}},
        sain: {"reputation": {"sanctions_internationales": False}},
        incomplet: {"registre": {"procedure_collective": False}},
    }
    journaux, niveau = list(logging.root.handlers), logging.root.level
    try:
        serveur = await e.appeler(e.fonction("serveur_de_conformite"), dossiers)
    finally:  # sans `log_level=None`, MCPServer rend tout le notebook bavard
        logging.root.handlers[:] = journaux
        logging.root.setLevel(niveau)
    e.exiger(
        isinstance(serveur, MCPServer),
        f"votre fonction renvoie {montrer(serveur)}",
        "un `MCPServer`",
    )
    with sans_journal():
        async with Client(serveur, mode="legacy") as client:
            outils = {outil.name: outil for outil in (await client.list_tools()).tools}
            retours = {
                nom: await client.call_tool("verifier_sanctions", {"fournisseur": nom})
                for nom in (sanctionne, sain, incomplet, inconnu)
            }
    textes = {
        nom: " ".join(getattr(b, "text", "") for b in r.content) for nom, r in retours.items()
    }
    outil = outils.get("verifier_sanctions")
    if outil is None:
        e.refuser(f"votre serveur publie {montrer(list(outils))}", "l'outil `verifier_sanctions`")
    with e.cas("Dans la réponse à `tools/list`"):
        e.egal(list(outil.input_schema["properties"]), ["fournisseur"], "les paramètres sont")
        e.exiger(
            (outil.description or "").strip(), "l'outil n'a pas de description", "une docstring"
        )
    for nom, attendu in [(sanctionne, True), (sain, False)]:
        situation = f"Pour « {nom} », {'sous' if attendu else 'sans'} sanctions"
        with e.cas(situation, montrer({"sanctions": attendu})):
            lu = f"le client lit {montrer(textes[nom])}"
            e.exiger(not retours[nom].is_error and textes[nom].startswith("{"), lu)
            e.exiger(json.loads(textes[nom]).get("sanctions") is attendu, lu)
    for nom, situation, mots, attendu_ in [
        (inconnu, "qui est inconnu", list(dossiers), "cite les identifiants connus"),
        (incomplet, "dont la rubrique `reputation` manque", ["reputation"], "nomme cette rubrique"),
    ]:
        with e.cas(f"Pour « {nom} », {situation}", f"une `ToolError` qui {attendu_}"):
            lu = f"le client lit {montrer(textes[nom])}"
            e.exiger(retours[nom].is_error, f"{lu}, sans la marque `is_error`")
            e.exiger(all(mot in simplifier(textes[nom]) for mot in mots), lu)


@validation("filtre-selon-le-role", delai=DELAI)
async def filtre(e: Epreuve) -> None:
    fonction, erreurs = e.fonction("selon_le_role"), []

    def surveille(outil: Any, contexte: Any) -> Any:
        # ADK tairait l'exception, et priverait seulement l'agent de ses outils.
        try:
            return fonction(outil, contexte)
        except Exception as erreur:
            erreurs.append(erreur)
            return False

    nouveau = e.alea.choice(["lire_", "lister_"]) + e.alea.choice(["salaires", "iban", "contrats"])
    roles = ["acheteur", e.alea.choice(["stagiaire", "comptable", "juriste"]), None]
    resultats = []
    async with _banc(nouveau, tool_filter=surveille) as banc:
        for role in roles:
            conversation = banc.conversation(["Bonjour."], {"user:role": role} if role else {})
            resultats.append((role, await conversation.essayer("Bonjour"), erreurs[:1]))
            erreurs.clear()
    for role, trace, levees in resultats:
        attendus = sorted(LECTURE | ({"passer_commande"} if role == "acheteur" else set()))
        with e.cas(
            f"Avec le rôle « {role} »" if role else "Sans rôle dans l'état", montrer(attendus)
        ):
            if levees:
                raise levees[0]
            vus = sorted(outil["name"] for outil in trace.requetes[0].outils)
            e.exiger(nouveau not in vus, f"le modèle voit `{nouveau}`, un nouvel outil du serveur")
            e.egal(vus, attendus, "le modèle voit")


def _abouti(trace: Trace) -> Trace:
    """Lève l'exception du tour. Dans le bloc de `_banc`, le serveur l'aurait emballée dans un groupe."""
    if trace.exception:
        raise trace.exception
    return trace


@validation("seuil-de-confirmation", delai=DELAI)
async def seuil(e: Epreuve) -> None:
    gros = e.alea.randint(1001, 9000)
    petit = e.alea.randint(1, 999)
    montants = [petit, petit + 0.5, 1000, 1000.5, gros, str(gros), str(petit)]
    essais: list[tuple[str, Reponse, bool]] = [("Pour une lecture", LIRE, False)]
    for montant, retenue in zip(montants, [False] * 3 + [True] * 4, strict=True):
        commande = appel("passer_commande", fournisseur="forez", objet="vis", montant=montant)
        essais.append(
            (f"Pour une commande dont le montant est {montrer(montant)}", commande, retenue)
        )
    async with _banc(require_confirmation=e.fonction("exige_un_accord")) as banc:
        traces = [await banc.conversation([a, "Fait."]).essayer("À toi.") for _, a, _ in essais]
    for trace in traces:
        if isinstance(trace.exception, NotImplementedError):
            raise trace.exception
    for (situation, _, retenue), trace in zip(essais, traces, strict=True):
        with e.cas(
            situation, "une demande de confirmation" if retenue else "un appel sans attente"
        ):
            demandee = any(a.outil == "adk_request_confirmation" for a in _abouti(trace).appels)
            constat = (
                "ADK demande un accord" if demandee else "l'appel part sans l'accord de personne"
            )
            e.exiger(demandee == retenue, constat)


def donner_l_heure() -> dict:
    """Un outil local, qui survit à la panne du serveur."""
    return {"heure": "9 h"}


def _refuser(attente: Trace) -> types.Content | str:
    for evenement in attente.evenements:
        for question in evenement.get_function_calls():
            if question.name == "adk_request_confirmation":
                refus = types.FunctionResponse(
                    id=question.id, name=question.name, response={"confirmed": False}
                )
                return types.UserContent([types.Part(function_response=refus)])
    return "Non."


@validation("signaler-la-panne", delai=DELAI)
async def panne(e: Epreuve) -> None:
    garde, phrase = e.fonction("signaler_la_panne"), f"Il y a {e.alea.randint(2, 99)} dossiers."
    commander = appel("passer_commande", fournisseur="forez", objet="vis", montant=12)
    async with _banc(require_confirmation=lambda montant=0: montant > 0) as banc:

        def couper_puis_lire(_: Demande) -> Reponse:
            banc.liaison.coupee = True
            return LIRE

        def ouvrir(premier: Any) -> Conversation:
            script = [premier, *[phrase] * 3]
            return banc.conversation(script, tools=[donner_l_heure], before_model_callback=garde)

        conversation = ouvrir(commander)
        refus = await conversation.essayer(_refuser(await conversation.essayer("Commande.")))
        conversation = ouvrir(LIRE)
        avant = await conversation.essayer("Lis le dossier.")
        banc.liaison.coupee = True
        pendant = await conversation.essayer("Et ensuite ?")
        banc.liaison.coupee = False
        conversation = ouvrir(couper_puis_lire)
        en_plein_appel = await conversation.essayer("Lis le dossier.")
        banc.liaison.coupee = False
        apres = await conversation.essayer("Et maintenant ?")
    for situation, trace in [
        ("Quand le serveur répond", avant),
        ("Après un refus de confirmation", refus),
        ("Au retour du serveur", apres),
    ]:
        with e.cas(situation, "la réponse du modèle"):
            e.exiger(_abouti(trace).reponse == phrase, f"l'agent répond {montrer(trace.reponse)}")
    for situation, trace, doute in [
        ("Quand le serveur meurt entre deux tours", pendant, False),
        ("Quand le serveur meurt pendant un appel", en_plein_appel, True),
    ]:
        attendu = f"`INDISPONIBLE`, {'avec' if doute else 'sans'} « peut-être »"
        with e.cas(situation, attendu):
            texte = simplifier(_abouti(trace).reponse)
            e.exiger(trace.reponse != phrase, "le modèle est appelé malgré la panne")
            juste = "fournisseurs est indisponible" in texte and ("peut-etre" in texte) == doute
            e.exiger(juste, f"l'agent répond {montrer(trace.reponse)}")
