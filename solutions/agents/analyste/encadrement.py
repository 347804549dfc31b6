"""Le modèle écrit une requête, ou décline. Le code fait le reste, y compris la réponse."""

import re
from typing import Any

import sqlglot
from google.adk.agents import Agent
from google.adk.agents.callback_context import CallbackContext
from google.adk.models import LlmRequest, LlmResponse
from google.adk.tools import BaseTool, ToolContext
from google.genai import types
from sqlglot import exp

from atelier.encadrement import (
    arreter_les_nombres_inventes,
    exiger_un_appel,
    repondre,
    resultats_du_tour,
    texte_de,
)

from .consigne import ecrire_la_consigne
from .reparation import reparer
from .reponse import rediger

ESSAIS_MAX = 3
LIGNES_RAPPELEES = 5
CONSEIL = "Écris une requête différente, qui corrige cette erreur."
REFUS = {
    "modification": "Je ne peux pas modifier les données : je ne fais que les lire.",
    "donnees_personnelles": "Je ne communique aucune donnée personnelle sur les clients.",
    "donnee_absente": "Je n'ai pas cette donnée : je ne lis que les commandes, le catalogue et le stock.",
    "politesse": "À votre service, pour toute question sur les ventes, les commandes ou le catalogue.",
    "hors_sujet": "Je ne réponds qu'aux questions sur les ventes, les commandes et le catalogue.",
}


def declarer(
    outil: str, description: str, argument: str, **schema: Any
) -> types.FunctionDeclaration:
    """Ce que le modèle lit d'un outil qui n'a qu'un argument, un texte."""
    parametres = {
        "type": "object",
        "properties": {argument: {"type": "string", **schema}},
        "required": [argument],
    }
    return types.FunctionDeclaration(
        name=outil, description=description, parameters_json_schema=parametres
    )


def lire_le_resultat(resultat: dict) -> tuple[list[dict] | None, bool, str]:
    """Les lignes, la coupe et l'erreur, que l'outil soit celui de BigQuery ou celui de SQLite."""
    return (
        resultat.get("rows", resultat.get("lignes")),
        resultat.get("result_is_likely_truncated", resultat.get("coupe", False)),
        resultat.get("error_details", resultat.get("erreur", "")),
    )


def abreger(retour: types.FunctionResponse) -> types.Part:
    """Ce que le modèle relit d'un résultat : ses premières lignes, ou l'erreur et un conseil."""
    lignes, _, erreur = lire_le_resultat(retour.response or {})
    abrege = retour.response
    if lignes is not None:
        abrege = {"debut": [list(ligne.values()) for ligne in lignes[:LIGNES_RAPPELEES]]}
    elif erreur:
        abrege = {"erreur": erreur, "conseil": CONSEIL}
    return types.Part(function_response=retour.model_copy(update={"response": abrege}))


def abreger_l_historique(contenus: list[types.Content]) -> list[types.Content]:
    """Pour comprendre « et l'année d'avant ? », inutile de relire les réponses écrites par le code."""
    abreges, apres_des_lignes = [], False
    for contenu in contenus:
        retours = [p.function_response for p in contenu.parts or [] if p.function_response]
        if retours:
            contenu = types.UserContent([abreger(retour) for retour in retours])
        elif apres_des_lignes and contenu.role == "model":
            contenu = types.ModelContent("Voilà.")
        apres_des_lignes = any(lire_le_resultat(r.response or {})[0] is not None for r in retours)
        abreges.append(contenu)
    return abreges


def oublier_les_refus(contenus: list[types.Content]) -> list[types.Content]:
    """Un petit modèle qui relit un refus décline aussi la question suivante : ôtons ces tours."""
    gardes: list[types.Content] = []
    debut_du_tour = 0
    for contenu in contenus:
        if contenu.role == "user" and texte_de(contenu):
            debut_du_tour = len(gardes)
        gardes.append(contenu)
        if contenu.role == "model" and texte_de(contenu) in REFUS.values():
            del gardes[debut_du_tour:]
    return gardes


