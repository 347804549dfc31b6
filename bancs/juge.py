"""Le juge de la leçon 24, sur le grand modèle local : ses verdicts connus, puis d'autres.

`python -m bancs.juge --jeu reglage --seulement 3 7` n'en juge qu'une partie.
"""

import argparse
import asyncio
import json
import os
import sys
import tomllib
from pathlib import Path
from typing import Any

from google.adk.evaluation.eval_case import IntermediateData, Invocation
from google.adk.models import BaseLlm
from google.genai import types

from atelier import choisir_modele, donnees
from atelier.encadrement import texte_de
from bancs._local import absent, serveur_neuf
from solutions.agents.courrier.commandes import consulter_la_commande
from solutions.agents.courrier.evaluation import VerdictConnu, VerdictsConnus
from solutions.agents.courrier.juge import demander_un_avis

DEMANDES = Path(__file__).with_name("demandes")
PART_REUSSIE = 0.8  # l'objectif, sur les verdicts nouveaux ; il faut retrouver tous les connus


def en_verdict(cas: dict[str, Any]) -> VerdictConnu:
    outil: dict[str, Any] = {"id": "1", "name": "consulter_la_commande"}
    etapes = IntermediateData(
        tool_uses=[types.FunctionCall(**outil, args={"numero": cas["numero"]})],
        tool_responses=[
            types.FunctionResponse(**outil, response=consulter_la_commande(cas["numero"]))
        ],
    )
    tour = Invocation(
        user_content=types.UserContent(cas["question"]),
        intermediate_data=etapes,
        final_response=types.ModelContent(cas["reponse"]),
    )
    return VerdictConnu(tour=tour, fidele=cas["fidele"])


async def compter(modele: BaseLlm, verdicts: list[VerdictConnu]) -> list[int]:
    """Les verdicts retrouvés, et leur nombre total."""
    retrouves = 0
    for verdict in verdicts:
        avis = await demander_un_avis(modele, verdict.tour)
        juste = avis is not None and avis.fidele == verdict.fidele
        retrouves += juste
        phrase = texte_de(verdict.tour.final_response)
        print("OK" if juste else "KO", f"« {phrase} »", avis, file=sys.stderr, flush=True)
    return [retrouves, len(verdicts)]


async def mesurer(jeu: str, seulement: list[int]) -> dict[str, list[int]]:
    tous = tomllib.loads((DEMANDES / jeu / "juge.toml").read_text("utf-8"))["cas"]
    nouveaux = [en_verdict(tous[rang - 1]) for rang in seulement or range(1, len(tous) + 1)]
    fichier = donnees("courrier", "verdicts_connus.json")
    connus = [] if seulement else VerdictsConnus.model_validate_json(fichier.read_bytes()).verdicts
    modele = choisir_modele()
    return {"connus": await compter(modele, connus), "nouveaux": await compter(modele, nouveaux)}


def main() -> bool:
    if absent("grand"):
        return False
    with serveur_neuf("grand"):
        mesure = asyncio.run(mesurer("controle", []))
    for nom, (retrouves, total) in mesure.items():
        print(f"Verdicts {nom} : {retrouves} sur {total}")
    (connus, sur_connus), (nouveaux, sur_nouveaux) = mesure.values()
    return connus == sur_connus and nouveaux >= PART_REUSSIE * sur_nouveaux


if __name__ == "__main__":
    analyseur = argparse.ArgumentParser(description=__doc__)
    analyseur.add_argument("--jeu", default="reglage")
    analyseur.add_argument("--seulement", type=int, nargs="+", default=[], metavar="N")
    options = analyseur.parse_args()
    os.environ.setdefault("MODEL", "local/grand")
    print(json.dumps(asyncio.run(mesurer(options.jeu, options.seulement))))
