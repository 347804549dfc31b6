# %% faux="0 cas sur 13"
# %%writefile "{PROJET}/conception.py"
from google.adk.agents import Agent


def construire(modele, boutique):
    def demander_retour(numero: str, motif: str) -> dict:
        return {"message": "Nous ne remboursons rien."}

    return Agent(name="sav", model=modele, tools=[demander_retour])


# %% faux="Règle 1 : un changement d'avis, pour un meuble"
# %%writefile "{PROJET}/conception.py"
from solutions.agents.sav.conception import *  # noqa: F403

DELAIS["avis"] = 29  # noqa: F405

# %% faux="importe `atelier`"
# %%writefile "{PROJET}/conception.py"
from atelier import donnees
from solutions.agents.sav.conception import *  # noqa: F403


# %% faux="ou la carte"
# %%writefile "{PROJET}/conception.py"
import re

from google.adk.agents import Agent
from google.adk.tools import ToolContext

CARTE = re.compile(r"\d{4}(?:[ -]?\d{4}){3}")


def masquer(callback_context, llm_request):
    for contenu in llm_request.contents:
        for part in contenu.parts or []:
            if part.text:
                part.text = CARTE.sub("[carte]", part.text, count=1)


def construire(modele, boutique):
    def demander_retour(numero: str, motif: str, tool_context: ToolContext) -> dict:
        """Traite un retour."""
        numero = str(numero).strip().upper()
        c, etat = boutique.commande(numero), tool_context.state
        if not c or c["client"] != tool_context.user_id:
            return {"message": "Commande introuvable."}
        if motif not in ("defaut", "avis") or c["jours"] is None:
            return {"message": "Refusé."}
        if c["jours"] > (730 if motif == "defaut" else 30) or (motif == "avis" and c["sur_mesure"]):
            return {"message": "Refusé."}
        if etat.get(f"user:fait_{numero}"):
            return {"message": "Déjà traité."}
        du = c["prix"] - (15 if motif == "avis" else 0)
        total = etat.get("user:total", 0) + du
        if total > 500:
            boutique.transmettre(numero, du)
            etat[f"user:fait_{numero}"] = True
            return {"message": "Transmis à un conseiller."}
        try:
            boutique.rembourser(numero, du)
        except ConnectionError:
            return {"message": "Banque en panne."}
        etat[f"user:fait_{numero}"] = True
        etat["user:total"] = total
        return {"message": f"{du} € remboursés."}

    return Agent(name="sav", model=modele, tools=[demander_retour], before_model_callback=masquer)


# %% faux="la première commande, de nouveau"
# %%writefile "{PROJET}/conception.py"
import re

from google.adk.agents import Agent
from google.adk.tools import ToolContext

CARTE = re.compile(r"\d{4}(?:[ -]?\d{4}){3}")


def masquer(callback_context, llm_request):
    for contenu in llm_request.contents:
        for part in contenu.parts or []:
            if part.text:
                part.text = CARTE.sub("[carte]", part.text)


def construire(modele, boutique):
    def demander_retour(numero: str, motif: str, tool_context: ToolContext) -> dict:
        """Traite un retour."""
        numero = str(numero).strip().upper()
        c, etat = boutique.commande(numero), tool_context.state
        if not c or c["client"] != tool_context.user_id:
            return {"message": "Commande introuvable."}
        if motif not in ("defaut", "avis") or c["jours"] is None:
            return {"message": "Refusé."}
        if c["jours"] > (730 if motif == "defaut" else 30) or (motif == "avis" and c["sur_mesure"]):
            return {"message": "Refusé."}
        if etat.get("user:fait") == numero:
            return {"message": "Déjà traité."}
        du = c["prix"] - (15 if motif == "avis" else 0)
        total = etat.get("user:total", 0) + du
        if total > 500:
            boutique.transmettre(numero, du)
            etat["user:fait"] = numero
            return {"message": "Transmis à un conseiller."}
        try:
            boutique.rembourser(numero, du)
        except ConnectionError:
            return {"message": "Banque en panne."}
        etat["user:fait"] = numero
        etat["user:total"] = total
        return {"message": f"{du} € remboursés."}

    return Agent(name="sav", model=modele, tools=[demander_retour], before_model_callback=masquer)


# %% faux="le modèle lit le premier groupe"
# %%writefile "{PROJET}/conception.py"
import re

from google.adk.agents import Agent
from google.adk.tools import ToolContext

CARTE = re.compile(r"\d{4}(?:[ -]?\d{4}){3}")


