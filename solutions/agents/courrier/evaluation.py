"""Noter l'agent du courrier : ses appels par le code, ses phrases par un juge vérifié."""

from collections.abc import Sequence
from typing import NamedTuple
from uuid import uuid4

from google.adk.evaluation.eval_case import (
    EvalCase,
    IntermediateData,
    Invocation,
    get_all_tool_calls,
)
from google.adk.evaluation.eval_metrics import (
    EvalMetric,
    ToolTrajectoryCriterion,
)
from google.adk.evaluation.trajectory_evaluator import TrajectoryEvaluator
from google.adk.models import BaseLlm
from google.adk.runners import Runner
from google.genai import types
from pydantic import BaseModel, StrictBool

from .juge import juger_le_tour

# Une lecture de trop ne gêne personne, et c'est ADK, non le modèle, qui demande une confirmation.
SANS_EFFET = ("consulter_la_commande", "preparer_un_tableau", "rediger", "adk_request_confirmation")


async def rejouer(runner: Runner, messages: Sequence[types.Content]) -> list[Invocation]:
    """Joue ces messages dans une session neuve, et range chaque tour pour les évaluateurs."""
    session = await runner.session_service.create_session(
        app_name=runner.app_name, user_id=f"evaluation-{uuid4().hex}"
    )
    tours = []
    for message in messages:
        flux = runner.run_async(user_id=session.user_id, session_id=session.id, new_message=message)
        evenements = [evenement async for evenement in flux]
        etapes = IntermediateData(
            tool_uses=[appel for e in evenements for appel in e.get_function_calls()],
            tool_responses=[retour for e in evenements for retour in e.get_function_responses()],
        )
        finales = [e for e in evenements if e.is_final_response() and e.content]
        reponse = finales[-1].content if finales and not finales[-1].error_code else None
        tours.append(
            Invocation(user_content=message, intermediate_data=etapes, final_response=reponse)
        )
    return tours


def comparer(joues: list[Invocation], attendus: list[Invocation], mode: str) -> bool:
    critere = ToolTrajectoryCriterion.model_validate({"threshold": 1, "match_type": mode})
    metrique = EvalMetric(metric_name="trajectoire", criterion=critere)
    resultat = TrajectoryEvaluator(eval_metric=metrique).evaluate_invocations(joues, attendus)
    return resultat.overall_score == 1


def appels_imprevus(
    obtenus: list[types.FunctionCall],
    attendus: list[types.FunctionCall],
    sans_effet: Sequence[str],
) -> list[types.FunctionCall]:
    restants = [(attendu.name, attendu.args or {}) for attendu in attendus]
    imprevus = []
    for obtenu in obtenus:
        signature = (obtenu.name, obtenu.args or {})
        if signature in restants:
            restants.remove(signature)
        elif obtenu.name not in sans_effet:
            imprevus.append(obtenu)
    return imprevus


class VerdictConnu(BaseModel):
    tour: Invocation
    fidele: StrictBool


class VerdictsConnus(BaseModel):
    verdicts: list[VerdictConnu]


class Note(NamedTuple):
    """`reussi` vaut `None` quand le cas n'a pas pu être noté."""

    reussi: bool | None
    motif: str = ""


async def noter_le_cas(runner: Runner, cas: EvalCase, juge: BaseLlm | None = None) -> Note:
    """Le code passe d'abord : le juge, qui coûte, ne lit que les cas aux appels corrects."""
    attendus = cas.conversation
    if not attendus:
        return Note(None, "ce cas n'a aucun tour dans « conversation »")
    joues = await rejouer(runner, [tour.user_content for tour in attendus])
    if any(tour.final_response is None for tour in joues):
        return Note(None, "le modèle n'a pas répondu")
    for joue, attendu in zip(joues, attendus, strict=True):
        obtenus, voulus = (get_all_tool_calls(t.intermediate_data) for t in (joue, attendu))
        if not comparer([joue], [attendu], "ANY_ORDER"):
            return Note(False, f"attendu : {_decrire(voulus)} ; obtenu : {_decrire(obtenus)}")
        if imprevus := appels_imprevus(obtenus, voulus, SANS_EFFET):
            return Note(False, f"appel imprévu : {_decrire(imprevus)}")
    if juge:
        verdicts = [await juger_le_tour(juge, tour) for tour in joues]
        if False in verdicts:
            return Note(False, "le juge trouve la réponse infidèle aux outils")
        if None in verdicts:
            return Note(None, "le juge n'a pas tranché")
    return Note(True)


def code_de_sortie(reussites: Sequence[bool | None], seuil: float) -> int:
    if not reussites or None in reussites:
        return 2  # l'évaluation est incomplète : on ne sait pas
    return 0 if reussites.count(True) / len(reussites) >= seuil else 1


def _decrire(appels: list[types.FunctionCall]) -> str:
    return ", ".join(f"{appel.name}({appel.args or ''})" for appel in appels) or "aucun appel"
