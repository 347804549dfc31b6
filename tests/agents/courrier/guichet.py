"""Le service des remboursements. Lancé comme un programme, il meurt pendant une approbation."""

import asyncio
import os
import sys
from contextlib import contextmanager
from pathlib import Path

from fastapi.testclient import TestClient
from google.adk.agents import Agent
from google.adk.apps import App
from google.adk.tools import FunctionTool
from google.genai import types
from sqlalchemy import text

from atelier import ModeleFaux
from atelier.service.application import creer_application
from atelier.service.approbations import CONFIRMATION
from atelier.service.veille import faire_une_ronde
from solutions.agents.courrier.remboursement import creer_les_outils
from tests.agents.courrier.service_d_essai import connecter, dire, ouvrir

DEMANDE = "Rembourse la commande C-302."


def sans_cle(dossier, ensuite=lambda: None):
    """Un `rembourser` qui n'est pas idempotent : chaque passage ajoute une ligne à un fichier."""

    def rembourser(numero: str, montant: float = 0) -> dict:
        with (dossier / "passages.txt").open("a") as passages:
            print(numero, file=passages)
        ensuite()
        return {"statut": "remboursé"}

    return [FunctionTool(rembourser, require_confirmation=True)]


def passages(dossier):
    fichier = dossier / "passages.txt"
    return fichier.read_text().split() if fichier.exists() else []


@contextmanager
def guichet(dossier, compaction=None, racine=None, **reglages):
    """Une réplique, qui ne partage avec les autres que la base."""
    modele = ModeleFaux(regles=["courrier_remboursement"])
    reglages = {"model": modele, "tools": creer_les_outils(dossier)} | reglages
    racine = racine or Agent(name="courrier", **reglages)
    app = App(name="courrier", root_agent=racine, events_compaction_config=compaction)
    with TestClient(creer_application(app, dossier)) as client:
        yield client


def demander(client, message=DEMANDE, qui="camille", conversation=None):
    connecter(client, qui)
    *_, demande, fin = dire(client, conversation or ouvrir(client), message)
    assert (demande["type"], fin["type"]) == ("demande", "fin")
    return demande


def trancher(client, demande, accord=True, qui="noa", route="", champ="accord"):
    if qui:
        connecter(client, qui)
    designation = {cle: demande[cle] for cle in ("demandeur", "session", "appel")}
    return client.post(f"/api/approbations{route}", json=designation | {champ: accord})


def adresse_de(demande):
    return f"/api/conversations/{demande['session']}"


def fil(client, demande):
    connecter(client, demande["demandeur"])
    return client.get(adresse_de(demande)).json()["lignes"]


def carte(client, demande):
    """Ce qu'en voit un responsable, et qui doit être ce qu'en voit le demandeur."""
    connecter(client, "sacha")
    listes = [client.get(f"/api/approbations{route}").json() for route in ("", "/historique")]
    [vue] = [d for liste in listes for d in liste if d["appel"] == demande["appel"]]
    if connecter(client, demande["demandeur"]).status_code == 204:
        assert {"type": "demande", **vue} in fil(client, demande)
    return vue


def sql(client, ordre, **valeurs):
    async def executer():
        async with client.app.state.base.begin() as transaction:
            resultat = await transaction.execute(text(ordre), valeurs)
            return resultat.all() if resultat.returns_rows else None

    return client.portal.call(executer)


def laisser_veiller(client):
    """Jusqu'à ce qu'il ne reste ni réservation ni décision à transmettre."""
    restes = """SELECT 1 FROM service_conversations WHERE tour IS NOT NULL
        UNION SELECT 1 FROM service_demandes WHERE a_transmettre"""
    for _ in range(3000):
        client.portal.call(faire_une_ronde, client.app.state.tours)
        if not sql(client, restes):
            return
        client.portal.call(asyncio.sleep, 0.02)
    raise AssertionError("La veille ne termine pas son travail.")


async def confirmer(conversation, accord=True, payload=None):
    """Sans le service, répond à la dernière confirmation, comme le ferait `adk web`."""
    appels = [a for e in (await conversation.session()).events for a in e.get_function_calls()]
    *_, question = (appel for appel in appels if appel.name == CONFIRMATION)
    contenu = {"confirmed": accord, "payload": payload}
    retour = types.FunctionResponse(id=question.id, name=CONFIRMATION, response=contenu)
    return await conversation.dire(types.UserContent(types.Part(function_response=retour)))


def approuver_et_mourir(dossier, outil, moment):
    def mourir(**_):
        os._exit(9)

    reglages = {"tools": sans_cle(dossier)} if outil == "sans clé" else {}
    with guichet(dossier, **reglages) as client:
        agent = client.app.state.runner.agent
        if moment == "avant l'outil":
            agent.before_agent_callback = mourir
        elif moment == "après l'outil":
            client.app.state.runner.plugin_manager.plugins[0].after_tool_callback = mourir
        elif moment == "avant l'événement":
            agent.after_tool_callback = mourir
        else:
            agent.before_model_callback = mourir
        connecter(client, "noa")
        trancher(client, *client.get("/api/approbations").json())


if __name__ == "__main__":
    approuver_et_mourir(Path(sys.argv[1]), *sys.argv[2:])