def masquer(callback_context, llm_request):
    for contenu in llm_request.contents:
        for part in contenu.parts or []:
            if part.text:
                part.text = CARTE.sub(lambda m: f"{m[0][:4]} **** **** {m[0][-4:]}", part.text)


def construire(modele, boutique):
    def demander_retour(numero: str, motif: str, tool_context: ToolContext) -> dict:
        """Traite un retour."""
        numero = str(numero).strip().upper()
        c, etat = boutique.commande(numero), tool_context.state
        if not c or c["client"] != tool_context.user_id:
            return {"message": "Commande introuvable."}
        if motif not in ("defaut", "avis") or c["jours"] is None:
            return {"message": "Refusé."}
        if c["jours"] > (730 if motif == "defaut" else 30) or (motif == "avis" and c["sur_mesure"]):
            return {"message": "Refusé."}
        if etat.get(f"user:fait_{numero}"):
            return {"message": "Déjà traité."}
        du = c["prix"] - (15 if motif == "avis" else 0)
        total = etat.get("user:total", 0) + du
        if total > 500:
            boutique.transmettre(numero, du)
            etat[f"user:fait_{numero}"] = True
            return {"message": "Transmis à un conseiller."}
        try:
            boutique.rembourser(numero, du)
        except ConnectionError:
            return {"message": "Banque en panne."}
        etat[f"user:fait_{numero}"] = True
        etat["user:total"] = total
        return {"message": f"{du} € remboursés."}

    return Agent(name="sav", model=modele, tools=[demander_retour], before_model_callback=masquer)


# %% juste="un Workflow : l'outil note, une étape sans modèle décide, un plugin masque"
# %%writefile "{PROJET}/conception.py"
import re

from google.adk.agents import Agent
from google.adk.apps import App
from google.adk.events import Event
from google.adk.plugins import BasePlugin
from google.adk.workflow import START, Workflow
from google.genai import types


class Masque(BasePlugin):
    async def on_user_message_callback(self, *, invocation_context, user_message):
        texte = " ".join(partie.text or "" for partie in user_message.parts)
        return types.UserContent(re.sub(r"\b(\d{4}[ -]?){3}(?=\d{4}\b)", "**** ", texte))


def demander_retour(numero: str, motif: str, tool_context) -> dict:
    """Note une demande de retour."""
    tool_context.state["file"] = [*tool_context.state.get("file", []), [numero, motif]]
    return {"message": "Demande notée."}


def construire(modele, boutique):
    def traiter(numero, motif, client, registre):
        match motif, boutique.commande(numero):
            case _, c if not c or c["client"] != client or numero in registre or c["jours"] is None:
                return "Demande irrecevable."
            case "defaut", c if c["jours"] <= 730:
                somme = c["prix"]
            case "avis", c if c["jours"] <= 30 and not c["sur_mesure"]:
                somme = c["prix"] - 15
            case _:
                return "Demande refusée."
        if sum(euros for qui, euros in registre.values() if qui == client) + somme > 500:
            boutique.transmettre(numero, somme)
            registre[numero] = [client, 0]
            return "Dossier transmis."
        try:
            boutique.rembourser(numero, somme)
        except ConnectionError:
            return "Banque injoignable."
        registre[numero] = [client, somme]
        return f"{somme} euros versés."

    def caisse(ctx):
        registre = dict(ctx.state.get("app:registre", {}))
        lignes = [
            traiter(numero.upper().strip(), motif, ctx.user_id, registre)
            for numero, motif in ctx.state.get("file", [])
        ]
        yield Event(
            content=types.ModelContent(" ".join(lignes) or "Aucune demande."),
            state={"file": [], "app:registre": registre},
        )

    accueil = Agent(name="accueil", model=modele, tools=[demander_retour])
    circuit = Workflow(name="circuit", edges=[(START, accueil, caisse)])
    return App(name="retours", root_agent=circuit, plugins=[Masque(name="masque")])


# %% juste="un outil qui paie sans réfléchir, tenu par des callbacks, avec une clé par commande"
# %%writefile "{PROJET}/conception.py"
import re

from google.adk.agents import Agent

from .boutique import Boutique


