"""De `MODEL` et des réglages voisins à un accès complet : quel modèle, où, avec quelle clé."""

import re
from dataclasses import dataclass, field
from urllib.parse import urlsplit

from atelier.modeles.recommandation import GEMINI, PANNEAU, avis
from atelier.socle.cles import cle_factice, proteger, refuser_une_cle
from atelier.socle.erreurs import ErreurAtelier
from atelier.socle.reglages import env_mal_nomme, lire_env, reglage

_VOIES = {"gemini": "gemini", "vertex": "vertex", "openai": "openai", "ollama": "openai"}
_FORMES = f"faux, local, {GEMINI}, vertex/{GEMINI} ou openai/<nom du modèle>"
CLES = ("GOOGLE_API_KEY", "GEMINI_API_KEY", "OPENAI_API_KEY")


@dataclass(frozen=True)
class Acces:
    voie: str  # « gemini », « vertex » ou « openai »
    modele: str
    url: str = field(default="", repr=False)  # vide : l'adresse de Google
    cle: str = field(default="", repr=False)
    projet: str = ""
    region: str = ""

    @property
    def adresse(self) -> str:
        """L'hôte et le port, sans le reste de l'adresse, qui peut porter un mot de passe."""
        return urlsplit(self.url).netloc.rpartition("@")[2]

    @property
    def description(self) -> str:
        service = {
            "gemini": "l'API Gemini",
            "vertex": "Vertex AI",
            "openai": "un serveur compatible OpenAI",
        }[self.voie]
        return f"{service} ({self.adresse})" if self.url else service


def lire_acces(nom: str) -> Acces:
    """L'accès que désigne cette valeur de `MODEL`. N'appelle rien."""
    for cle in map(reglage, CLES):
        if not cle_factice(cle):
            proteger(cle)
    refuser_une_cle("MODEL", nom)
    prefixe, _, modele = nom.partition("/")
    voie = _VOIES.get(prefixe.lower())
    if not voie:
        modele = nom.removeprefix("models/")
        if modele.lower().startswith("gemini-"):
            drapeau = reglage("GOOGLE_GENAI_USE_ENTERPRISE") or reglage("GOOGLE_GENAI_USE_VERTEXAI")
            voie = "vertex" if drapeau.lower() in ("1", "true", "oui") else "gemini"
        elif reglage("OPENAI_BASE_URL"):
            voie = "openai"
    if not voie or not modele or (voie != "openai" and not re.fullmatch(r"[\w.@-]+", modele)):
        cite = f"MODEL={nom}" if len(nom) < 20 else "MODEL"  # plus long, ce peut être une clé
        raise ErreurAtelier(f"{cite} ne désigne aucun modèle : écrivez {_FORMES}.")
    if voie == "openai":
        return _compatible(modele)
    return _vertex(modele.lower()) if voie == "vertex" else _gemini(modele.lower())


def _gemini(modele: str) -> Acces:
    cle = _cle("GOOGLE_API_KEY", "GEMINI_API_KEY")
    if not cle:
        raise ErreurAtelier(
            env_mal_nomme()
            or f"MODEL={modele} demande une clé : créez-la sur https://aistudio.google.com/apikey, "
            f"puis collez-la {PANNEAU}, ou ajoutez GOOGLE_API_KEY=… à .env. {avis(modele)}".strip()
        )
    return Acces("gemini", modele, _url("GOOGLE_GEMINI_BASE_URL"), cle)


def _vertex(modele: str) -> Acces:
    url = _url("GOOGLE_VERTEX_BASE_URL")
    if projet := reglage("GOOGLE_CLOUD_PROJECT"):
        region = reglage("GOOGLE_CLOUD_LOCATION", "global")
        refuser_une_cle("GOOGLE_CLOUD_LOCATION", region)
        return Acces("vertex", modele, url, "", projet, region)
    if cle_factice(reglage("GOOGLE_API_KEY") or "…"):
        raise ErreurAtelier(
            env_mal_nomme()
            or "Vertex AI demande un projet : ajoutez GOOGLE_CLOUD_PROJECT=… à .env."
        )
    return Acces("vertex", modele, url, _cle("GOOGLE_API_KEY"))  # le mode « express »


def _compatible(modele: str) -> Acces:
    url = _url("OPENAI_BASE_URL")
    if not url:
        raise ErreurAtelier(
            env_mal_nomme()
            or "Il manque l'adresse du serveur : ajoutez OPENAI_BASE_URL à .env, par exemple "
            "OPENAI_BASE_URL=http://localhost:11434/v1 pour Ollama."
        )
    return Acces(
        "openai", modele, url if urlsplit(url).path else f"{url}/v1", _cle("OPENAI_API_KEY")
    )


def _cle(*noms: str) -> str:
    """La première vraie clé parmi ces réglages ; vide s'ils sont tous absents."""
    ecrites = lire_env().values()  # une clé écrite pour le cours passe avant celle du terminal
    ordre = sorted(noms, key=lambda nom: reglage(nom) not in ecrites)
    cles = {nom: cle for nom in ordre if (cle := reglage(nom))}
    for nom, cle in cles.items():
        if cle_factice(cle):
            continue
        if not re.fullmatch(r"[!#-&(-~]+", proteger(cle)):
            raise ErreurAtelier(
                f"{nom} contient une espace, un guillemet ou un accent : recopiez la clé seule."
            )
        return cle
    if cles:
        raise ErreurAtelier(
            f"{next(iter(cles))} contient encore la clé factice de l'exemple : remplacez-la par la "
            "vôtre dans .env, ou mettez MODEL=faux."
        )
    return ""


def _url(nom: str) -> str:
    url = reglage(nom).rstrip("/")
    try:
        morceaux = urlsplit(url)
        correcte = morceaux.scheme in ("http", "https") and morceaux.hostname and morceaux.port != 0
    except ValueError:
        correcte = False
    if url and not correcte:
        raise ErreurAtelier(
            f"{nom} n'est pas une adresse : écrivez http://hôte:port ou https://hôte."
        )
    proteger(morceaux.password or "")
    return url
