"""Contrôler la note et rendre le verdict, sans modèle."""

import re
import unicodedata
from collections.abc import AsyncGenerator

from google.adk.agents import BaseAgent
from google.adk.agents.invocation_context import InvocationContext
from google.adk.events import Event, EventActions
from google.genai import types

from .dossiers import mots
from .redaction import RECOMMANDATIONS
from .score import LACUNE


def verifier_note(note: str, score: dict) -> list[str]:
    """Ce qui, dans la note, contredit le score, le niveau ou la recommandation."""
    texte = re.sub(r"[*_`]", "", unicodedata.normalize("NFKC", note))
    recommandation = RECOMMANDATIONS[score["niveau"]]
    controles = [
        ("score", str(score["score"]), r"(?i)\bscore\s*(?::|de)\s*(\d+)|(\d+)\s*/\s*100\b"),
        (
            "niveau",
            score["niveau"],
            r"(?i)\b(?:niveau\s*:|risque\s*:?)\s*(faible|moyen|[ée]lev[ée])",
        ),
        ("recommandation", recommandation, r"(?i:recommandation)\s*:\s*(\w+)"),
        ("recommandation", recommandation, r"\b(RETENIR|APPROFONDIR|[ÉE]CARTER)\b"),
    ]
    ecarts = [
        f"{quoi} {lu[lu.lastindex or 0]} (attendu : {attendu})"
        for quoi, attendu, forme in controles
        for lu in re.finditer(forme, texte)
        if mots(lu[lu.lastindex or 0]) != mots(attendu)
    ]
    if not ecarts and mots(recommandation) not in mots(texte):
        return [f"la recommandation {recommandation} n'y figure pas"]
    return list(dict.fromkeys(ecarts))


def decider(etat: dict) -> dict:
    """La recommandation ne dépend que du niveau ; la note, elle, doit s'y conformer."""
    score, relecture = etat["score_risque"], etat.get("relecture") or {}
    contradictions = verifier_note(etat.get("note_risque") or "", score)
    return {
        "recommandation": RECOMMANDATIONS[score["niveau"]],
        "note_approuvee": relecture.get("approuvee", False) and not contradictions,
        "versions": etat.get("version_note") or 0,
        "contradictions": contradictions,
    }


def rediger_verdict(etat: dict, decision: dict) -> str:
    nom, score = etat["fournisseur"], etat["score_risque"]
    lignes = [
        f"{nom.capitalize()} : {decision['recommandation']} "
        f"(score {score['score']}/100, risque {score['niveau']}).",
        f"Motifs : {' ; '.join(score['motifs']) or 'aucun'}.",
    ]
    if any(motif.startswith(LACUNE) for motif in score["motifs"]):
        lignes.append(f"Complétez ou corrigez ces données dans le fichier {nom}.json.")
    if decision["contradictions"]:
        lignes.append(f"Note rejetée par le code : {' ; '.join(decision['contradictions'])}.")
    elif decision["note_approuvee"]:
        lignes.append(f"Note approuvée à la version {decision['versions']}.")
    else:
        lignes.append(
            f"Note non approuvée à la version {decision['versions']}, la dernière permise."
        )
    return "\n\n".join(lignes)


class Decideur(BaseAgent):
    """Écrit `decision` et annonce le verdict, sans modèle."""

    async def _run_async_impl(self, ctx: InvocationContext) -> AsyncGenerator[Event, None]:
        decision = decider(ctx.session.state)
        yield Event(
            author=self.name,
            invocation_id=ctx.invocation_id,
            branch=ctx.branch,
            content=types.ModelContent(rediger_verdict(ctx.session.state, decision)),
            actions=EventActions(state_delta={"decision": decision}),
        )
