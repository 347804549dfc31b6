"""Ce qu'on dit d'un tour qui n'a pas abouti. Le texte d'une exception peut contenir un secret."""

from dataclasses import dataclass

from google.adk.agents.invocation_context import LlmCallsLimitExceededError
from google.adk.errors import StaleSessionError
from google.adk.events import Event, EventActions

CLE = "incident_du_service"
FILTRES = ("SAFETY", "PROHIBITED_CONTENT", "BLOCKLIST", "SPII")


@dataclass(frozen=True)
class Incident:
    texte: str
    # Relu à chaque tour, un message que le modèle refuse ferait échouer tous les suivants.
    ecarte_le_tour: bool = False

    def en_evenement(self, passes: list[Event], invocation: str | None = None) -> Event:
        """Sans contenu : la page le relit, pas le modèle."""
        actions = EventActions()
        if self.ecarte_le_tour:
            actions.rewind_before_invocation_id = tour_a_ecarter(passes, invocation)
        return Event(
            author="user",
            invocation_id=Event.new_id(),
            actions=actions,
            custom_metadata={CLE: self.texte},
        )


def tour_a_ecarter(passes: list[Event], refuse: str | None) -> str | None:
    """Le tour refusé ; ou, au second refus de suite, le premier des tours qui ont échoué avant lui.

    La cause est alors ailleurs : un message trop long, par exemple, reçu un jour de panne.
    """
    premier, echec, deja_refuse = refuse, False, False
    for evenement in reversed(passes):
        if CLE in (evenement.custom_metadata or {}):
            echec = True
            deja_refuse = deja_refuse or bool(evenement.actions.rewind_before_invocation_id)
        elif evenement.long_running_tool_ids:  # une demande ne s'oublie pas
            break
        elif evenement.author == "user" and evenement.content and evenement.invocation_id != refuse:
            if not (echec and deja_refuse) or evenement.get_function_responses():
                break
            premier, echec = evenement.invocation_id, False
    return premier


def resultats_sans_suite(passes: list[Event]) -> list[dict | None]:
    """Ceux des outils approuvés dont le tour a échoué. On ne peut pas l'écarter : l'outil a agi."""
    sans_suite: list[dict | None] = []
    du_tour: list[dict | None] = []
    decision = False
    for evenement in passes:
        retours = evenement.get_function_responses()
        if CLE in (evenement.custom_metadata or {}):
            sans_suite += du_tour
        elif evenement.author == "user" and evenement.content:
            decision, du_tour = bool(retours), []
        elif decision:
            du_tour += [retour.response for retour in retours]
    return sans_suite


PANNE = Incident(
    "L'agent est tombé en panne. Réessayez, ou prévenez la personne qui gère le service."
)
ARRET = Incident(
    "Le service s'est arrêté pendant sa réponse. Relisez la conversation avant de la poursuivre."
)
SANS_REPONSE = Incident("Le modèle n'a pas donné de réponse complète. Reformulez votre message.")
SANS_COMMENTAIRE = Incident("Le modèle n'a pas commenté cette décision : fiez-vous à sa carte.")
TROP_D_APPELS = Incident("L'agent a appelé le modèle trop de fois. Demandez-lui moins à la fois.")
TROP_LONG = Incident("L'agent a mis trop de temps : son travail a été arrêté.")
QUOTA = Incident("Le quota du modèle est épuisé. Réessayez plus tard.")
REFUS = Incident(
    "Le modèle a refusé ce message, peut-être trop long, et ne le relira pas. Raccourcissez-le ou "
    "reformulez-le. S'il refuse même un mot, dans une conversation neuve, prévenez qui gère le service.",
    ecarte_le_tour=True,
)


def expliquer(erreur: Exception, evenements: list[Event]) -> Incident:
    if isinstance(erreur, StaleSessionError):
        return ARRET
    if isinstance(erreur, LlmCallsLimitExceededError):
        return TROP_D_APPELS
    if isinstance(erreur, TimeoutError):
        return TROP_LONG
    dits = [evenement for evenement in evenements if evenement.content]
    if dits and dits[-1].get_function_calls():  # l'erreur est celle d'un outil, pas du modèle
        return PANNE
    statuts = (getattr(erreur, "code", None), getattr(erreur, "status_code", None))
    if 429 in statuts:
        return QUOTA
    return REFUS if any(statut in (400, 413, 422) for statut in statuts) else PANNE


def juger_la_fin(evenements: list[Event]) -> Incident | None:
    """Un tour aboutit sur une réponse, sur la sortie d'un nœud, ou sur un appel qui attend quelqu'un."""
    if any(evenement.long_running_tool_ids for evenement in evenements):
        return None
    for evenement in reversed(evenements):
        if evenement.error_code:
            return REFUS if evenement.error_code in FILTRES else SANS_REPONSE
        if evenement.author == "user" or evenement.get_function_calls():
            break
        if evenement.output is not None and not evenement.content:
            return None
        parties = (evenement.content and evenement.content.parts) or []
        if any((partie.text or "").strip() for partie in parties if not partie.thought):
            return None
    return SANS_REPONSE
