"""Ce que le faux modèle sait des scripts du cours : leurs arguments, et comment dire leur sortie."""

import json
import re
from typing import Any

from atelier.modeles.demande import Demande, simplifier

_MOIS = "janvier fevrier mars avril mai juin juillet aout septembre octobre novembre decembre"
_DATE = r"\d{4}-\d\d?-\d\d?|\d\d?/\d\d?/\d{4}"
_NOMBRE = r"\d+(?:[.,]\d+)?"


def _en_chiffres(message: str) -> str:
    """Le message simplifié, où « 1er juin 2026 » est devenu « 1/6/2026 »."""
    mois = _MOIS.split()
    return re.sub(
        rf"(\d\d?)(?:er)? ({'|'.join(mois)}) (\d{{4}})",
        lambda date: f"{date[1]}/{mois.index(date[2]) + 1}/{date[3]}",
        simplifier(message),
    )


def _conges(texte: str) -> list[str] | str:
    entree = re.search(rf"(?:entre|embauch|arriv|depuis)\D*({_DATE})", texte)
    pris = re.search(rf"({_NOMBRE}) jours?|(?:pris|pose) ({_NOMBRE})|aucun|rien pris", texte)
    if not entree or not pris:
        return "Redites-moi en un message votre date d'entrée et vos jours de congé déjà pris."
    autres = re.findall(_DATE, texte.replace(entree[0], "", 1))
    jours = pris[1] or pris[2] or "0"
    return ["--entree", entree[1], "--pris", jours, *(["--date", autres[-1]] if autres else [])]


def _tableau(demande: Demande) -> list[str] | str:
    if (colle := demande.message.partition("\n")[2].strip()).count("\n"):
        return ["--texte", colle]
    if fichier := re.search(r"[\w./~-]+\.csv", demande.message, re.IGNORECASE):
        depot = re.search(r"Dossier des fichiers de l'utilisateur : (.+)", demande.consigne)
        return [f"{depot[1]}/{fichier[0]}" if depot and "/" not in fichier[0] else fichier[0]]
    if re.search("exemple|demonstration", simplifier(demande.message)):
        return ["assets/ventes.csv"]
    return "Donnez-moi le nom du fichier CSV, ou collez le tableau sous votre demande."


def _frais(texte: str) -> list[str] | str:
    depenses = re.findall(rf"(repas|hotel|taxi|train)[^\d,;]*({_NOMBRE})", texte)
    depenses += [("km", distance) for distance in re.findall(rf"({_NOMBRE}) ?(?:km|kilom)", texte)]
    precision = "Donnez-moi chaque dépense avec son montant, comme « un repas à 31,50 € »."
    return [f"{categorie}={valeur}" for categorie, valeur in depenses] or precision


def arguments(script: str, demande: Demande) -> list[str] | str:
    """Les arguments tirés du message, ou la question à poser s'il en manque."""
    texte = _en_chiffres(demande.message)
    if script == "scripts/leave_balance.py":
        return _conges(texte)
    if script == "scripts/profile_csv.py":
        return _tableau(demande)
    if script == "scripts/rembourser.py":
        return _frais(texte)
    return re.findall(f"{_DATE}|{_NOMBRE}", texte)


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
