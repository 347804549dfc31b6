"""Des demandes ordinaires à chaque agent terminé, sur le grand modèle local.

`python -m bancs.agents_en_local tuteur --jeu reglage --seulement 3 7` n'en joue qu'une partie.
"""

import argparse
import asyncio
import json
import os
import statistics
import subprocess
import sys
import time
import tomllib
import warnings
from importlib import import_module
from pathlib import Path
from typing import Any

from google.adk.artifacts import InMemoryArtifactService
from google.adk.events import Event
from google.adk.memory import InMemoryMemoryService
from google.genai import types

from atelier import Conversation
from atelier.execution import Trace
from atelier.modeles import plafond
from atelier.socle.emplacements import racine
from bancs._criteres import manques
from bancs._local import absent, pic_de_memoire, serveur_neuf

DEMANDES = Path(__file__).with_name("demandes")
TRACES = racine() / "build" / "agents_en_local"
AGENTS = (
    "tuteur",
    "fournisseurs",
    "assistant",
    "analyste",
    "documentaliste",
    "achats",
    "sav",
    "accueil",
    "courrier",
)
PART_REUSSIE, SECONDES, OCTETS = 0.8, 15, 4_500_000_000  # les objectifs


async def jouer(nom: str, demande: dict[str, Any]) -> tuple[list[Trace], list[float]]:
    """Les tours d'une session neuve, et leurs durées."""
    module = import_module(f"solutions.agents.{nom}.agent")
    if nom == "sav":
        module.boutique.virements.clear()
    plafond.remettre_a_zero()
    conversation = Conversation(
        getattr(module, "app", module.root_agent),
        utilisateur="user",
        etat=demande.get("etat_initial"),
        memory_service=InMemoryMemoryService(),
        artifact_service=InMemoryArtifactService(),
    )
    session = await conversation.session()
    for rang, texte in enumerate(demande.get("historique", [])):
        auteur, role = (nom, "model") if rang % 2 else ("user", "user")
        contenu = types.Content(role=role, parts=[types.Part(text=texte)])
        passe = Event(author=auteur, invocation_id=f"passe-{rang // 2}", content=contenu)
        await conversation.service.append_event(session, passe)
    tours, durees = [], []
    for message in demande["messages"]:
        debut = time.perf_counter()
        tours.append(await conversation.essayer(message))
        durees.append(time.perf_counter() - debut)
    return tours, durees


def jetons(tour: Trace) -> tuple[int, int]:
    """Ceux que le modèle a lus sans les trouver dans son cache, et ceux qu'il a écrits."""
    usages = [e.usage_metadata for e in tour.evenements if e.usage_metadata]
    lus = sum((u.prompt_token_count or 0) - (u.cached_content_token_count or 0) for u in usages)
    return lus, sum(u.candidates_token_count or 0 for u in usages)


async def mesurer(nom: str, jeu: str, seulement: list[int]) -> dict[str, Any]:
    demandes = tomllib.loads((DEMANDES / jeu / f"{nom}.toml").read_text("utf-8"))["demande"]
    rangs = seulement or list(range(1, len(demandes) + 1))
    reussies, tous, durees, journal = 0, [], [], []
    for rang in rangs:
        tours, secondes = await jouer(nom, demandes[rang - 1])
        manque = " ; ".join(manques(demandes[rang - 1], tours))
        reussies += not manque
        tous += tours
        durees += secondes
        verdict = f"{nom} n° {rang} : {manque or 'réussie'}"
        print(verdict, file=sys.stderr, flush=True)
        journal += [f"== {verdict}", *map(repr, tours)]
    TRACES.mkdir(parents=True, exist_ok=True)
    (TRACES / f"{nom}.txt").write_text("\n".join(journal), encoding="utf-8")
    # Le premier tour lit la partie fixe des requêtes, que les suivants trouvent dans le cache.
    lus, ecrits = zip(*map(jetons, tous[1:] or tous), strict=True)
    return {
        "reussies": reussies,
        "demandes": len(rangs),
        "premier": round(durees[0], 1),
        "median": round(statistics.median(durees[1:] or durees), 1),
        "lus": statistics.median(lus),
        "ecrits": statistics.median(ecrits),
    }


def main() -> bool:
    if absent("grand"):
        return False
    atteint = True
    for nom in AGENTS:
        # Un agent choisit son modèle quand on l'importe : il lui faut son propre processus.
        with serveur_neuf("grand") as serveur:
            commande = [sys.executable, "-m", __spec__.name, nom, "--jeu", "controle"]
            sortie = subprocess.run(commande, cwd=racine(), stdout=subprocess.PIPE, check=True)
            octets = pic_de_memoire(serveur.pid)
        mesure = json.loads(sortie.stdout.splitlines()[-1])
        print(
            f"{nom:15} {mesure['reussies']} sur {mesure['demandes']} ; premier tour "
            f"{mesure['premier']} s, tour médian {mesure['median']} s ; {octets / 1e9:.1f} Go",
            flush=True,
        )
        atteint &= mesure["reussies"] >= PART_REUSSIE * mesure["demandes"]
        atteint &= mesure["median"] < SECONDES and octets < OCTETS
    print(f"Les traces sont dans {TRACES}.")
    return atteint


if __name__ == "__main__":
    analyseur = argparse.ArgumentParser(description=__doc__)
    analyseur.add_argument("agent", choices=AGENTS)
    analyseur.add_argument("--jeu", default="reglage")
    analyseur.add_argument("--seulement", type=int, nargs="+", default=[], metavar="N")
    options = analyseur.parse_args()
    os.environ.setdefault("MODEL", "local/grand")
    warnings.filterwarnings("ignore", message=r"\[EXPERIMENTAL\]")
    print(json.dumps(asyncio.run(mesurer(options.agent, options.jeu, options.seulement))))
