"""Le vrai grand modèle, sous le vrai llama.cpp. Sautés s'il n'est pas installé."""

import asyncio
import json
import subprocess
import sys
from typing import Literal

import pytest
from google.adk.agents import Agent
from google.adk.agents.run_config import RunConfig, StreamingMode

from atelier import Conversation, choisir_modele
from atelier.encadrement import exiger_un_appel, repondre, resultats_du_tour
from atelier.socle.emplacements import racine

pytestmark = [
    pytest.mark.lent,
    pytest.mark.xdist_group("modele-local"),
    pytest.mark.usefixtures("vrai_modele"),
]
NOM = "grand"


def test_la_conversion_donne_le_fichier_des_enregistrements(vrai_modele):
    assert vrai_modele.sha256 == "831c87ec3cc5ad5abf224e981f6166b353ff3bfd7707bb456d97a246525ff8c4"
    assert vrai_modele.octets == vrai_modele.offre.octets_convertis


@pytest.mark.parametrize("flux", [StreamingMode.NONE, StreamingMode.SSE])
def test_un_appel_exige_vient_seul_meme_hors_de_propos(flux):
    def classer(categorie: Literal["livraison", "defaut"]) -> dict:
        """Classe un courriel."""
        return {}

    def mener(callback_context, llm_request):
        exiger_un_appel(llm_request, "classer")
        return repondre("Classé.") if resultats_du_tour(callback_context) else None

    agent = Agent(name="tri", model=choisir_modele(), tools=[classer], before_model_callback=mener)
    tour = Conversation(agent).dire("Raconte une blague.", RunConfig(streaming_mode=flux))
    trace = asyncio.run(tour)
    assert [etape.genre for etape in trace.etapes] == ["appel", "resultat", "texte"]
    assert trace.appels[0].valeur["categorie"] in ("livraison", "defaut")


@pytest.mark.parametrize("agent", ["sav", "courrier", "analyste"])
def test_un_agent_termine_mene_a_bien_une_demande(agent):
    commande = [sys.executable, "-m", "bancs.agents_en_local", agent, "--seulement", "1"]
    fin = subprocess.run(commande, cwd=racine(), capture_output=True, text=True, check=True)
    assert json.loads(fin.stdout.splitlines()[-1])["reussies"] == 1, fin.stderr
