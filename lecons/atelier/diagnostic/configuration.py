"""Les contrôles des réglages : le fichier `.env`, le modèle choisi et, sur demande, sa réponse."""

import asyncio
import logging
import os
import warnings
from collections.abc import Iterator
from difflib import get_close_matches

from atelier.diagnostic import modele_local
from atelier.diagnostic.constat import Constat
from atelier.modeles import choisir_modele, est_faux, nom_du_modele, plafond
from atelier.modeles.acces import CLES, lire_acces
from atelier.modeles.nom import est_local
from atelier.socle import fichier_env
from atelier.socle.cles import cle_factice
from atelier.socle.emplacements import racine
from atelier.socle.fichiers import decoder
from atelier.socle.reglages import env_mal_nomme, reglage, texte_env

_CONNUS = (
    *CLES,
    "MODEL",
    "OPENAI_BASE_URL",
    "GOOGLE_CLOUD_PROJECT",
    "GOOGLE_CLOUD_LOCATION",
    plafond.REGLAGE,
    "ATELIER_MODELES",
    "ATELIER_CONTEXTE",
    "ATELIER_INACTIVITE",
)


def fichier() -> Iterator[Constat]:
    """Aucun constat ne cite une valeur : on colle volontiers un diagnostic dans un message."""
    chemin = racine() / ".env"
    if os.environ.get("ATELIER_SANS_ENV"):
        yield Constat("ok", "ignoré, à la demande d'ATELIER_SANS_ENV.")
        return
    yield from _exemple_modifie()
    if cause := env_mal_nomme():
        yield Constat("erreur", cause)
    elif not chemin.is_file():
        yield Constat("ok", f"absent. Changer de modèle créera {chemin}.")
    elif texte_env().startswith("{\\rtf"):
        yield Constat("erreur", "il est au format RTF. Enregistrez-le en texte brut.")
    else:
        yield from list(_contenu()) or [Constat("ok", f"{chemin} est lu en entier.")]


def _exemple_modifie() -> Iterator[Constat]:
    exemple = racine() / ".env.example"
    valeurs = fichier_env.analyser(decoder(exemple.read_bytes()))[0] if exemple.is_file() else {}
    if any(valeurs.get(nom) and not cle_factice(valeurs[nom]) for nom in CLES):
        yield Constat(
            "erreur",
            "votre clé est dans .env.example, que le cours ne lit pas et que Git publierait. "
            "Déplacez-la dans .env.",
        )


def _contenu() -> Iterator[Constat]:
    valeurs, illisibles = fichier_env.analyser(texte_env())
    for numero in illisibles:
        remede = "Écrivez NOM=valeur, en refermant les guillemets."
        yield Constat("erreur", f"la ligne {numero} est ignorée. {remede}")
    for nom, valeur in valeurs.items():
        proches = get_close_matches(nom, _CONNUS, n=1, cutoff=0.9)
        if proches and nom not in _CONNUS:
            yield Constat("erreur", f"{nom} n'est pas un réglage. Écrivez {proches[0]}.")
        elif valeur and reglage(nom) != valeur.strip():
            yield Constat(
                "attention",
                f"{nom} a une autre valeur dans l'environnement, qui l'emporte. Retirez cette "
                "variable de votre terminal pour que .env compte.",
            )
    octets = (racine() / ".env").read_bytes()
    if b"\0" in octets or decoder(octets) != octets.decode(errors="replace"):
        yield Constat(
            "attention",
            "le cours lit son encodage, mais pas la commande adk. Enregistrez-le en UTF-8 sans BOM.",
        )


def modele() -> Iterator[Constat]:
    nom = nom_du_modele()
    if est_local(nom):
        yield from modele_local.controler(nom.partition("/")[2])
        return
    if not est_faux(nom):
        acces = lire_acces(nom)
        texte = f"{acces.modele}, par {acces.description} ; {plafond.maximum()} appels au plus"
        yield Constat("ok", f"{texte} par notebook. L'option --modele l'essaie.")
        return
    texte = f"{choisir_modele().model} : ni clé, ni réseau, ni facture."
    if any((cle := reglage(n)) and not cle_factice(cle) for n in CLES):
        texte += " Votre clé ne sert pas tant que MODEL ne nomme pas un vrai modèle."
    yield Constat("ok", f"{texte} {modele_local.proposer()}")


def lire_le_mot() -> dict[str, str]:
    """Donne le mot du jour."""
    return {"mot": "boussole"}


def essai() -> Iterator[Constat]:
    from google.adk.agents import Agent
    from google.adk.agents.run_config import RunConfig

    from atelier.execution import Conversation

    if est_faux(nom_du_modele()):
        yield Constat("attention", "MODEL désigne le faux modèle. Nommez-en un vrai dans .env.")
        return
    logging.getLogger("google_adk").addHandler(logging.NullHandler())  # la phrase suffit
    warnings.filterwarnings("ignore", message=r"\[EXPERIMENTAL\]")
    agent = Agent(
        name="diagnostic",
        model=choisir_modele(),
        instruction="Appelle lire_le_mot, puis réponds en une phrase.",
        tools=[lire_le_mot],
    )
    tour = Conversation(agent).essayer("Quel est le mot du jour ?", RunConfig(max_llm_calls=3))
    trace = asyncio.run(tour)
    if trace.erreur:
        yield Constat("erreur", trace.erreur)
    elif trace.appels:
        yield Constat("ok", f"il répond, et appelle un outil ({trace.jetons} jetons).")
    else:
        yield Constat(
            "attention",
            f"il répond ({trace.jetons} jetons), mais n'a pas appelé l'outil demandé. Les agents du "
            "cours en dépendent : prenez un modèle qui sait appeler des outils.",
        )
