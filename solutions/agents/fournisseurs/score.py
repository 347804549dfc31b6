"""Le barème, et l'agent sans modèle qui l'applique."""

import math
import re
from collections.abc import AsyncGenerator, Callable
from typing import Any, NamedTuple

from google.adk.agents import BaseAgent
from google.adk.agents.invocation_context import InvocationContext
from google.adk.events import Event, EventActions
from google.genai import types

from .dossiers import SOURCES


def est_booleen(valeur: Any) -> bool:
    return isinstance(valeur, bool)


def est_nombre(valeur: Any) -> bool:
    return type(valeur) in (int, float) and -math.inf < valeur < math.inf


def est_positif(valeur: Any) -> bool:
    return est_nombre(valeur) and valeur >= 0


def est_liste(valeur: Any) -> bool:
    return isinstance(valeur, list) and all(isinstance(v, str) and v.strip() for v in valeur)


def est_serie(valeur: Any) -> bool:
    """Vrai pour des montants par année, comme `{"2024": 120, "2025": -85}`."""
    if not isinstance(valeur, dict) or not valeur:
        return False
    return all(re.fullmatch(r"\d{4}", str(an)) and est_nombre(v) for an, v in valeur.items())


def par_annee(serie: dict) -> list[float]:
    """Les montants, du plus ancien au plus récent, quel que soit l'ordre des clés."""
    return [serie[annee] for annee in sorted(serie, key=int)]


def en_forte_baisse(serie: dict) -> bool:
    montants = par_annee(serie)
    return len(montants) > 1 and 100 * montants[-1] < 85 * montants[-2]


class Regle(NamedTuple):
    motif: str
    points: int
    source: str
    champ: str
    lisible: Callable[[Any], bool]
    risque: Callable[[Any], bool]


REGLES = [
    Regle("procédure collective en cours", 40,
          "registre", "procedure_collective", est_booleen, lambda oui: oui),
    Regle("endettement supérieur à 2", 20,
          "finances", "ratio_endettement", est_positif, lambda ratio: ratio > 2),
    Regle("dernier résultat net négatif", 10,
          "finances", "resultat_net_k_eur", est_serie, lambda serie: par_annee(serie)[-1] < 0),
    Regle("chiffre d'affaires en baisse de plus de 15 %", 15,
          "finances", "chiffre_affaires_k_eur", est_serie, en_forte_baisse),
    Regle("retards de paiement supérieurs à 45 jours", 10,
          "finances", "retard_paiement_jours", est_positif, lambda jours: jours > 45),
    Regle("au moins 3 litiges en cours", 10,
          "reputation", "litiges_en_cours", est_positif, lambda litiges: litiges >= 3),
    Regle("instabilité de la direction", 10,
          "registre", "changements_direction_3_ans", est_positif, lambda fois: fois >= 3),
    Regle("aucune certification", 5,
          "registre", "certifications", est_liste, lambda liste: not liste),
    Regle("sanctions internationales", 100,
          "reputation", "sanctions_internationales", est_booleen, lambda oui: oui),
    Regle("société de moins de 2 ans", 10,
          "registre", "anciennete_annees", est_positif, lambda ans: ans < 2),
    Regle("plus de la moitié des ventes à un seul client", 10,
          "finances", "part_premier_client_pct", est_positif, lambda part: part > 50),
    Regle("note des clients inférieure à 3 sur 5", 10,
          "reputation", "note_clients_sur_5", est_positif, lambda note: note < 3),
]  # fmt: skip

LACUNE = "données manquantes ou illisibles"
POINTS_LACUNE = 25  # le seuil de « moyen » : un dossier incomplet n'est jamais « faible »


def points_par_motif(registre: Any, finances: Any, reputation: Any) -> dict[str, int]:
    """Les règles déclenchées, puis une lacune par source incomplète."""
    sources = {"registre": registre, "finances": finances, "reputation": reputation}
    points: dict[str, int] = {}
    lacunes: dict[str, list[str]] = {}
    for regle in REGLES:
        source = sources[regle.source]
        if not isinstance(source, dict):
            lacunes[regle.source] = ["toute la source"]
        elif not regle.lisible(source.get(regle.champ)):
            lacunes.setdefault(regle.source, []).append(regle.champ)
        elif regle.risque(source[regle.champ]):
            points[regle.motif] = regle.points
    for nom, champs in lacunes.items():
        points[f"{LACUNE} : {nom} ({', '.join(champs)})"] = POINTS_LACUNE
    return points


def calculer_score(registre: Any, finances: Any, reputation: Any) -> dict:
    points = points_par_motif(registre, finances, reputation)
    score = min(sum(points.values()), 100)
    niveau = "faible" if score < 25 else "moyen" if score < 50 else "élevé"
    return {"score": score, "niveau": niveau, "motifs": list(points)}


class ScoreurRisque(BaseAgent):
    """Calcule `score_risque` à partir des trois sources, sans modèle."""

    async def _run_async_impl(self, ctx: InvocationContext) -> AsyncGenerator[Event, None]:
        etat = ctx.session.state
        score = calculer_score(*(etat.get(f"donnees_{source}") for source in SOURCES))
        yield Event(
            author=self.name,
            invocation_id=ctx.invocation_id,
            branch=ctx.branch,
            content=types.ModelContent(f"Score : {score['score']}/100, risque {score['niveau']}."),
            actions=EventActions(state_delta={"score_risque": score}),
        )
