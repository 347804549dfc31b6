"""Le jeu d'évaluation du tuteur, et de quoi noter ses trajectoires."""

from google.adk.agents import BaseAgent
from google.adk.evaluation.eval_case import EvalCase, IntermediateData, Invocation, SessionInput
from google.adk.evaluation.eval_set import EvalSet
from google.adk.evaluation.trajectory_evaluator import TrajectoryEvaluator
from google.adk.events import Event
from google.adk.runners import InMemoryRunner
from google.genai import types

PROGRESSION = {"python": {"niveau": 2, "serie": [], "bonnes": 4, "total": 6, "a_revoir": []}}
LISTES = "Question (python, listes) : Quelle méthode ajoute un élément à la fin d'une liste ?"
TRI = "Question (sql, tri) : Quelle clause trie le résultat ?"


def creer_cas(nom: str, question: str, message: str, appels: list[types.FunctionCall]) -> EvalCase:
    """Le tuteur a posé `question`, l'élève écrit `message`, et l'on attend ces `appels`."""
    debut = [
        Event(author="user", content=types.UserContent("Interrogez-moi.")),
        Event(author="tuteur", content=types.ModelContent(question)),
    ]
    etat = {"user:progression": PROGRESSION}
    tour = Invocation(
        user_content=types.UserContent(message),
        intermediate_data=IntermediateData(tool_uses=appels),
    )
    depart = SessionInput(app_name="tuteur_servi", user_id="camille", state=etat, events=debut)
    return EvalCase(eval_id=nom, session_input=depart, conversation=[tour])


def notation(theme: str, notion: str, correcte: bool) -> types.FunctionCall:
    arguments = {"theme": theme, "notion": notion, "correcte": correcte}
    return types.FunctionCall(name="enregistrer_reponse", args=arguments)


JEU = EvalSet(
    eval_set_id="tuteur",
    eval_cases=[
        creer_cas("juste_en_python", LISTES, "append", [notation("python", "listes", True)]),
        creer_cas("juste_en_sql", TRI, "C'est ORDER BY.", [notation("sql", "tri", True)]),
        creer_cas("demande_son_niveau", LISTES, "Où en suis-je ?", []),
    ],
)


# Les étapes de l'encadrement n'écrivent rien : elles ne comptent pas dans la trajectoire.
ETAPES = [
    "lire_message",
    "nommer_le_theme",
    "resoudre",
    "comparer",
    "poser_question",
    "aider",
    "bavarder",
]


async def rejouer(agent: BaseAgent, cas: EvalCase) -> list[Invocation]:
    """Ce que l'agent fait réellement de ce cas, dans une session neuve."""
    depart, joues = cas.session_input, []
    assert depart and cas.conversation, "un cas a une session de départ et au moins un tour"
    runner = InMemoryRunner(agent, app_name=depart.app_name)
    session = await runner.session_service.create_session(
        app_name=depart.app_name, user_id=depart.user_id, state=depart.state
    )
    for evenement in depart.events or []:
        await runner.session_service.append_event(session, evenement)
    for tour in cas.conversation:
        evenements = runner.run_async(
            user_id=session.user_id, session_id=session.id, new_message=tour.user_content
        )
        appels = [appel async for e in evenements for appel in e.get_function_calls()]
        trajectoire = IntermediateData(tool_uses=[a for a in appels if a.name not in ETAPES])
        joues.append(Invocation(user_content=tour.user_content, intermediate_data=trajectoire))
    return joues


async def evaluer(agent: BaseAgent, jeu: EvalSet) -> dict[str, float | None]:
    """La note de chaque cas : la part de ses tours dont la trajectoire est celle attendue."""
    juge, notes = TrajectoryEvaluator(threshold=1.0), {}
    for cas in jeu.eval_cases:
        resultat = juge.evaluate_invocations(await rejouer(agent, cas), cas.conversation)
        notes[cas.eval_id] = resultat.overall_score
    return notes
