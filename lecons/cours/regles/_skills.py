"""Dire en une phrase la sortie d'un script du cours."""

import json
from typing import Any


def _phrase(script: str, sortie: Any) -> str:
    if script == "scripts/profile_csv.py":
        colonnes = ", ".join(f"{c['nom']} ({c['type']})" for c in sortie["colonnes"])
        manquantes = sum(colonne["manquantes"] for colonne in sortie["colonnes"])
        return (
            f"Lignes : {sortie['lignes']}. Colonnes : {colonnes}. "
            f"Doublons : {sortie['doublons']}. Valeurs manquantes : {manquantes}."
        )
    return sortie["resume"]


def raconter(script: str, stdout: str) -> str:
    """La sortie d'un script en une phrase ; celle d'un script inconnu est citée telle quelle."""
    try:
        phrase = _phrase(script, json.loads(stdout))
    except (ValueError, KeyError, TypeError):
        phrase = None
    return phrase or f"Le script répond : {stdout.strip()}"
