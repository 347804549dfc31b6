"""Un agent d'essai derrière le service, et de quoi lui parler par HTTP."""

import asyncio
import json
import threading

from argon2 import PasswordHasher
from google.adk.agents import Agent
from google.adk.apps import App
from google.adk.models.llm_response import LlmResponse
from google.adk.plugins.save_files_as_artifacts_plugin import SaveFilesAsArtifactsPlugin
from google.adk.tools import FunctionTool, ToolContext
from google.genai import types

from atelier.modeles.demande import appel
from atelier.modeles.faux import ModeleFaux
from atelier.service import comptes

MOT_DE_PASSE = "mot de passe fictif"
SECRET = "cle-fictive-a-ne-pas-montrer"
BALISES = '<img src=x onerror="document.title=1"><b>gras</b>'
CSV = b"numero;prix\nC-301;80\n"
BASE_TOUTE_PRETE = bytearray()  # celle du premier test, que les suivants recopient


class ModeleDEssai(ModeleFaux):
    """Le message dit quoi faire. Après « lentement », la réponse attend le test pour finir."""

    parti: threading.Event
    libre: threading.Event

    def decider(self, demande):
        if demande.resultats and not demande.message.startswith("boucle"):
            return f"Résultat : {demande.resultats[-1].valeur}"
        match demande.message.split()[0]:
            case "verse":
                return appel("verser", montant=80, motif=BALISES)
            case "trébuche":
                return appel("verser", montant=-1, motif="panne mise en scène")
            case "rédige" | "boucle":
                return appel("rediger")
            case "silence":
                return []
        return f"Reçu : {demande.message}"

    async def generate_content_async(self, llm_request, stream=False):
        message = llm_request.contents[-1].parts[0].text or ""
        if message.startswith(("lentement", "panne")):
            yield LlmResponse(content=types.ModelContent("Je commence"), partial=True)
            if message.startswith("panne"):
                raise RuntimeError(f"Panne mise en scène, avec {SECRET}")
            self.parti.set()
            assert await asyncio.to_thread(self.libre.wait, 300)
        async for reponse in super().generate_content_async(llm_request, stream):
            yield reponse


def creer_l_app(versements, **reglages):
    def verser(montant: int, motif: str) -> dict:
        """Verse une somme fictive."""
        assert montant > 0
        versements.append(montant)
        return {"verse": montant}

    async def rediger(tool_context: ToolContext) -> dict:
        """Produit une page."""
        page = types.Part.from_bytes(data=BALISES.encode(), mime_type="text/html")
        await tool_context.save_artifact("réponse <b>.html", page)
        tool_context.state["jeton"] = SECRET
        return {"statut": "rédigé"}

    agent = Agent(
        name="essai",
        description="Un agent d'essai.",
        model=ModeleDEssai(parti=threading.Event(), libre=threading.Event(), **reglages),
        tools=[FunctionTool(verser, require_confirmation=True), rediger],
    )
    return App(name="essai", root_agent=agent, plugins=[SaveFilesAsArtifactsPlugin()])


def preparer(dossier, monkeypatch, adresse=""):
    """Quatre comptes, au hachage allégé, et aucun réglage hérité de la machine."""
    for nom in ("SECRET_DE_CONNEXION", "OTEL_EXPORTER_OTLP_ENDPOINT"):
        monkeypatch.delenv(nom, raising=False)
    monkeypatch.setenv("DATABASE_URL", adresse)
    monkeypatch.setattr(comptes, "HACHEUR", PasswordHasher(1, 8, 1))
    if not adresse and BASE_TOUTE_PRETE:
        dossier.mkdir(exist_ok=True)
        (dossier / "sessions.db").touch(0o600)
        (dossier / "sessions.db").write_bytes(BASE_TOUTE_PRETE)
        return
    for nom in ("camille", "malo", "noa", "sacha"):
        comptes.ajouter_un_compte(dossier, nom, MOT_DE_PASSE, responsable=nom in ("noa", "sacha"))
    if not adresse:
        BASE_TOUTE_PRETE.extend((dossier / "sessions.db").read_bytes())


def connecter(client, nom, mot_de_passe=MOT_DE_PASSE):
    return client.post("/api/connexion", json={"nom": nom, "mot_de_passe": mot_de_passe})


def ouvrir(client):
    return f"/api/conversations/{client.post('/api/conversations').json()['id']}"


def envoyer(client, conversation, texte, *pieces):
    fichiers = [("pieces", piece) for piece in pieces]
    return client.post(f"{conversation}/messages", data={"texte": texte}, files=fichiers or None)


def dire(client, conversation, texte, *pieces):
    reponse = envoyer(client, conversation, texte, *pieces)
    assert reponse.status_code == 200, reponse.text
    return [json.loads(bloc.removeprefix("data: ")) for bloc in reponse.text.split("\n\n")[:-1]]