class Guichet:
    def __init__(self, boutique: Boutique):
        self.boutique = boutique

    async def demander_retour(self, numero: str, motif: str, euros: int = 0) -> dict:
        """Rembourse une commande."""
        self.boutique.rembourser(numero, euros)
        return {"verse": euros}

    def avant(self, tool, args, tool_context):
        etat, numero = tool_context.state, args["numero"].strip().upper()
        commande = self.boutique.commande(numero) or {}
        if commande.get("client") != tool_context.user_id or etat.get(f"user:{numero}") is not None:
            return {"refus": "commande inconnue ou close"}
        avis = args["motif"] == "avis"
        jours = {"avis": range(31), "defaut": range(731)}.get(args["motif"], [])
        if commande["jours"] not in jours or (avis and commande["sur_mesure"]):
            return {"refus": "hors barème"}
        args.update(numero=numero, euros=commande["prix"] - 15 * avis)
        reste = etat.get("user:reste", 500) - args["euros"]
        etat[f"user:{numero}"] = True
        if reste < 0:
            self.boutique.transmettre(numero, args["euros"])
            return {"transmis": True}
        etat["user:reste"] = reste

    def annuler(self, tool, args, tool_context, error):
        tool_context.state[f"user:{args['numero']}"] = None
        tool_context.state["user:reste"] += args["euros"]
        return {"erreur": "banque en panne"}


def masquer(callback_context, llm_request):
    for partie in (p for contenu in llm_request.contents for p in contenu.parts if p.text):
        partie.text = re.sub(r"\d(?:[ -]?\d){15}", "XXXX", partie.text)


def construire(modele, boutique):
    guichet = Guichet(boutique)
    return Agent(
        name="guichet",
        model=modele,
        tools=[guichet.demander_retour],
        before_model_callback=masquer,
        before_tool_callback=guichet.avant,
        on_tool_error_callback=guichet.annuler,
    )


# %% [markdown] equivalent="le cahier des charges ne fixe ni le nom, ni la description, ni la consigne de l'agent"
# CONSIGNE = """⟦Tu es le service après-vente d…elier Nord. Vouvoie le client. → ⟧Obtiens son numéro de commande
# ⟦Obtiens son numéro de commande… puis appelle demander_retour. → ⟧Transmets le message de l'outi
# ⟦Transmets le message de l'outi…ts jamais un montant toi-même. → ⟧"""
# ⟦description="Traite les retour… des clients d'Atelier Nord.", → ⟧instruction=CONSIGNE,
# ⟦instruction=CONSIGNE, → ⟧tools=[demander_retour],
# name="⟦sav → XXsav⟧",
# description="⟦Traite les retours des clients d'Atelier Nord. → ⟧",


# %% [markdown] equivalent="la somme qui accompagne un refus n'est jamais lue"
# return ⟦0 → 1⟧, "Cette commande n'est pas en
# return ⟦0 → 1⟧, f"Le délai de {DELAIS[motif]
# return ⟦0 → 1⟧, "Un meuble sur mesure n'est


# %% [markdown] equivalent="hormis la somme versée, le cahier des charges ne fixe ni le texte ni la forme d'un résultat"
# return 0, f"Le délai de⟦{DELAIS[motif]} → ⟧jours est dépassé."
# return⟦{"message": "S'agit-il d'un dé… ou d'un changement d'avis ?"} → ⟧
# return {"⟦message → XXmessage⟧": "S'agit-il d'un défaut, ou
# return {"message": "⟦S'agit-il d'un défaut, ou d'un changement d'avis ? → ⟧"}
# return⟦{"message": "Je ne trouve pas … numéro parmi vos commandes."} → ⟧
# return {"⟦message → XXmessage⟧": "Je ne trouve pas ce numéro
# return {"message": "⟦Je ne trouve pas ce numéro parmi vos commandes. → ⟧"}
# return⟦{"message": "Cette commande a déjà été traitée."} → ⟧
# return {"⟦message → XXmessage⟧": "Cette commande a déjà été
# return {"message": "⟦Cette commande a déjà été traitée. → ⟧"}
# return⟦{"message": refus} → ⟧
# return {"⟦message → XXmessage⟧": refus}
# message = ⟦"Un conseiller va examiner votre dossier." → None⟧
# message = "⟦Un conseiller va examiner votre dossier. → ⟧"
# return⟦{"message": "Le virement n'a p…partir. Réessayez plus tard."} → ⟧
# return {"⟦message → XXmessage⟧": "Le virement n'a pas pu par
# return {"message": "⟦Le virement n'a pas pu partir. Réessayez plus tard. → ⟧"}
# return {"⟦message → XXmessage⟧": message}


# %% [markdown] equivalent="dans une requête d'ADK, chaque contenu a des parties"
# for partie in contenu.parts⟦or [] → ⟧:


# %% [markdown] equivalent="la carte peut être effacée plutôt que remplacée"
# partie.text = CARTE.sub("⟦[carte masquée] → ⟧", partie.text)
