"""Dire en quoi une requête diffère de la plus proche de celles qui sont enregistrées."""

import json
import re
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from os.path import commonprefix
from typing import Any

from atelier.socle.francais import compter

MONTREES = 3
_AVANT, _LARGEUR = 30, 100  # en caractères, autour du premier qui diffère
_RUBRIQUES = {"reglages": "réglages"}


def decrire(requete: dict[str, Any], connues: Sequence[dict[str, Any]]) -> str:
    recue = dict(_champs(requete))
    proche = min((dict(_champs(c)) for c in connues), key=lambda c: _distance(c, recue))
    noms = _differents(proche, recue)
    if not noms:
        return (
            "Seul l'ordre des outils ou des champs la distingue d'une requête enregistrée. Si un "
            "programme a trié les clés du fichier, reprenez-le d'une copie intacte."
        )
    lignes = ["Ce qui la distingue de la requête enregistrée la plus proche :"]
    for nom in noms[:MONTREES]:
        avant, apres = proche.get(nom), recue.get(nom)
        debut = max(0, len(commonprefix([avant or "", apres or ""])) - _AVANT)
        lignes += [
            f"• {nom}",
            f"    enregistré : {_extrait(avant, debut)}",
            f"    reçu : {_extrait(apres, debut)}",
        ]
    if len(noms) > MONTREES:
        lignes.append(f"• et encore {compter(len(noms) - MONTREES, 'différence')}")
    return "\n".join(lignes)


def _champs(requete: dict[str, Any]) -> Iterator[tuple[str, str]]:
    """Chaque valeur simple de la requête, sous un nom qui dit où elle est."""
    for rubrique, valeur in requete.items():
        if rubrique not in ("outils", "historique") or not isinstance(valeur, list):
            yield from _aplatir(_RUBRIQUES.get(rubrique, rubrique), valeur)
            continue
        for rang, element in enumerate(valeur, 1):
            if rubrique == "historique":
                yield from _aplatir(f"message n° {rang}", element)
            else:
                nom = element.get("name", rang) if isinstance(element, dict) else rang
                yield from _aplatir(f"outil {nom}", element)


def _aplatir(nom: str, valeur: Any) -> Iterator[tuple[str, str]]:
    if isinstance(valeur, dict):
        for cle, champ in valeur.items():
            yield from _aplatir(nom if cle in ("parts", "text") else f"{nom} › {cle}", champ)
    elif isinstance(valeur, list):
        for rang, element in enumerate(valeur, 1):
            yield from _aplatir(f"{nom} › {rang}" if rang > 1 else nom, element)
    else:
        # En JSON, une espace finale ou un saut de ligne se voit.
        yield nom, json.dumps(valeur, ensure_ascii=False)


def _differents(a: dict[str, str], b: dict[str, str]) -> list[str]:
    return [nom for nom in b | a if a.get(nom) != b.get(nom)]


def _distance(a: dict[str, str], b: dict[str, str]) -> float:
    """Un point par champ qui diffère, et jusqu'à un second selon les mots qui ont changé."""
    return sum(
        2 - SequenceMatcher(None, _mots(a.get(nom, "")), _mots(b.get(nom, ""))).quick_ratio()
        for nom in _differents(a, b)
    )


def _mots(texte: str) -> list[str]:
    return re.findall(r"\w+", texte.lower())


def _extrait(texte: str | None, debut: int) -> str:
    if texte is None:
        return "(absent)"
    fin = debut + _LARGEUR
    return f"{'…' if debut else ''}{texte[debut:fin]}{'…' if len(texte) > fin else ''}"
