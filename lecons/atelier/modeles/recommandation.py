"""Les modèles que recommande le cours. Un test tient au nom de Gemini les leçons et les pages."""

import re

GEMINI = "gemini-3.5-flash-lite"
CONSEIL = f"le cours recommande {GEMINI}"
LOCAL = "grand"
PANNEAU = "dans le panneau qu'ouvre la cellule `import atelier; atelier.changer_de_modele()`"
PRENDRE_UN_VRAI_MODELE = f"choisissez `local/{LOCAL}` {PANNEAU}"

# D'après https://ai.google.dev/gemini-api/docs/deprecations : voir docs/services.md.
_DEPRECIES = re.compile(
    r"gemini-(pro|1\.\d-.+|2\.0-.+|2\.5-(flash|pro)(-preview.*)?|3-(flash|pro)-preview"
    r"|3\.1-flash-lite(-preview)?|3\.5-flash)"
)


def avis(modele: str) -> str:
    """Une phrase si Google a retiré ce modèle, ou annoncé son remplacement ; sinon, rien."""
    if _DEPRECIES.fullmatch(modele):
        return f"{modele} est déprécié ou retiré par Google : {CONSEIL}, à écrire dans MODEL."
    return ""
