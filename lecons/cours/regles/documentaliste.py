"""L'assistant documentaire : chercher, puis recopier le premier passage ou le premier souvenir."""

import re
from typing import Any

from atelier.modeles import politesse
from atelier.modeles.demande import Demande, Reponse, appel, simplifier

from . import assistant

AGENTS = ("documentaliste",)
OUTILS = ("chercher_documents", "load_memory")
AIDE = (
    "une question comme « Où est le défibrillateur ? », une confidence comme « Je travaille à la "
    "cabine de vernis » et un rappel comme « Te souviens-tu où je travaille ? »"
)

_RAPPEL = re.compile(r"souviens|souvenez|rappelles|rappelez|ai-je dit")
_POUR_UN_SKILL = re.compile(r"\d|\b(solde|csv|vpn|skills?)\b")
_CONFIDENCE = re.compile(r"(je |j'|mon |ma |mes |retiens |retenez )(?!cherche|veux|voudrais)[^?]*")


def repondre(demande: Demande) -> Reponse | None:
    message = simplifier(demande.message)
    if _RAPPEL.search(message):
        return _se_souvenir(demande)
    if "load_skill" in demande.outils and _POUR_UN_SKILL.search(message):
        par_un_skill = (
            None if demande.resultat("chercher_documents") else assistant.repondre(demande)
        )
        if par_un_skill:
            return par_un_skill
    poli = politesse.repondre(demande)
    if not message or (poli and ("?" not in message or re.search("appelle|es-tu", message))):
        return None
    if _CONFIDENCE.fullmatch(message):
        return "C'est entendu."
    resultat = demande.resultat("chercher_documents")
    if resultat is None:
        return appel("chercher_documents", question=demande.message)
    if resultat.erreur:
        return f"La recherche a échoué : {resultat.erreur}"
    for source, texte in resultat.valeur.get("passages", {}).items():
        citation = f" [{source}]" if re.search(r"\bcite", simplifier(demande.consigne)) else ""
        return f"Voici le passage le plus proche : « {' '.join(texte.split())} »{citation}"
    return "Je n'ai rien trouvé à ce sujet dans la documentation."


def _se_souvenir(demande: Demande) -> Reponse:
    resultat = demande.resultat("load_memory")
    if resultat is None:
        return appel("load_memory", query=demande.message)
    if resultat.erreur:
        return f"La mémoire n'a pas répondu : {resultat.erreur}"
    trouves: Any = resultat.valeur.get("result", resultat.valeur)
    for souvenir in (trouves if isinstance(trouves, dict) else trouves.model_dump())["memories"]:
        texte = " ".join(partie.get("text") or "" for partie in souvenir["content"]["parts"])
        if souvenir.get("author") == "user" and not _RAPPEL.search(simplifier(texte)):
            return f"Vous m'avez dit : « {texte} »"
    return "Je n'ai aucun souvenir à ce sujet."
