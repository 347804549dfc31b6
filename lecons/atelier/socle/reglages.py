"""Les réglages : l'environnement, puis le `.env` du cours."""

import os

from atelier.socle import fichier_env
from atelier.socle.cles import refuser_une_cle
from atelier.socle.emplacements import racine
from atelier.socle.erreurs import ErreurAtelier
from atelier.socle.fichiers import decoder

# Un message peut citer leur valeur.
_CITES = {
    "MODEL",
    "ATELIER_BAC_A_SABLE",
    "ATELIER_BIGQUERY",
    "ATELIER_GRAINE_BOUTIQUE",
    "GOOGLE_CLOUD_PROJECT",
}


def reglage(nom: str, defaut: str = "") -> str:
    """La valeur d'un réglage. L'environnement l'emporte sur `.env`, relu à chaque appel."""
    valeur = os.environ.get(nom, "").strip()
    # `adk web` et Docker y recopient `.env`, guillemets compris.
    if valeur.startswith(tuple("\"'«“‘")):
        valeur = fichier_env.lire_valeur(valeur) or ""
    valeur = valeur or lire_env().get(nom, "").strip() or defaut
    if nom in _CITES:
        refuser_une_cle(nom, valeur)
    return valeur


def lire_env() -> dict[str, str]:
    """Le contenu du `.env` du cours ; vide s'il n'y en a pas, ou si `ATELIER_SANS_ENV` est mis."""
    return fichier_env.analyser(texte_env())[0]


def texte_env() -> str:
    fichier = racine() / ".env"
    if os.environ.get("ATELIER_SANS_ENV") or not fichier.is_file():
        return ""
    try:
        octets = fichier.read_bytes()
    except OSError as erreur:
        raise ErreurAtelier(
            f"Impossible de lire {fichier} ({erreur.strerror}) : donnez-vous le droit de le lire."
        ) from erreur
    # Sous PowerShell, « echo MODEL=… >> .env » ajoute de l'UTF-16 à un fichier en UTF-8.
    return decoder(octets).replace("\0", "")


def env_mal_nomme() -> str:
    """Une phrase si le `.env` semble enregistré sous un autre nom ; sinon, rien."""
    return "" if os.environ.get("ATELIER_SANS_ENV") else fichier_env.mal_nomme(racine())
