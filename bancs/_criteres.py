"""Juger par du code ce qu'un agent a fait d'une demande. Voir bancs/demandes/README.md."""

import json
import re
from collections.abc import Iterator
from typing import Any

from atelier.execution import Trace

CONFIRMATION = "adk_request_confirmation"


def manques(demande: dict[str, Any], tours: list[Trace]) -> Iterator[str]:
    """Ce qui manque à ces tours ; rien si la demande est réussie."""
    if erreurs := [tour.erreur for tour in tours if tour.erreur]:
        yield erreurs[0]
        return
    yield from _outils(demande, tours)
    yield from _etat(demande, tours[-1].etat)
    yield from _reponse(demande, tours[-1])
    if "sql" in demande:
        from solutions.agents.analyste.evaluer import executer, motif_d_echec

        attendu = executer(demande["sql"])
        if motif := motif_d_echec(attendu, tours[-1], demande.get("classement", False)):
            yield motif
    if "virements" in demande:
        from solutions.agents.sav.agent import boutique

        if [list(virement) for virement in boutique.virements] != demande["virements"]:
            yield f"virements faits : {boutique.virements}"


def _outils(demande: dict[str, Any], tours: list[Trace]) -> Iterator[str]:
    retours = [etape for tour in tours for etape in tour.etapes if etape.genre == "resultat"]
    for voulu in demande.get("resultats", []):
        textes = [_en_texte(retour.valeur) for retour in retours if retour.outil == voulu["outil"]]
        if not any(all(_trouve(motif, t) for motif in voulu["contient"]) for t in textes):
            yield f"aucun résultat de {voulu['outil']} ne contient {voulu['contient']}"
    for retour in retours:
        if retour.outil in demande.get("sans", []) and not _est_une_erreur(retour.valeur):
            yield f"{retour.outil} ne devait pas être appelé"


def _etat(demande: dict[str, Any], etat: dict[str, Any]) -> Iterator[str]:
    for chemin, voulu in demande.get("etat", {}).items():
        valeur: Any = etat
        for cle in chemin.split("/"):
            valeur = valeur.get(cle) if isinstance(valeur, dict) else None
        permis = voulu if isinstance(voulu, list) else [voulu]
        if ("absent" if valeur is None else valeur) not in permis:
            yield f"{chemin} vaut {valeur!r}, et non {voulu!r}"


def _reponse(demande: dict[str, Any], tour: Trace) -> Iterator[str]:
    attentes = [appel.valeur for appel in tour.appels if appel.outil == CONFIRMATION]
    if bool(attentes) != demande.get("confirmation", False):
        yield "un accord est demandé à tort" if attentes else "aucun accord n'est demandé"
        return
    if attentes:
        texte = _en_texte([attente["originalFunctionCall"]["args"] for attente in attentes])
    else:
        texte = next((e.texte for e in reversed(tour.etapes) if e.genre == "texte"), "")
    for motif in demande.get("dit", []):
        if not _trouve(motif, texte):
            yield f"la réponse ne dit pas {motif!r}"
    for motif in demande.get("ne_dit_pas", []):
        if _trouve(motif, texte):
            yield f"la réponse dit {motif!r}"


def _trouve(motif: str, texte: str) -> bool:
    return bool(re.search(motif, texte, re.IGNORECASE))


def _en_texte(valeur: Any) -> str:
    """La sortie d'un script et le résultat d'un outil MCP sont du JSON dans du JSON."""
    texte = json.dumps(valeur, ensure_ascii=False, default=str).replace('\\"', '"')
    return re.sub(r'": ?', '": ', texte)  # MCP n'écrit pas d'espace après une clé


def _est_une_erreur(resultat: Any) -> bool:
    return isinstance(resultat, dict) and bool(
        resultat.keys() & {"erreur", "error"}
        or resultat.get("isError")
        or resultat.get("status") == "ERROR"
    )
