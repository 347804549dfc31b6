"""Leçon 03 : mémoire persistante et tests."""

from collections.abc import Callable
from typing import Any

import pytest
from google.adk.sessions import InMemorySessionService
from google.adk.tools import ToolContext

from atelier.exercices import Epreuve, validation
from atelier.exercices.causes import origine
from atelier.modeles.demande import simplifier

from ._tests import confronter

Regle = Callable[[int, list[bool]], tuple[int, list[bool]]]


@validation("trois-compteurs")
async def trois_compteurs(e: Epreuve) -> None:
    outil = e.fonction("compter_indice")
    service, n = InMemorySessionService(), e.alea.randint(2, 5)
    for situation, eleve, fois, attendu in [
        (f"Après {n} indices dans la première session de Camille", "camille", n, (n, n, n)),
        ("Au premier indice de sa session suivante", "camille", 1, (1, n + 1, n + 1)),
        ("Puis au premier indice de Noé", "noe", 1, (1, 1, n + 2)),
    ]:
        with e.cas(situation):
            conversation = e.faire_appeler(outil, [{}] * fois, service=service, utilisateur=eleve)
            traces = [await conversation.dire("Un indice ?") for _ in range(fois)]
            compteurs = dict(zip(("seance", "eleve", "ecole"), attendu, strict=True))
            e.egal(traces[-1].resultats[0], compteurs, "le modèle reçoit")


async def _echoue(e: Epreuve, test: Callable[..., Any], *arguments: Any) -> bool:
    """Comme pour pytest, toute exception fait échouer un test."""
    try:
        await e.appeler(test, *arguments)
    except (Exception, pytest.fail.Exception) as exception:
        if isinstance(origine(exception), NotImplementedError):
            raise
        return True
    return False


def _regle(plancher: int = 1, erreurs: int = 2, pas: int = 1, vider: bool = True) -> Regle:
    """La règle du tuteur ; un autre réglage que celui par défaut l'abîme."""

    def ajuster_niveau(niveau: int, serie: list[bool]) -> tuple[int, list[bool]]:
        dernieres = list(serie[-2:])
        if dernieres == [True, True] and niveau < 5:
            return niveau + 1, []
        if list(serie[-erreurs:]) == [False] * erreurs and niveau > plancher:
            return niveau - pas, [] if vider else dernieres
        return niveau, dernieres

    return ajuster_niveau


@validation("tester-la-descente")
async def tester_la_descente(e: Epreuve) -> None:
    abimees = {
        "ne fait jamais descendre": _regle(plancher=5),
        "fait descendre dès la première erreur": _regle(erreurs=1),
        "fait descendre de deux niveaux": _regle(pas=2),
        "fait descendre sous le niveau 1": _regle(plancher=0),
        "ne vide pas la série en descendant": _regle(vider=False),
    }
    versions = {"Sur la vraie règle": _regle()}
    versions |= {f"Sur une règle qui {defaut}": regle for defaut, regle in abimees.items()}
    await confronter(e, "test_descente", "ajuster_niveau", versions, globale=True)


def _outil(*cles: str, direct: bool = False, decalage: int = 0) -> Callable[..., dict]:
    def definir_niveau(theme: str, niveau: int, tool_context: ToolContext) -> dict:
        """Fixe le niveau de l'élève sur un thème."""
        fiche = {"serie": [], "bonnes": 0, "total": 0, "a_revoir": []}
        etat: Any = tool_context.session.state if direct else tool_context.state
        for cle in cles:
            retenu = (niveau - 1 + decalage) % 5 + 1
            etat[cle] = etat.get(cle, {}) | {simplifier(theme): {"niveau": retenu} | fiche}
        return {"theme": simplifier(theme), "niveau": niveau}

    return definir_niveau


@validation("tester-la-memoire")
async def tester_la_memoire(e: Epreuve) -> None:
    test = e.fonction("verifier_memoire")
    with e.cas("Avec le bon outil", "un test qui passe"):
        await e.appeler(test, _outil("user:progression"))
    if not e.joues[-1].reussi:
        return
    for defaut, outil in {
        "range la fiche dans la session, sans préfixe": _outil("progression"),
        "écrit directement dans `session.state`": _outil("user:progression", direct=True),
        "enregistre un autre niveau": _outil("user:progression", decalage=e.alea.randint(1, 4)),
        "recopie aussi la fiche sous une clé `app:`": _outil(
            "user:progression", "app:derniere_fiche"
        ),
    }.items():
        with e.cas(f"Avec un outil qui {defaut}"):
            e.exiger(await _echoue(e, test, outil), "votre test passe", "un `assert` qui échoue")
