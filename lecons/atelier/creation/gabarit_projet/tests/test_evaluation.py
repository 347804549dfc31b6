"""Le jeu d'évaluation, joué sur les réponses enregistrées d'un vrai modèle."""

from pathlib import Path

from conversation import converser
from google.adk.evaluation.eval_case import IntermediateData, Invocation
from google.adk.evaluation.eval_set import EvalSet
from google.adk.evaluation.trajectory_evaluator import TrajectoryEvaluator

from mon_agent.agent import creer_app

JEU = Path(__file__).with_name("cas.evalset.json")
# La part des cas où l'agent doit faire exactement les appels d'outils attendus.
SEUIL = 1.0


def evaluer(modele, cas):
    """Les appels d'outils de ce cas, et s'ils sont ceux qu'il attend à chaque tour."""
    messages = [attendu.user_content for attendu in cas.conversation]
    etat = cas.session_input.state if cas.session_input else None
    tours = converser(creer_app(modele), *messages, etat=etat)
    obtenus = [
        Invocation(user_content=message, intermediate_data=IntermediateData(tool_uses=tour.appels))
        for message, tour in zip(messages, tours, strict=True)
    ]
    note = TrajectoryEvaluator(threshold=1).evaluate_invocations(obtenus, cas.conversation)
    return [(a.name, a.args) for tour in tours for a in tour.appels], note.overall_score == 1


def test_evaluation(modele_enregistre):
    jeu = EvalSet.model_validate_json(JEU.read_bytes())
    echecs = []
    for cas in jeu.eval_cases:
        appels, reussi = evaluer(modele_enregistre, cas)
        if not reussi:
            echecs.append(f"{cas.eval_id} : {appels or 'aucun appel'}")
    reussis, total = len(jeu.eval_cases) - len(echecs), len(jeu.eval_cases)
    print(f"Cas réussis : {reussis} sur {total}.", *echecs, sep="\n")
    assert reussis / total >= SEUIL
