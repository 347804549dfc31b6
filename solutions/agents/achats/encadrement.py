"""Encadrer le modèle des achats : il choisit un outil, le code vérifie l'appel et rend compte."""

from google.adk.agents.callback_context import CallbackContext
from google.adk.models import LlmRequest, LlmResponse
from google.genai import types

from atelier.encadrement import (
    appeler,
    arreter_les_nombres_hors_exemples,
    declarer,
    demande_en_cours,
    en_tours_passes,
    exiger_un_appel,
    repondre,
    texte_de,
)

from .compte_rendu import LIBELLES, rendre_compte
from .controle import (
    PAS_UN_ORDRE,
    QUEL_FOURNISSEUR,
    QUEL_MONTANT,
    QUEL_OBJET,
    verifier_la_commande,
    verifier_le_fournisseur,
)

QUESTIONS = [QUEL_FOURNISSEUR, QUEL_OBJET, QUEL_MONTANT]
SANS_OUTIL = {
    "politesse": "À votre service, pour lire le dossier d'un fournisseur ou passer une commande.",
    "pas_un_ordre": PAS_UN_ORDRE,
    "annulation": "Je n'ai rien commandé de plus. Je ne sais pas annuler une commande déjà passée.",
    "autre": "Je ne sais que lister les fournisseurs, lire leur dossier et passer une commande.",
}
# Le modèle reconnaît mieux un sujet qu'une rubrique : le code passe de l'un à l'autre.
RUBRIQUE_DU_SUJET = {
    sujet: rubrique
    for rubrique, champs in LIBELLES.items()
    for sujet in [rubrique, *champs.values()]
}
DECLARATIONS = [
    declarer("lister_fournisseurs", "Donne la liste des fournisseurs."),
    declarer(
        "lire_rubrique",
        "Répond à une question sur un fournisseur.",
        fournisseur=str,
        rubrique=list(RUBRIQUE_DU_SUJET),
    ),
    declarer(
        "passer_commande",
        "Pour un achat. Laisse vide, ou à 0, ce que le message ne dit pas.",
        fournisseur=str,
        objet=str,
        montant=float,
        intention=["commander", "devis ou prix", "hésitation ou projet"],
    ),
    declarer("ne_rien_faire", "Tout autre message.", raison=list(SANS_OUTIL)),
]


def achat(
    fournisseur: str, objet: str, montant: float, intention: str = "commander"
) -> LlmResponse:
    commande = {"fournisseur": fournisseur, "objet": objet, "montant": montant}
    return appeler("passer_commande", **commande, intention=intention)


EXEMPLES = [
    ("Achète 6 pots de colle chez Arvanne, 74,50 euros", achat("Arvanne", "6 pots de colle", 74.5)),
    (
        "Orbel paie à l'heure ?",
        appeler("lire_rubrique", fournisseur="Orbel", rubrique="retard de paiement en jours"),
    ),
    (
        "Hier j'ai commandé 90 € de tissu chez Orbel",
        appeler("ne_rien_faire", raison="pas_un_ordre"),
    ),
    ("Il me faut du verre", achat("", "verre", 0)),
    ("Fais chiffrer 70 € de cire par Solane", achat("Solane", "cire", 70, "devis ou prix")),
    ("Ne prends pas les 60 € de gants chez Solane", appeler("ne_rien_faire", raison="annulation")),
    ("Prends 250 € de laine aux Filatures Orbel", achat("Orbel", "laine", 250)),
    ("Parfait, bonne soirée", appeler("ne_rien_faire", raison="politesse")),
]


def lecture_precedente(callback_context: CallbackContext) -> tuple[str, dict] | None:
    """Si le dernier outil d'un tour passé a lu une rubrique : la question, et ses arguments."""
    question, lecture = "", None
    for evenement in callback_context.session.events:
        if evenement.invocation_id == callback_context.invocation_id:
            break
        if evenement.author == "user":
            question = texte_de(evenement.content)
        for outil in evenement.get_function_calls():
            lecture = (question, outil.args or {}) if outil.name == "lire_rubrique" else None
    return lecture


def guider(callback_context: CallbackContext, llm_request: LlmRequest) -> LlmResponse | None:
    """Le modèle ne lit que la demande en cours, et la lecture à laquelle elle peut faire suite."""
    if retour := (llm_request.contents[-1].parts or [])[0].function_response:
        evenements = callback_context.session.events
        *_, appel = (a for e in evenements for a in e.get_function_calls() if a.name == retour.name)
        return repondre(rendre_compte(retour.name, appel.args or {}, retour.response or {}))
    if not texte_de(callback_context.user_content).strip():
        return repondre(SANS_OUTIL["autre"])
    demande = types.UserContent("\n".join(demande_en_cours(callback_context, QUESTIONS)))
    lecture = lecture_precedente(callback_context)
    suite = [(lecture[0], appeler("lire_rubrique", **lecture[1]))] if lecture else []
    llm_request.contents = [*en_tours_passes(EXEMPLES + suite), demande]
    llm_request.config.tools = [types.Tool(function_declarations=DECLARATIONS)]
    llm_request.config.max_output_tokens = 1024
    exiger_un_appel(llm_request, *(outil.name or "" for outil in DECLARATIONS))
    return None


def verifier_l_appel(appel: types.FunctionCall, callback_context: CallbackContext) -> None:
    extraits, messages = appel.args or {}, demande_en_cours(callback_context, QUESTIONS)
    lecture = lecture_precedente(callback_context)
    precedent = lecture[1].get("fournisseur") if lecture else None
    if appel.name == "passer_commande":
        if extraits.get("intention", "commander") != "commander":
            raise ValueError(PAS_UN_ORDRE)
        appel.args = verifier_la_commande(extraits, messages, precedent)
    elif appel.name == "lire_rubrique":
        nom = str(extraits.get("fournisseur") or "")
        extraits["fournisseur"] = verifier_le_fournisseur(nom, "\n".join(messages), precedent)
        extraits["rubrique"] = RUBRIQUE_DU_SUJET.get(str(extraits.get("rubrique")))
    elif appel.name != "lister_fournisseurs":
        raise ValueError(SANS_OUTIL.get(str(extraits.get("raison")), SANS_OUTIL["autre"]))


def verifier(callback_context: CallbackContext, llm_response: LlmResponse) -> LlmResponse | None:
    """Un seul appel par tour. S'il est douteux, l'utilisateur lit une question à la place."""
    appels = [] if llm_response.partial else llm_response.get_function_calls()
    try:
        if len(appels) > 1:
            raise ValueError("Je n'ai rien commandé : demandez-moi une seule chose à la fois.")
        if appels:
            verifier_l_appel(appels[0], callback_context)
    except ValueError as doute:
        llm_response.content = types.ModelContent(str(doute))
        return None
    return arreter_les_nombres_hors_exemples(callback_context, llm_response)
