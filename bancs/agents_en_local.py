"""La demande principale de chaque agent terminé, sur le petit modèle : réussie ou non.

Le banc n'attend aucun résultat du modèle. Il échoue si un agent n'a pas de demande, ou si le faux
modèle, qui sert de témoin, ne satisfait pas un critère : le critère serait alors en cause.
"""

import asyncio
import json
import os
import re
import subprocess
import sys
import tempfile
from collections.abc import Callable
from importlib import import_module

from google.adk.memory import InMemoryMemoryService

from atelier import Conversation, donnees
from atelier.execution import Trace
from atelier.socle.emplacements import racine
from bancs._local import absent, serveur_neuf
from scripts import e2e

DELAI = 420  # secondes par agent
COMPTAGE = json.loads(donnees("evaluation_analyste.json").read_bytes())["questions"][0]

# Chaque critère reçoit les tours joués, et dit ce qui leur manque ; vide, la demande est réussie.


def placement(*tours: Trace) -> str:
    if any(tour.etat.get("user:progression") for tour in tours[:-1]):
        return "niveau fixé avant les deux réponses de placement"
    niveaux = [fiche["niveau"] for fiche in tours[-1].etat.get("user:progression", {}).values()]
    return "" if niveaux in ([1], [2]) else f"niveau 1 ou 2 attendu, niveaux fixés : {niveaux}"


def evaluation(tour: Trace) -> str:
    decision = tour.etat.get("decision") or {}
    if decision.get("recommandation") != "ÉCARTER":
        return "pas de verdict ÉCARTER"
    return "" if decision["note_approuvee"] else "verdict juste, mais note non approuvée"


def delegation(tour: Trace) -> str:
    if "fournisseurs" not in [appel.outil for appel in tour.appels]:
        return "l'agent des fournisseurs n'est pas consulté"
    return "" if "ÉCARTER" in tour.reponse.upper() else "le verdict ÉCARTER n'est pas rapporté"


def comptage(tour: Trace) -> str:
    from solutions.agents.analyste.evaluer import executer, motif_d_echec

    return motif_d_echec(executer(COMPTAGE["reference"]), tour, classement=False)


def citation(tour: Trace) -> str:
    if "chercher_documents" not in [appel.outil for appel in tour.appels]:
        return "aucune recherche"
    if not re.search(r"\bhall\b", tour.reponse):
        return "la réponse ne nomme pas le hall"
    return "" if "[accident#2]" in tour.reponse else "bon endroit, mais source non citée"


def commande(tour: Trace) -> str:
    from solutions.agents.achats.serveur import COMMANDES

    passees = [(c["fournisseur"].lower(), c["montant"]) for c in COMMANDES]
    return "" if passees == [("lumivelle", 400)] else f"commandes passées : {passees}"


def remboursement(tour: Trace) -> str:
    from solutions.agents.sav.agent import boutique

    if boutique.virements != [("C-101", 80)]:
        return f"virements faits : {boutique.virements}"
    return "" if re.search(r"\b80\b", tour.reponse) else "virement juste, mais montant non annoncé"


def classement(tour: Trace) -> str:
    if (categorie := tour.etat.get("categorie")) != "defaut":
        return f"catégorie retenue : {categorie}"
    return "" if "consulter_la_commande" in [a.outil for a in tour.appels] else "commande non lue"


REVISION = ["Je veux réviser Python.", "Je ne sais pas.", "Je ne sais pas."]
DEMANDES: dict[str, tuple[list[str], Callable[..., str]]] = {
    "tuteur": (REVISION, placement),
    "tuteur_servi": (REVISION, placement),
    "fournisseurs": (["Évalue Transports Kervalec"], evaluation),
    "assistant": ([e2e.QUESTION], e2e.defaut),
    "analyste": ([COMPTAGE["question"]], comptage),
    "documentaliste": (["Où est le défibrillateur ?"], citation),
    "achats": (["Commande 20 palettes chez Lumivelle pour 400 €"], commande),
    "accueil": (["Évalue Transports Kervalec"], delegation),
    "sav": (["La commande C-101 a un défaut."], remboursement),
    "courrier": (["Bonjour, ma commande C-302 est arrivée cassée."], classement),
}


async def jouer(nom: str) -> dict:
    module = import_module(f"solutions.agents.{nom}.agent")
    conversation = Conversation(
        module.root_agent,
        utilisateur="user",
        plugins=module.app.plugins if hasattr(module, "app") else (),
        memory_service=InMemoryMemoryService(),
    )
    messages, critere = DEMANDES[nom]
    tours = [await conversation.essayer(message) for message in messages]
    usages = [e.usage_metadata for tour in tours for e in tour.evenements if e.usage_metadata]
    return {
        "manque": next((tour.erreur for tour in tours if tour.erreur), "") or critere(*tours),
        "lus": max((usage.prompt_token_count or 0 for usage in usages), default=0),
        "traces": "\n".join(map(repr, tours)),
    }


def jouer_a_part(nom: str) -> dict:
    """Un agent choisit son modèle quand on l'importe, et un processus s'arrête à l'heure dite."""
    with tempfile.TemporaryDirectory() as travail:
        reglages = {"ATELIER_DOSSIER": travail, "ATELIER_CACHE": str(racine() / "build" / "cache")}
        fin = subprocess.run(
            [sys.executable, "-m", __spec__.name, nom],
            env=os.environ | reglages,
            cwd=racine(),
            capture_output=True,
            text=True,
            timeout=DELAI,
        )
    if fin.returncode:
        raise RuntimeError(f"{nom} n'a pas pu être joué :\n{fin.stderr}")
    return json.loads(fin.stdout.splitlines()[-1])


def main() -> bool:
    if absent():
        return False
    agents = {fichier.parent.name for fichier in racine().glob("solutions/agents/*/agent.py")}
    if oublies := agents - set(DEMANDES):
        print(f"Sans demande dans ce banc : {', '.join(sorted(oublies))}.")
    (traces := racine() / "build" / "agents_en_local").mkdir(parents=True, exist_ok=True)
    temoins_reussis = True
    for nom in DEMANDES:
        if manque := jouer_a_part(nom)["manque"]:
            print(f"{nom:15} non mesuré, car le faux modèle échoue aussi : {manque}")
            temoins_reussis = False
            continue
        try:
            with serveur_neuf():
                essai = jouer_a_part(nom)
        except subprocess.TimeoutExpired:
            print(f"{nom:15} sans résultat après {DELAI} s", flush=True)
            continue
        (traces / f"{nom}.txt").write_text(essai["traces"], encoding="utf-8")
        resultat = f"échec : {essai['manque']}" if essai["manque"] else "réussi"
        print(f"{nom:15} {resultat} (plus longue requête : {essai['lus']} jetons)", flush=True)
    print(f"Les traces sont dans {traces}.")
    return temoins_reussis and not oublies


if __name__ == "__main__":
    print(json.dumps(asyncio.run(jouer(sys.argv[1]))))
