"""La seule question posée au modèle devant un message : quel outil appeler, et avec quoi ?"""

import re
from copy import deepcopy
from typing import Any, Literal

from google.adk.models import LlmRequest
from google.adk.tools import FunctionTool

from .tri import CATEGORIES

MON_ROLE = (
    "À votre service. Je ne m'occupe que du courrier des clients : je classe un courriel, "
    "consulte ou rembourse une commande, lis une pièce jointe et fais des tableaux."
)
# Le modèle prend parfois un client pour un conseiller, mais il sait relever une signature.
SIGNATURE = {"type": "string", "description": "Le nom écrit à la fin du message, ou rien."}
AVEC_SIGNATURE = ("consulter_la_commande", "rembourser", "ne_rien_faire")


def ne_rien_faire(signature: str) -> str:
    """Quand aucun autre outil ne convient : un salut, un merci, une demande hors sujet."""
    return MON_ROLE


def preparer_un_tableau(sujet: Literal["commandes", "piece_jointe", "tickets", "autre"]) -> dict:
    """Quand le conseiller demande un tableau, un export ou un CSV."""
    return {"suite": "appelle produire_un_tableau"}


def rediger() -> dict:
    """Quand le conseiller demande un brouillon de réponse ou un résumé."""
    return {"statut": "à écrire"}


# Chaque ligne : un message, l'outil à appeler, puis ses arguments.
EXEMPLES = """Un client vouvoie, signe, ou parle de son achat : classe son courriel, quoi qu'il demande.
« Bonjour, avez-vous expédié ma commande C-118 ? Merci, Paul » classer_le_courriel {"categorie": "livraison"}
« Toujours rien reçu (C-133), je veux mon argent. M. Roy » classer_le_courriel {"categorie": "livraison"}
« Madame, ma chaise C-140 est rayée. Remboursez-moi ! L. Petit » classer_le_courriel {"categorie": "defaut"}
« vous m'avez trop fait payer, rendez-moi la différence svp » classer_le_courriel {"categorie": "facture"}
« Mon lit grince, voir PJ. Zoé [Uploaded Artifact: "a.pdf"] » classer_le_courriel {"categorie": "defaut"}
« Bonsoir, vendez-vous des lits ? Merci, Inès » classer_le_courriel {"categorie": "autre"}
Un conseiller te tutoie, ou te pose une question brève.
« la C-127 est partie ? » consulter_la_commande {"signature": "", "numero": "C-127"}
« Et ma C-109 ? Merci, Eva Morel » consulter_la_commande {"signature": "Eva Morel", "numero": "C-109"}
« tu peux rembourser la C-140 ? » rembourser {"signature": "", "numero": "C-140", "montant": null}
« accorde 15 € sur la c-152 » rembourser {"signature": "", "numero": "C-152", "montant": 15}
« Rembourse C-118 au client. » rembourser {"signature": "", "numero": "C-118", "montant": null}
« mets la C-118 et la C-127 dans un tableau » preparer_un_tableau {"sujet": "commandes"}
« quel est le total ? [Uploaded Artifact: "devis.pdf"] » lire_une_piece {"nom": "devis.pdf"}
« envoie une charnière pour la C-152 » expedier_une_piece {"commande": "C-152", "piece": "charnière"}
« écris-lui une réponse » rediger {}
« peux-tu me réserver une salle ? » ne_rien_faire {"signature": ""}
« parfait, à demain » ne_rien_faire {"signature": ""}"""


def presenter_les_outils(llm_request: LlmRequest) -> None:
    """Ajoute les portes de sortie, la liste des catégories et les exemples des outils présents."""
    ajouts: list[Any] = [rediger, ne_rien_faire]
    if "produire_un_tableau" in llm_request.tools_dict:
        ajouts.insert(0, preparer_un_tableau)
    llm_request.append_tools([FunctionTool(outil) for outil in ajouts])
    for groupe in llm_request.config.tools or []:
        for outil in getattr(groupe, "function_declarations", None) or []:
            schema = outil.parameters_json_schema = deepcopy(outil.parameters_json_schema)
            if not schema:
                continue
            for champ in [schema, *schema["properties"].values()]:
                champ.pop("title", None)  # il répète le nom, et chaque jeton se lit
            if outil.name == "classer_le_courriel":
                schema["properties"]["categorie"]["enum"] = list(CATEGORIES)
            if outil.name in AVEC_SIGNATURE:
                autres = {n: champ for n, champ in schema["properties"].items() if n != "signature"}
                schema["properties"] = {"signature": SIGNATURE} | autres
                schema["required"] = list(dict.fromkeys(["signature", *schema["required"]]))
    absents = set(re.findall(r"» (\w+) \{", EXEMPLES)) - llm_request.tools_dict.keys()
    exemples = [ligne for ligne in EXEMPLES.split("\n") if absents.isdisjoint(ligne.split())]
    llm_request.append_instructions(["\n".join(exemples)])
