"""Le modèle nomme le fournisseur ; le code vérifie ce nom, et rapporte le verdict tel quel."""

import re
import unicodedata
from typing import Any

from google.adk.agents.callback_context import CallbackContext
from google.adk.models import LlmRequest, LlmResponse
from google.adk.tools import BaseTool, ToolContext

from atelier.encadrement import repondre, resultats_du_tour, texte_de

DELEGATION = """Exception : pour un avis sur un fournisseur ou une société (évaluation, risque, fiabilité),
appelle l'outil fournisseurs, avec son nom seul. Par exemple :
« Peut-on faire confiance à Dorvanel ? » : fournisseurs(request="Dorvanel")
« Il faudrait vérifier un fournisseur » : fournisseurs(request="")
« Le scanner ne répond plus » : load_skill
Une panne, une dépense, un calcul ou tout autre message : load_skill."""
QUEL_FOURNISSEUR = "Quel fournisseur faut-il évaluer ? Donnez-moi son nom."


def guider_l_accueil(
    callback_context: CallbackContext, llm_request: LlmRequest
) -> LlmResponse | None:
    resultats = resultats_du_tour(callback_context)
    if not resultats:
        llm_request.append_instructions([DELEGATION])
    # Un modèle qui redirait le verdict pourrait le déformer.
    verdicts = [r.get("result") or r.get("error") for nom, r in resultats if nom == "fournisseurs"]
    if not verdicts:
        return None
    return repondre(
        "\n\n".join(str(verdict or "Je n'ai eu aucune réponse.") for verdict in verdicts)
    )


def mots_sans_accent(texte: str) -> set[str]:
    lettres = re.sub(r"[\u0300-\u036f]", "", unicodedata.normalize("NFD", texte.lower()))
    return set(re.findall(r"\w{3,}", lettres))


def verifier_la_demande(
    tool: BaseTool, args: dict[str, Any], tool_context: ToolContext
) -> dict[str, str] | None:
    """Rien ne part vers le service si la demande ne nomme personne, ou un autre que l'utilisateur."""
    if tool.name != "fournisseurs":
        return None
    messages = [texte_de(e.content) for e in tool_context.session.events if e.author == "user"]
    noms = mots_sans_accent(str(args.get("request", ""))) - {"evalue", "evaluer", "fournisseur"}
    if noms and noms <= mots_sans_accent(" ".join(messages)):
        return None
    return {"error": QUEL_FOURNISSEUR}