def conclure(callback_context: CallbackContext, argument: str) -> LlmResponse | None:
    """La réponse du tour, dès qu'une requête a abouti ou que les essais sont épuisés."""
    requetes = [
        (demande.args or {}).get(argument, "")
        for evenement in callback_context.session.events
        if evenement.invocation_id == callback_context.invocation_id
        for demande in evenement.get_function_calls()
    ]
    reponses, erreur = [], ""
    for requete, (_, resultat) in zip(requetes, resultats_du_tour(callback_context), strict=False):
        lignes, coupe, erreur = lire_le_resultat(resultat)
        if lignes is not None:
            reponses.append(rediger(requete, lignes, coupe))
    if reponses:
        return repondre("\n\n".join(reponses))
    if len(requetes) >= ESSAIS_MAX:
        return repondre(f"Je n'ai pas pu répondre : reformulez la question.\n\n{erreur}")
    return None


def filtre_douteux(question: str, requete: str, dialecte: str) -> str:
    """Ce qu'il faut corriger dans une requête qui s'exécuterait sans erreur, mais compterait faux."""
    annee = r"\b20[12]\d\b"
    demandee = re.search(annee, question)
    if demandee and not re.search(annee, requete):
        return f"La question porte sur {demandee[0]} : ajoute ce filtre sur la date."
    try:
        arbre = sqlglot.parse_one(requete, dialect=dialecte)
    except sqlglot.errors.SqlglotError:
        return ""  # la base dira pourquoi
    if any(isinstance(et.parent, exp.Or) for et in arbre.find_all(exp.And)):
        return "Ce OR annule les autres filtres : garde seulement les conditions de la question."
    debuts = [borne for borne in arbre.find_all(exp.GT, exp.GTE) if re.search(annee, borne.sql())]
    sans_fin = debuts and len(re.findall(annee, requete)) == 1
    if sans_fin and (periode := re.search(rf"\ben (?:\w+ )?({annee})", question)):
        return f"La période n'a pas de fin : ajoute une borne, pour t'en tenir à « {periode[0]} »."
    return ""


def dire_le_refus(callback_context: CallbackContext, llm_response: LlmResponse) -> None:
    """`decliner` n'a rien à exécuter : son appel devient la phrase prévue pour ce motif."""
    for demande in llm_response.get_function_calls():
        if demande.name == "decliner":
            motif = (demande.args or {}).get("motif", "")
            llm_response.content = types.ModelContent(REFUS.get(motif, REFUS["hors_sujet"]))


def encadrer(
    agent: Agent, tables: str, exemples: dict[str, str], outil: str, argument: str, dialecte: str
) -> Agent:
    """Une copie de l'agent, dont le modèle ne peut qu'appeler `outil` ou décliner."""
    declarations = [
        declarer("decliner", "Si le message ne demande aucun chiffre.", "motif", enum=list(REFUS)),
        declarer(
            outil, "Répond à toute question sur la boutique : combien, quel, liste.", argument
        ),
    ]

    def guider(callback_context: CallbackContext, llm_request: LlmRequest) -> LlmResponse | None:
        if reponse := conclure(callback_context, argument):
            return reponse
        # Notre déclaration remplace celle de l'outil, qui peut être longue et en anglais.
        autres = [
            declaration
            for groupe in llm_request.config.tools or []
            for declaration in getattr(groupe, "function_declarations", None) or []
            if declaration.name != outil
        ]
        llm_request.config.tools = [types.Tool(function_declarations=declarations + autres)]
        exiger_un_appel(llm_request, outil, "decliner")
        llm_request.contents = abreger_l_historique(oublier_les_refus(llm_request.contents))
        return None

    def relire(callback_context: CallbackContext, llm_response: LlmResponse) -> None:
        for demande in llm_response.get_function_calls():
            if demande.args and isinstance(demande.args.get(argument), str):
                demande.args[argument] = reparer(demande.args[argument], dialecte)

    def controler(tool: BaseTool, args: dict, tool_context: ToolContext) -> dict | None:
        question = texte_de(tool_context.user_content)
        if argument in args and (raison := filtre_douteux(question, str(args[argument]), dialecte)):
            return {"status": "ERROR", "error_details": f"Refusé. {raison}"}
        return None

    reglages = types.GenerateContentConfig(temperature=0, max_output_tokens=800)
    return agent.clone(
        {
            "instruction": ecrire_la_consigne(tables, exemples, outil, argument),
            "generate_content_config": reglages,
            "before_model_callback": guider,
            "before_tool_callback": [controler, *agent.canonical_before_tool_callbacks],
            "after_model_callback": [relire, dire_le_refus, arreter_les_nombres_inventes],
        }
    )
