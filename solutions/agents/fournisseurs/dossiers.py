"""Lire le dossier d'un fournisseur, et reconnaître son nom dans un message."""

import json
import re
import unicodedata
from pathlib import Path
from typing import Any

from atelier import decoder, donnees

DOSSIERS = donnees("fournisseurs")
SOURCES = ("registre", "finances", "reputation")


def sans_doublon(paires: list[tuple[str, Any]]) -> dict:
    """Refuse un champ écrit deux fois : `json` garderait le second sans rien dire."""
    champs: dict = {}
    for champ, valeur in paires:
        if champ in champs:
            raise ValueError(f"le champ {champ} figure deux fois")
        champs[champ] = valeur
    return champs


def charger_dossier(nom: str, repertoire: Path = DOSSIERS) -> dict:
    """Le contenu de `<nom>.json`. S'il est illisible, une `ValueError` dit où et pourquoi."""
    try:
        texte = decoder((repertoire / f"{nom}.json").read_bytes())
        dossier = json.loads(texte, object_pairs_hook=sans_doublon)
    except json.JSONDecodeError as erreur:
        cause = f"JSON invalide à la ligne {erreur.lineno}, colonne {erreur.colno}"
    except OSError:
        cause = "il est absent ou ne s'ouvre pas"
    except ValueError as erreur:
        cause = str(erreur)
    else:
        if isinstance(dossier, dict):
            return dossier
        cause = f"il doit contenir un objet, avec les clés {', '.join(SOURCES)}"
    raise ValueError(f"Corrigez le fichier {nom}.json : {cause}.")


def fournisseurs_connus(repertoire: Path = DOSSIERS) -> list[str]:
    return sorted(f.stem for f in repertoire.glob("*.json") if not f.name.startswith("."))


def ecrire_la_valeur(valeur: Any) -> str:
    """La valeur d'un champ, pour un lecteur français."""
    if isinstance(valeur, bool):
        return "oui" if valeur else "non"
    if isinstance(valeur, dict):
        return " ; ".join(f"{ecrire_la_valeur(v)} en {annee}" for annee, v in valeur.items())
    if isinstance(valeur, list):
        return " ; ".join(map(str, valeur)) or "aucun"
    return str(valeur).replace(".", ",") if isinstance(valeur, float) else str(valeur)


def mots(texte: str) -> str:
    """Les mots d'un texte, sans majuscules ni accents, chacun entre deux espaces."""
    lettres = unicodedata.normalize("NFKD", texte.casefold())
    sans_accents = "".join(c for c in lettres if not unicodedata.combining(c))
    return " ".join(["", *re.findall(r"[^\W_]+", sans_accents), ""])


def identifier(message: str, repertoire: Path = DOSSIERS) -> str:
    """Le seul fournisseur que nomme ce message ; sinon, une `ValueError` donne la liste."""
    connus = fournisseurs_connus(repertoire)
    cites = [nom for nom in connus if mots(nom) in mots(message)]
    # « acme-nord » contient « acme » : le nom le plus long l'emporte.
    cites = [n for n in cites if not any(mots(n) in mots(autre) for autre in set(cites) - {n})]
    if len(cites) == 1:
        return cites[0]
    cause = "Un seul fournisseur à la fois" if cites else "Je ne connais pas ce fournisseur"
    liste = ", ".join(nom.capitalize() for nom in connus) or f"aucun dans {repertoire}"
    raise ValueError(f"{cause}. Nommez l'un des fournisseurs connus : {liste}.")
