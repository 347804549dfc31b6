"""Un tour court sur le petit modèle, par le cours puis droit au serveur ; et la mémoire du serveur.

Les requêtes directes sont, octet pour octet, celles que le cours a envoyées. Les deux côtés les
jouent dans le même ordre, et trouvent donc le cache du serveur dans le même état.
"""

import asyncio
import statistics
import time
from unittest import mock

import httpx
import httpx2
from google.adk.agents import Agent

from atelier import Conversation, choisir_modele
from atelier.modeles import plafond
from atelier.modeles.local import serveur
from bancs._local import absent, pic_de_memoire, serveur_neuf

VILLES = ("Nantes", "Besançon", "Lille", "Ajaccio")
PASSES = 5
APPEL = "/v1/chat/completions"


def meteo(ville: str) -> dict:
    """Donne la météo d'une ville."""
    return {"ville": ville, "degres": 17}


async def comparer(titre: str, agent: Agent, question: str, client: httpx.Client) -> bool:
    async def par_le_cours() -> int:
        plafond.remettre_a_zero()
        return sum([(await Conversation(agent).dire(question.format(v))).jetons for v in VILLES])

    async def en_direct() -> int:
        reponses = [client.post(APPEL, content=corps).raise_for_status() for corps in requetes]
        return sum(reponse.json()["usage"]["total_tokens"] for reponse in reponses)

    await par_le_cours()  # les imports et le cache
    envoyer = httpx2.AsyncClient.send
    with mock.patch.object(
        httpx2.AsyncClient, "send", autospec=True, side_effect=envoyer
    ) as espion:
        await par_le_cours()
    requetes = [appel.args[1].content for appel in espion.call_args_list]
    durees, jetons = {par_le_cours: [], en_direct: []}, set()
    for _ in range(PASSES):
        for cote, mesures in durees.items():
            debut = time.perf_counter()
            jetons.add(await cote())
            mesures.append((time.perf_counter() - debut) / len(VILLES))
    cours, direct = map(statistics.median, durees.values())
    print(
        f"{titre} ({len(requetes)} requêtes pour {len(VILLES)} tours) : {cours:.3f} s par le cours, "
        f"{direct:.3f} s en direct, rapport {cours / direct:.2f} (objectif : 1,2 au plus)"
    )
    if len(jetons) > 1:
        print(f"  Mesure sans valeur : les passes n'ont pas le même nombre de jetons, {jetons}.")
    return len(jetons) == 1 and cours / direct <= 1.2


def main() -> bool:
    if absent("petit"):
        return False
    with serveur_neuf("petit") as joint:
        en_tetes = {"Authorization": f"Bearer {joint.cle}", "Content-Type": "application/json"}
        with httpx.Client(
            base_url=joint.url, headers=en_tetes, trust_env=False, timeout=1800
        ) as client:
            simple = Agent(name="a", model=choisir_modele(), instruction="Réponds en une phrase.")
            outille = Agent(name="a", model=choisir_modele(), tools=[meteo])
            tenus = [
                asyncio.run(comparer("Sans outil", simple, "Dans quel pays est {} ?", client)),
                asyncio.run(
                    comparer("Avec un outil", outille, "Quel temps fait-il à {} ?", client)
                ),
            ]
            print(f"Mémoire du serveur après ces tours : {pic_de_memoire(joint.pid) / 1e9:.2f} Go")
            plein = {"role": "user", "content": " mot" * (serveur.contexte() - 100)}
            reponse = client.post(APPEL, json={"messages": [plein], "max_tokens": 8})
            lus = reponse.raise_for_status().json()["usage"]["prompt_tokens"]
        pic = pic_de_memoire(joint.pid)
    print(f"Après une requête de {lus} jetons : {pic / 1e9:.2f} Go (objectif : moins de 1,5 Go)")
    return all(tenus) and pic < 1.5e9
