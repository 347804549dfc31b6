"""Dire en une phrase la sortie d'un script du cours."""

import json
from typing import Any


def _fr(nombre: float, forme: str = "g") -> str:
    return format(nombre, forme).replace(".", ",")


def _phrase(script: str, sortie: Any) -> str | None:
    if script == "scripts/leave_balance.py":
        solde, acquis, pris = (_fr(sortie[cle]) for cle in ("solde", "acquis", "pris"))
        return (
            f"Votre solde est de {solde} jours : {acquis} acquis, {pris} pris (règles simplifiées)."
        )
    if script == "scripts/profile_csv.py":
        colonnes = ", ".join(f"{c['nom']} ({c['type']})" for c in sortie["colonnes"])
        manquantes = sum(colonne["manquantes"] for colonne in sortie["colonnes"])
        return (
            f"Lignes : {sortie['lignes']}. Colonnes : {colonnes}. "
            f"Doublons : {sortie['doublons']}. Valeurs manquantes : {manquantes}."
        )
    if script == "scripts/rembourser.py":
        rembourse, reste = (_fr(sortie[cle], ".2f") for cle in ("rembourse", "a_votre_charge"))
        return f"Remboursement : {rembourse} €. À votre charge : {reste} €."
    if script == "scripts/jours_ouvres.py":
        feries = ", ".join(sortie["feries"].values()) or "aucun"
        return f"Jours ouvrés : {sortie['jours_ouvres']}. Jours fériés : {feries}."
    return None


def raconter(script: str, stdout: str) -> str:
    """La sortie d'un script en une phrase ; celle d'un script inconnu est citée telle quelle."""
    try:
        phrase = _phrase(script, json.loads(stdout))
    except (ValueError, KeyError, TypeError):
        phrase = None
    return phrase or f"Le script répond : {stdout.strip()}"
