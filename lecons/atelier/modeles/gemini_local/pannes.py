"""Les échecs de l'API, sous la forme que leur donne Google."""

from typing import Any

MENTION = "(Simulateur local, pas Gemini.)"
PANNES = {
    "429": "le quota par minute est épuisé",
    "429-jour": "le quota du jour est épuisé",
    "429-zero": "l'offre ne donne droit à aucun appel de ce modèle",
    "402": "le crédit prépayé est épuisé",
    "429-credit": "le crédit prépayé est épuisé, sous son ancien statut",
    "429-depense": "le plafond de dépense du mois est atteint",
    "500": "le service a une erreur interne",
    "503": "le modèle est surchargé",
    "cle": "la clé est refusée",
    "droits": "la clé ou le compte n'a pas accès au service",
    "modele": "le modèle n'existe pas",
    "securite": "le filtre de sécurité bloque la réponse",
    "securite-message": "le filtre de sécurité bloque le message",
    "vide": "la réponse a un candidat, sans contenu",
    "sans-candidat": "la réponse n'a aucun candidat",
    "longueur": "la limite de jetons est atteinte avant le premier mot",
    "tronquee": "la limite de jetons est atteinte au milieu de la réponse",
    "appel-mal-forme": "le modèle écrit un appel d'outil illisible",
    "appel-inattendu": "le modèle appelle un outil qui n'est pas déclaré",
    "reponse-mal-formee": "le modèle produit une réponse mal formée",
    "coupure": "la connexion est coupée sans réponse",
}
_ETATS = {
    400: "INVALID_ARGUMENT",
    402: "RESOURCE_EXHAUSTED",
    403: "PERMISSION_DENIED",
    404: "NOT_FOUND",
    429: "RESOURCE_EXHAUSTED",
    500: "INTERNAL",
    503: "UNAVAILABLE",
}
# Ces échecs-là arrivent avec le statut 200 : seul le corps de la réponse les trahit.
SILENCES: dict[str, dict[str, Any]] = {
    "securite": {"candidates": [{"finishReason": "SAFETY", "index": 0}]},
    "securite-message": {"promptFeedback": {"blockReason": "PROHIBITED_CONTENT"}},
    "vide": {"candidates": [{"content": {"role": "model"}, "finishReason": "STOP", "index": 0}]},
    "sans-candidat": {},
    "longueur": {"candidates": [{"content": {"role": "model"}, "finishReason": "MAX_TOKENS"}]},
    "appel-mal-forme": {"candidates": [{"finishReason": "MALFORMED_FUNCTION_CALL", "index": 0}]},
    "appel-inattendu": {"candidates": [{"finishReason": "UNEXPECTED_TOOL_CALL", "index": 0}]},
    "reponse-mal-formee": {"candidates": [{"finishReason": "MALFORMED_RESPONSE", "index": 0}]},
    "tronquee": {
        "candidates": [
            {
                "content": {"role": "model", "parts": [{"text": f"{MENTION} Cette phrase s'arr"}]},
                "finishReason": "MAX_TOKENS",
            }
        ]
    },
}


class Refus(Exception):
    """Une réponse HTTP d'erreur ; `details` va des types `google.rpc` à leurs champs."""

    def __init__(self, code: int, message: str, **details: dict[str, Any]) -> None:
        super().__init__(message)
        self.code = code
        erreur = {"code": code, "message": f"{message} {MENTION}", "status": _ETATS[code]}
        typees = [{"@type": f"type.googleapis.com/google.rpc.{t}", **d} for t, d in details.items()]
        self.corps = {"error": erreur | ({"details": typees} if typees else {})}


def refus(panne: str, modele: str, cle: str, attente: float) -> Refus:
    if panne in ("429", "429-jour", "429-zero"):
        return _quota(panne, modele, attente)
    return {
        "402": Refus(402, "Your prepayment credits are depleted."),
        "429-credit": Refus(429, "Your prepayment credits are depleted."),
        "429-depense": Refus(429, "Your project has exceeded its monthly spending cap."),
        "500": Refus(500, "An internal error has occurred."),
        "503": Refus(503, "The model is overloaded."),
        "cle": Refus(400, "API key not valid.", ErrorInfo={"reason": "API_KEY_INVALID"}),
        # Google recopie la clé dans ce message-ci : c'est au client de ne pas l'afficher.
        "droits": Refus(403, f"Permission denied: Consumer 'api_key:{cle}' has been suspended."),
        "modele": Refus(404, f"models/{modele} is not found."),
    }[panne]


def _quota(panne: str, modele: str, attente: float) -> Refus:
    """Le message donne le délai exact ; `retryDelay` l'arrondit à la seconde inférieure."""
    periodes, limite = {
        "429": (["Minute"], 15),
        "429-jour": (["Day"], 500),
        "429-zero": (["Minute", "Day"], 0),
    }[panne]
    quotas = [{"quotaId": f"GenerateRequestsPer{p}PerProjectPerModel-FreeTier"} for p in periodes]
    delai = f"{attente:.6f}s" if attente >= 1 else f"{attente * 1000:.3f}ms"
    return Refus(
        429,
        "You exceeded your current quota, please check your plan and billing details.\n"
        "* Quota exceeded for metric: generate_content_free_tier_requests, "
        f"limit: {limite}, model: {modele}\nPlease retry in {delai}.",
        QuotaFailure={"violations": quotas},
        RetryInfo={"retryDelay": f"{int(attente)}s"},
    )
