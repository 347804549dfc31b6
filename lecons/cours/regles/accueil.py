"""L'assistant qui délègue : une question sur un fournisseur part chez l'agent `fournisseurs`."""

import re

from atelier.modeles.demande import Demande, Reponse, appel, simplifier

AGENTS = ("accueil",)
OUTILS = ("fournisseurs",)
AIDE = "« Évalue Transports Kervalec » et « Quel est le risque du fournisseur Lumivelle ? »"
_SUJET = re.compile(r"\b(evalue[rz]?|fournisseurs?|risque)\b")


def repondre(demande: Demande) -> Reponse | None:
    if resultat := demande.resultat("fournisseurs"):
        return str(resultat.erreur or resultat.valeur.get("result") or "Je n'ai eu aucune réponse.")
    phrases = [
        p for p in re.split(r"(?<=[.?!])\s+", demande.message) if _SUJET.search(simplifier(p))
    ]
    if not phrases:
        return None
    if "fournisseurs" not in demande.outils and "Agent name: fournisseurs\n" in demande.consigne:
        return appel("transfer_to_agent", agent_name="fournisseurs")
    return appel("fournisseurs", request=" ".join(phrases))
