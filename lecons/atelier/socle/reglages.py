"""Les réglages : l'environnement, et le `.env` du cours."""

import errno
import os
import sys

from dotenv import dotenv_values

from atelier.socle import fichier_env
from atelier.socle.cles import cle_factice, proteger, refuser_une_cle
from atelier.socle.emplacements import racine
from atelier.socle.erreurs import ErreurAtelier
from atelier.socle.fichiers import decoder, ecrire_sans_risque

# Un message peut citer leur valeur.
_CITES = {
    "MODEL",
    "ATELIER_BAC_A_SABLE",
    "ATELIER_BIGQUERY",
    "ATELIER_GRAINE_BOUTIQUE",
    "GOOGLE_CLOUD_PROJECT",
}
# Un terminal a souvent les variables suivantes, pour un autre travail. Celles-ci suffiraient à faire
# payer, ou écrire dans une vraie base : hors de `.env`, il leur faut le préfixe `ATELIER_`.
_IGNOREES = ("DATABASE_URL", "GOOGLE_GENAI_USE_ENTERPRISE", "GOOGLE_GENAI_USE_VERTEXAI")
# Celles-là disent qui paie : elles ne servent que si `.env` ne le dit pas.
_A_DEFAUT = (
    *("GOOGLE_API_KEY", "GEMINI_API_KEY", "GOOGLE_CLOUD_PROJECT"),
    *("OPENAI_API_KEY", "OPENAI_BASE_URL"),
)


def reglage(nom: str, defaut: str = "") -> str:
    """La valeur d'un réglage. Sauf exception, l'environnement l'emporte sur `.env`, toujours relu."""
    ecrite = lire_env().get(nom, "").strip()
    valeur = os.environ.get(f"ATELIER_{nom}" if nom in _IGNOREES else nom, "").strip()
    if valeur and _pris_par_adk_hors_du_cours(nom, valeur):
        valeur = ""
    # `adk web` et Docker y recopient `.env`, guillemets compris.
    if valeur.startswith(tuple("\"'«“‘")):
        valeur = fichier_env.lire_valeur(valeur) or ""
    if nom in _A_DEFAUT and ecrite and not cle_factice(ecrite):
        valeur = ecrite
    valeur = valeur or ecrite or defaut
    if nom in _CITES:
        refuser_une_cle(nom, valeur)
    return valeur


def _pris_par_adk_hors_du_cours(nom: str, valeur: str) -> bool:
    """Si le cours n'a pas de `.env`, la commande `adk` charge celui d'un dossier parent."""
    adk = sys.modules.get("google.adk.cli.utils.envs")
    if not adk or (racine() / ".env").is_file():
        return False
    fichiers = (dossier / ".env" for dossier in racine().parents)
    fichier = next(filter(os.path.isfile, fichiers), None)
    try:
        ecrite = dotenv_values(fichier).get(nom) if fichier else None
    except (OSError, UnicodeError):  # ADK ne l'a pas lu non plus
        return False
    return (ecrite or "").strip() == valeur and nom not in adk._get_explicit_env_keys()


def proteger_les_secrets() -> None:
    """Fait masquer, quelle que soit sa forme, la valeur d'un réglage nommé comme un secret."""
    for nom, valeur in (*lire_env().items(), *os.environ.items()):
        if nom.endswith(("_KEY", "_TOKEN", "_SECRET")) and not cle_factice(valeur):
            proteger(valeur.strip())


def ecarter_les_services_du_terminal() -> None:
    """ADK et le service web lisent l'environnement sans passer par `reglage`."""
    for nom in list(os.environ):
        if nom in _IGNOREES or nom.startswith("OTEL_"):
            del os.environ[nom]


def lire_env() -> dict[str, str]:
    """Le contenu du `.env` du cours ; vide s'il n'y en a pas, ou si `ATELIER_SANS_ENV` est mis."""
    return fichier_env.analyser(texte_env())[0]


def texte_env() -> str:
    if os.environ.get("ATELIER_SANS_ENV") or not (fichier := racine() / ".env").is_file():
        return ""
    try:
        octets = fichier.read_bytes()
    except OSError as erreur:
        raise ErreurAtelier(
            f"Impossible de lire {fichier} ({erreur.strerror}) : donnez-vous le droit de le lire."
        ) from erreur
    # Sous PowerShell, « echo MODEL=… >> .env » ajoute de l'UTF-16 à un fichier en UTF-8.
    return decoder(octets).replace("\0", "")


def ecrire_env(valeurs: dict[str, str]) -> None:
    """Met ces réglages dans le `.env` du cours, qui passe en UTF-8 et garde ses autres lignes."""
    if os.environ.get("ATELIER_SANS_ENV"):
        raise ErreurAtelier(
            "ATELIER_SANS_ENV interdit le fichier .env : retirez cette variable de votre terminal, "
            "puis relancez le cours."
        )
    fichier, texte = (racine() / ".env").resolve(), texte_env()
    if texte.startswith("{\\rtf"):
        raise ErreurAtelier(f"{fichier} est au format RTF : enregistrez-le en texte brut.")
    try:
        droits = 0o600  # il peut contenir une clé
        if fichier.exists():
            if not os.access(fichier, os.W_OK):
                raise PermissionError(errno.EACCES, "il est en lecture seule")
            if not any(nom.endswith("_KEY") for nom in valeurs):
                droits = fichier.stat().st_mode & 0o777
        contenu = fichier_env.modifier(texte, valeurs).encode()
        ecrire_sans_risque(fichier, contenu, durable=True, droits=droits)
    except OSError as erreur:
        raise ErreurAtelier(
            f"Impossible d'écrire {fichier} ({erreur.strerror}) : vérifiez que c'est un fichier, que "
            "vous avez le droit de le modifier, et qu'il reste de la place sur le disque."
        ) from None


def env_mal_nomme() -> str:
    """Une phrase si le `.env` semble enregistré sous un autre nom ; sinon, rien."""
    return "" if os.environ.get("ATELIER_SANS_ENV") else fichier_env.mal_nomme(racine())
