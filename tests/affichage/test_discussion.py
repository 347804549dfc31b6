"""La boîte de discussion pendant un tour : le flux, l'arrêt, le plafond."""

import asyncio
import json

import pytest
from google.adk import Workflow
from google.adk.agents import Agent

from atelier import ModeleScripte, appel, discuter
from atelier.encadrement import arreter_les_nombres_inventes
from atelier.modeles import plafond
from atelier.modeles.acces import Acces
from atelier.modeles.reels import modele_reel


def heure() -> dict:
    return {"heure": "midi"}


async def jusqu_a(boite, texte):
    async with asyncio.timeout(120):
        while texte not in boite.direct.value:
            await asyncio.sleep(0.01)


async def arreter_sur(boite, message, texte):
    tour = asyncio.ensure_future(boite.envoyer(message))
    await jusqu_a(boite, texte)
    boite.bouton_arret.click()
    await asyncio.wait_for(tour, 120)


class Bavard:
    """Un faux serveur compatible OpenAI. Sur « Raconte », il ne finit jamais sa réponse."""

    def __init__(self):
        self.recus, self.raccroche = [], asyncio.Event()

    async def modele(self, nom):
        self.serveur = await asyncio.start_server(self.repondre, "127.0.0.1", 0)
        port = self.serveur.sockets[0].getsockname()[1]
        return modele_reel(Acces("openai", nom, f"http://127.0.0.1:{port}/v1"))

    async def repondre(self, entree, sortie):
        en_tetes = (await entree.readuntil(b"\r\n\r\n")).lower()
        longueur = int(en_tetes.partition(b"content-length:")[2].split()[0])
        messages = json.loads(await entree.readexactly(longueur))["messages"]
        self.recus.append([m["content"] for m in messages if m["role"] != "system"])
        morceau = {"choices": [{"index": 0, "delta": {"content": "Il était une fois"}}]}
        sortie.write(b"HTTP/1.1 200 OK\r\nContent-Type: text/event-stream\r\n\r\n")
        sortie.write(f"data: {json.dumps(morceau)}\n\n".encode())
        if messages[-1]["content"] == "Raconte":
            await entree.read()
            self.raccroche.set()
        sortie.close()


def test_les_appels_puis_les_morceaux_se_voient_et_la_reponse_entiere_les_remplace():
    phrase = "Il vous reste 22 jours <b>de congé</b>, à prendre avant la fin du mois de mai."
    agent = Agent(
        name="a",
        model=ModeleScripte([appel("heure"), phrase]),
        tools=[heure],
        after_model_callback=arreter_les_nombres_inventes,
    )
    boite, vus = discuter(agent), []
    boite.direct.observe(lambda changement: vus.append(changement.new), "value")
    asyncio.run(boite.envoyer("Mon solde"))

    def premiere(texte):
        return next(rang for rang, vue in enumerate(vus) if texte in vue)

    suite = ["Le modèle travaille", "heure()", "midi", "reste ·· jours &lt;b&gt;", "de mai"]
    assert list(map(premiere, suite)) == [0, 1, 2, 3, 4]
    assert "Je retire" in vus[5] and "jours" not in vus[5] and "22 jours" not in "".join(vus)
    assert "Je retire" in boite.fil.value and "jours" not in boite.fil.value
    assert "travaille" not in boite.direct.value and boite.bouton_arret.disabled


@pytest.mark.parametrize("en_graphe", [False, True])
def test_arreter_raccroche_et_le_message_ne_revient_pas_avec_le_suivant(en_graphe):
    async def jouer():
        bavard = Bavard()
        agent = Agent(name="a", model=await bavard.modele("essai"))
        boite = discuter(Workflow(name="g", edges=[("START", agent)]) if en_graphe else agent)
        await arreter_sur(boite, "Raconte", "Il était")
        await asyncio.wait_for(bavard.raccroche.wait(), 120)
        assert "Tour arrêté" in boite.fil.value and "Il était" not in boite.fil.value
        await boite.envoyer("Bonjour")
        assert bavard.recus[-1] == ["Bonjour"]
        assert boite.conversation.traces[-1].reponse == "Il était une fois"

    asyncio.run(jouer())


def test_arreter_pendant_un_outil_ne_laisse_pas_d_appel_sans_reponse():
    async def patienter() -> dict:
        await asyncio.Event().wait()

    async def jouer():
        modele = ModeleScripte([appel("patienter"), "Me revoilà."])
        boite = discuter(Agent(name="a", model=modele, tools=[patienter]))
        await arreter_sur(boite, "Un", "patienter()")
        assert "a pu agir" in boite.fil.value and "échoué" not in boite.fil.value
        await boite.envoyer("Deux")
        return boite.conversation.traces[-1]

    trace = asyncio.run(jouer())
    parties = [next(iter(c["parts"][0])) for c in trace.requetes[0].historique]
    assert parties == ["text", "function_call", "function_response", "text"]
    assert trace.reponse == "Me revoilà."


@pytest.mark.parametrize(("nom", "reussis"), [("local/essai", 4), ("payant", 2)])
def test_le_plafond_n_arrete_pas_une_longue_discussion_gratuite(monkeypatch, nom, reussis):
    async def jouer():
        boite = discuter(Agent(name="a", model=await Bavard().modele(nom)))
        for _ in range(4):
            await boite.envoyer("Bonjour")
        return boite.conversation.traces

    monkeypatch.setenv("ATELIER_MAX_APPELS", "2")
    plafond.remettre_a_zero()
    traces = asyncio.run(jouer())
    plafond.remettre_a_zero()
    assert sum(not trace.erreur for trace in traces) == reussis
