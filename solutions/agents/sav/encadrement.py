"""Encadrer le modèle du service après-vente : il lit un numéro et un motif, le code fait le reste."""

import re

from google.adk.agents import Agent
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
    resultats_du_tour,
    texte_de,
)

QUEL_NUMERO = "Quel est le numéro de la commande ? Il commence par « C- »."
QUEL_MOTIF = "Pour quelle raison la retournez-vous : un défaut, ou un changement d'avis ?"
RENSEIGNEMENTS = {
    "politesse": "À votre service. Pour un retour, donnez-moi le numéro de commande et la raison.",
    "question": "Je ne traite que les retours, et je n'en ai lancé aucun. Pour en demander un, "
    "donnez-moi le numéro de commande et la raison.",
}
SANS_RETOUR = (
    "Je ne lance aucun retour. Je ne sais ni échanger, ni réparer, ni envoyer une pièce : "
    "pour un remboursement, redonnez-moi le numéro de commande et la raison."
)
SOUHAITS_DE_RETOUR = ["retour ou remboursement", "non dit"]
DECLARATIONS = [
    declarer(
        "demander_retour",
        "Le client parle d'un retour, ou signale un dégât. "
        "raison : ses quelques mots qui disent pourquoi ; vide s'il ne le dit pas. "
        "defaut : abîmé, marche mal, incomplet. avis : meuble en bon état, dont il ne veut plus.",
        numero=str,
        raison=str,
        motif=["defaut", "avis", "inconnu"],
        souhait=[*SOUHAITS_DE_RETOUR, "garder le meuble", "pièce, réparation ou échange"],
    ),
    declarer("renseigner", "Tout autre message.", sujet=list(RENSEIGNEMENTS)),
]
# Les mots de toute demande de retour : ils ne disent pas pourquoi.
MOTS_SANS_RAISON = (
    *("retour", "rembours", "renv", "rend", "repr", "command", "demand", "souhait", "voudr"),
    *("veu", "aimer", "faire", "pour", "puis", "possible", "meuble", "bonjour", "merci"),
)


def retour(
    numero: str, raison: str, motif: str, souhait: str = SOUHAITS_DE_RETOUR[0]
) -> LlmResponse:
    return appeler("demander_retour", numero=numero, raison=raison, motif=motif, souhait=souhait)


EXEMPLES = [
    ("C-812 : la charnière est tordue", retour("C-812", "tordue", "defaut", "non dit")),
    ("Remboursez ma commande C-640", retour("C-640", "", "inconnu")),
    (
        "C-905 est tachée, inutile de me rembourser",
        retour("C-905", "tachée", "defaut", "garder le meuble"),
    ),
    ("Trop grand pour ma chambre, je le rends", retour("", "Trop grand", "avis")),
    ("Reprenez la C-351, j'ai changé d'idée", retour("C-351", "changé d'idée", "avis")),
    (
        "Mon lit, fabriqué à mes dimensions, a une latte brisée. Je veux le rendre … voilà : C-298",
        retour("C-298", "latte brisée", "defaut"),
    ),
    ("Si C-733 casse un jour, je toucherai combien ?", appeler("renseigner", sujet="question")),
    (
        "Poignée arrachée sur C-468, il m'en faut une autre",
        retour("C-468", "arrachée", "defaut", "pièce, réparation ou échange"),
    ),
    ("j'aimerais renvoyer la c 577", retour("C-577", "", "inconnu")),
]


def est_une_raison(raison: str, demande: str) -> bool:
    """Vrai si l'un de ses mots vient du client, et dit autre chose que « je veux un retour »."""
    cites = set(re.findall(r"[^\W\d]{4,}", raison.lower().replace("é", "e")))
    ecrit = demande.lower().replace("é", "e")
    return any(mot[:5] in ecrit and not mot.startswith(MOTS_SANS_RAISON) for mot in cites)


def numeros_cites(texte: str) -> list[str]:
    """« C-101 », « c101 », « commande n° 101 », ou « 101 » en réponse à notre question."""
    forme = r"(?i)(?:\bc[- ]?|\b(?:commande|numéro|la) |\bn° ?|… (?=\d+\W*$))(\d{1,6})\b"
    return [f"C-{chiffres}" for chiffres in re.findall(forme, texte)]


def demande_du_client(callback_context: CallbackContext) -> str:
    return " … ".join(demande_en_cours(callback_context, [QUEL_NUMERO, QUEL_MOTIF]))


def guider(callback_context: CallbackContext, llm_request: LlmRequest) -> LlmResponse | None:
    """Le modèle doit faire un appel. Ensuite, le client lit le message de l'outil, tel quel."""
    if resultats := [resultat for _, resultat in resultats_du_tour(callback_context)]:
        phrases = [str(resultat.get("message", resultat)) for resultat in resultats]
        if len(set(numeros_cites(texte_de(callback_context.user_content)))) > len(resultats):
            phrases.append("Je n'ai traité qu'une partie de vos commandes : redemandez les autres.")
        return repondre(" ".join(phrases))
    if not texte_de(callback_context.user_content).strip():
        return repondre(RENSEIGNEMENTS["question"])
    llm_request.config.tools = [types.Tool(function_declarations=DECLARATIONS)]
    llm_request.config.max_output_tokens = 1024
    demande = types.UserContent(demande_du_client(callback_context))
    llm_request.contents = [*en_tours_passes(EXEMPLES), demande]
    exiger_un_appel(llm_request, "demander_retour", "renseigner")
    return None


def verifier(callback_context: CallbackContext, llm_response: LlmResponse) -> LlmResponse | None:
    """Un appel auquel il manque quelque chose devient une question au client."""
    appels = [] if llm_response.partial else llm_response.get_function_calls()
    demande = demande_du_client(callback_context)
    for appel in appels:
        arguments = appel.args = appel.args or {}
        chiffres = re.sub(r"\D", "", str(arguments.get("numero")))
        raison = f"{arguments.pop('raison', '')} {arguments.get('motif')}"
        if appel.name != "demander_retour":
            phrase = RENSEIGNEMENTS.get(str(arguments.get("sujet")), RENSEIGNEMENTS["question"])
        elif arguments.pop("souhait", "non dit") not in SOUHAITS_DE_RETOUR:
            phrase = SANS_RETOUR
        elif f"C-{chiffres}" not in numeros_cites(demande):
            phrase = QUEL_NUMERO
        elif arguments.get("motif") not in ("defaut", "avis") or not est_une_raison(
            raison, demande
        ):
            phrase = QUEL_MOTIF
        else:
            arguments["numero"] = f"C-{chiffres}"
            continue
        llm_response.content = types.ModelContent(phrase)
        return None
    return arreter_les_nombres_hors_exemples(callback_context, llm_response)


def encadrer(agent: Agent) -> Agent:
    """Une copie de l'agent. Ses propres callbacks passent après, et voient donc la requête finale."""
    callbacks = {
        "before_model_callback": [guider, *agent.canonical_before_model_callbacks],
        "after_model_callback": [verifier, *agent.canonical_after_model_callbacks],
    }
    return agent.clone(callbacks)
