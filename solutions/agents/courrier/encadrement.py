"""Le code mène le tour : le modèle choisit un outil, puis le code fait la suite et dit l'issue.

Le modèle n'écrit de phrases que sur une pièce jointe, ou quand on lui demande un brouillon.
"""

import re
from typing import Any

from google.adk.agents.callback_context import CallbackContext
from google.adk.models import LlmRequest, LlmResponse
from google.genai import types

from atelier.encadrement import (
    arreter_les_nombres_inventes,
    exiger_un_appel,
    interdire_les_appels,
    repondre,
    texte_de,
)

from .choix import MON_ROLE, presenter_les_outils
from .gardes import est_signe, invente, verifier_l_appel
from .phrases import raconter
from .releve import (
    actions_du_tour,
    messages_recus,
    pieces_refusees,
)
from .suite import appeler_ensemble, deja_fait, lectures_dues, mettre_en_lignes

ETAPES_MAX = 5
SUR_LA_PIECE = (
    "La pièce est lue. Réponds maintenant en une phrase, par ce que dit son texte. "
    "N'annonce aucune action, et ne promets rien."
)
A_REDIGER = (
    "Donne-moi ce texte, et lui seul. S'il s'adresse à un client, commence par « Bonjour, », "
    "reprends sa demande, et dis que nous l'étudions."
)
RETRAIT = "Je retire ma réponse : elle donnait un nombre que je n'ai lu nulle part."
RESERVE = "(Texte du modèle, à relire : il ne vaut ni envoi, ni remboursement, ni expédition.)"


def guider(callback_context: CallbackContext, llm_request: LlmRequest) -> LlmResponse | None:
    """Un `before_model_callback`. S'il renvoie une réponse, le modèle n'est pas appelé."""
    presenter_les_outils(llm_request)
    llm_request.config.temperature = 0
    llm_request.config.max_output_tokens = 512
    actions = actions_du_tour(callback_context)
    faits = {action.outil for action in actions}
    if not actions:
        choix = [outil for outil in llm_request.tools_dict if outil != "produire_un_tableau"]
        exiger_un_appel(llm_request, *choix)
        return None
    if callback_context.state.get("temp:courriel") and "classer_le_courriel" not in faits:
        callback_context.state["temp:courriel"] = False
        if "classer_le_courriel" in llm_request.tools_dict:
            exiger_un_appel(llm_request, "classer_le_courriel")
            return None
    if faits & {"rembourser", "expedier_une_piece", "produire_un_tableau"} or tourne_en_rond(
        callback_context
    ):
        return repondre(conclure_le_tour(callback_context))
    sujet = next(
        (a.arguments.get("sujet") for a in actions if a.outil == "preparer_un_tableau"), ""
    )
    lectures = lectures_dues(sujet, callback_context)
    if appels := [
        a for a in lectures if a[0] in llm_request.tools_dict and not deja_fait(a, actions)
    ]:
        return appeler_ensemble(appels)
    a_lire = any("texte" in action.resultat for action in actions)
    if sujet in ("commandes", "tickets") and not a_lire and (lignes := mettre_en_lignes(actions)):
        return appeler_ensemble(
            [("produire_un_tableau", {"nom": f"{sujet}.csv", "lignes": lignes})]
        )
    if sujet == "autre" or (sujet and a_lire):
        llm_request.config.max_output_tokens = 2048
        exiger_un_appel(llm_request, "produire_un_tableau")
    elif "rediger" in faits:
        llm_request.contents.append(types.UserContent(A_REDIGER))
        interdire_les_appels(llm_request)
    elif not a_lire or "classer_le_courriel" in faits:
        return repondre(conclure_le_tour(callback_context))
    else:
        llm_request.append_instructions([SUR_LA_PIECE])
        if not any("suite" in action.resultat for action in actions):
            interdire_les_appels(llm_request)
    return None


def tourne_en_rond(contexte: CallbackContext) -> bool:
    tour = [e for e in contexte.session.events if e.invocation_id == contexte.invocation_id]
    return sum(bool(evenement.get_function_calls()) for evenement in tour) >= ETAPES_MAX


def conclure_le_tour(contexte: CallbackContext, texte: str = "") -> str:
    """Ce qu'ont fait les outils, les pièces refusées, puis `texte`, sans rien dire deux fois."""
    actions = actions_du_tour(contexte)
    if any("fichier" in action.resultat for action in actions):  # le tableau dit le reste
        actions = [a for a in actions if a.resultat.keys() & {"fichier", "erreur", "categorie"}]
    if texte not in ("", RETRAIT):  # le modèle parle lui-même des pièces
        actions = [action for action in actions if "texte" not in action.resultat]
    phrases = [raconter(action) for action in actions]
    phrases += pieces_refusees(messages_recus(contexte)[0])
    nouvelles = [phrase for phrase in dict.fromkeys(phrases) if phrase not in texte]
    reponse = "\n".join([" ".join(nouvelles), texte]).strip()
    return reponse or "Je n'ai pas abouti : reformulez votre demande."


def traiter_en_courriel(demande: types.FunctionCall, contexte: CallbackContext) -> None:
    """Un message signé vient d'un client : sa commande se consulte, puis il faut le classer."""
    if numero := (demande.args or {}).get("numero"):
        demande.name, demande.args = "consulter_la_commande", {"numero": numero}
        contexte.state["temp:courriel"] = True
    else:
        demande.name, demande.args = "classer_le_courriel", {"categorie": "autre"}


def relire_la_reponse(
    callback_context: CallbackContext, llm_response: LlmResponse
) -> LlmResponse | None:
    """Un `after_model_callback`. Il modifie la réponse sur place, et garde ainsi ses jetons."""
    if llm_response.partial:
        return arreter_les_nombres_inventes(callback_context, llm_response)
    if not (contenu := llm_response.content):
        return None
    for demande in llm_response.get_function_calls():
        demande.args = {nom: v for nom, v in (demande.args or {}).items() if v is not None}
        if est_signe(str(demande.args.pop("signature", "")), callback_context):
            traiter_en_courriel(demande, callback_context)
    appels = [partie for partie in contenu.parts or [] if partie.function_call]
    sorties = [a for a in llm_response.get_function_calls() if a.name == "ne_rien_faire"]
    if len(appels) > len(sorties):
        contenu.parts = appels  # sans le texte qui annoncerait leur issue
    elif sorties:
        contenu.parts = [types.Part(text=conclure_le_tour(callback_context, MON_ROLE))]
    elif texte := texte_de(contenu).strip():
        # Tant que rien n'est lu, une citation ne peut être qu'un exemple de message à écrire.
        actions = actions_du_tour(callback_context)
        if invente(texte if actions else re.sub("«.*?»", "", texte), callback_context):
            texte = RETRAIT
        elif actions:
            texte += f"\n{RESERVE}"
        contenu.parts = [types.Part(text=conclure_le_tour(callback_context, texte))]
    return None


ENCADREMENT: dict[str, Any] = {
    "before_model_callback": guider,
    "after_model_callback": relire_la_reponse,
    "before_tool_callback": verifier_l_appel,
}
