"""Les leçons, leurs exercices et leurs quiz, d'après les fiches qu'écrit `atelier generer`."""

import json
from collections.abc import Iterable
from dataclasses import dataclass
from difflib import get_close_matches
from functools import cache
from pathlib import Path
from typing import Any

from atelier.reglages import ErreurAtelier

DOSSIER = Path(__file__).resolve().parents[1] / "catalogue"


@dataclass(frozen=True)
class Exercice:
    id: str
    titre: str
    lecon: str
    difficulte: int
    minutes: int
    points: int


@dataclass(frozen=True)
class Lecon:
    numero: str
    nom: str  # celui du notebook, sans extension
    titre: str
    partie: str
    minutes: int
    prerequis: list[str]
    exercices: list[Exercice]
    quiz: list[dict[str, Any]]


@cache
def lecons() -> list[Lecon]:
    fiches = [json.loads(f.read_text(encoding="utf-8")) for f in sorted(DOSSIER.glob("*.json"))]
    for fiche in fiches:
        fiche["exercices"] = [Exercice(lecon=fiche["numero"], **e) for e in fiche["exercices"]]
    return [Lecon(**fiche) for fiche in fiches]


def lecon(numero: str | int) -> Lecon:
    """Une leçon, d'après son numéro (« 2 », « 02 ») ou le nom de son notebook."""
    connues = {lecon.numero: lecon for lecon in lecons()}
    cle = Path(str(numero)).stem.partition("_")[0].zfill(2)
    if cle not in connues:
        raise ErreurAtelier(f"Leçon inconnue : « {numero} ». Il y a : {', '.join(connues)}.")
    return connues[cle]


def exercice(identifiant: str) -> Exercice:
    connus = {e.id: e for lecon in lecons() for e in lecon.exercices}
    if identifiant not in connus:
        raise _inconnu("Exercice", identifiant, connus)
    return connus[identifiant]


def question(identifiant: str) -> dict[str, Any]:
    connues = {q["id"]: q for lecon in lecons() for q in lecon.quiz}
    if identifiant not in connues:
        raise _inconnu("Quiz", identifiant, connues)
    return connues[identifiant]


def _inconnu(genre: str, identifiant: str, connus: Iterable[str]) -> ErreurAtelier:
    proches = get_close_matches(str(identifiant), list(connus), n=1)
    remede = f"Vouliez-vous dire « {proches[0]} » ?" if proches else "Reprenez celui de la leçon."
    return ErreurAtelier(f"{genre} inconnu : « {identifiant} ». {remede}")
