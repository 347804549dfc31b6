import asyncio

from google.adk.agents import Agent
from google.adk.tools import ToolContext

from atelier import Conversation, ModeleScripte, appel, discuter, tableau
from atelier.affichage.traces import vue_trace

BALISE = "<img src=x onerror=alert(1)>"


def test_tout_texte_reste_du_texte():
    def noter(texte: str, tool_context: ToolContext) -> dict:
        tool_context.state[texte] = {texte: texte * 40}
        return {texte: texte}

    script = ModeleScripte([appel("noter", texte=BALISE), f"{BALISE} `{BALISE}`"])
    agent = Agent(name="a", model=script, instruction=BALISE, tools=[noter])
    trace = asyncio.run(Conversation(agent, utilisateur=BALISE).dire(BALISE))
    trace.erreur = BALISE
    for vue in (vue_trace(trace), tableau([{BALISE: BALISE}])):
        assert "<img" not in vue.page() and "&lt;img" in vue.page()


def test_tableau_en_texte():
    lignes = [{"nom": "a", "note": 1.5}, {"nom": "bcde", "vu": True}]
    assert repr(tableau(lignes)) == "nom   note  vu\na     1,5   —\nbcde  —     oui"


def test_la_discussion_montre_les_reponses_et_les_pannes():
    boite = discuter(Agent(name="a", model=ModeleScripte(["Première."])))
    asyncio.run(boite.envoyer("un"))
    asyncio.run(boite.envoyer("deux"))
    assert "Première." in boite.fil.value and "Le tour a échoué" in boite.fil.value
    assert not boite.bouton.disabled


def test_une_reponse_rejouee_le_dit_et_nomme_le_modele():
    class Rejoue(ModeleScripte):
        def repondre(self, requete):
            reponse = super().repondre(requete)
            reponse.custom_metadata = {"enregistrement": {"modele": "petit", "fichier": BALISE}}
            return reponse

    def vue(modele):
        return vue_trace(asyncio.run(Conversation(Agent(name="a", model=modele)).dire("Un mot ?")))

    rejouee = vue(Rejoue(["Oui."]))
    for forme in (rejouee.html, rejouee.texte):
        assert forme.count("Réponse rejouée") == 1 and "du modèle petit" in forme
    assert "<img" not in rejouee.html
    assert "rejouée" not in vue(ModeleScripte(["Oui."])).html
