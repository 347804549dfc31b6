import asyncio
from types import SimpleNamespace

import pytest
from google.adk.sessions import InMemorySessionService
from hypothesis import given
from hypothesis import strategies as st

from atelier import Conversation, ModeleFaux, ModeleScripte, appel
from atelier.cours import donnees
from atelier.socle.erreurs import ErreurAtelier
from cours.regles import _banque
from cours.regles._banque import questions
from solutions.agents.tuteur.agent import (
    INSTRUCTION,
    ajuster_niveau,
    definir_niveau,
    enregistrer_reponse,
    root_agent,
)


@pytest.mark.parametrize(
    ("niveau", "serie", "attendu"),
    [
        (2, [], (2, [])),
        (2, [True], (2, [True])),
        (2, [False, True, True], (3, [])),
        (2, [False, False], (1, [])),
        (2, [True, True, False], (2, [True, False])),
        (5, [True, True, True], (5, [True, True])),
        (1, [False, False], (1, [False, False])),
    ],
)
def test_regle(niveau, serie, attendu):
    assert ajuster_niveau(niveau, serie) == attendu


@given(st.lists(st.tuples(st.sampled_from("abcdefgh"), st.booleans())))
def test_la_fiche_reste_coherente(reponses):
    contexte = SimpleNamespace(state={})
    for total, (notion, correcte) in enumerate(reponses, 1):
        enregistrer_reponse("sql", notion, correcte, contexte)
        fiche = contexte.state["user:progression"]["sql"]
        assert 1 <= fiche["niveau"] <= 5 and fiche["total"] == total
        assert len(set(fiche["a_revoir"])) == len(fiche["a_revoir"]) <= 5
        assert (fiche["a_revoir"][-1:] == [notion]) == (notion in fiche["a_revoir"]) != correcte


def jouer(*script):
    agent = root_agent.clone({"model": ModeleScripte([*script, "Fini."])})
    return asyncio.run(Conversation(agent).dire("Go"))


def reponse(notion, correcte, theme="python"):
    return appel("enregistrer_reponse", theme=theme, notion=notion, correcte=correcte)


def test_seance_de_reference():
    trace = jouer(
        appel("definir_niveau", theme="python", niveau=3),
        reponse("listes", True),
        reponse("tuples", True),
        reponse("décorateurs de fonction", False),
    )
    fiche = {"niveau": 4, "serie": [False], "bonnes": 2, "total": 3}
    assert trace.etat["user:progression"]["python"] == fiche | {
        "a_revoir": ["décorateurs de fonction"]
    }
    assert [r["changement"] for r in trace.resultats[1:]] == [None, "hausse", None]
    assert trace.resultats[-1]["score"] == "2/3"


def test_deux_appels_dans_le_meme_tour_comptent_tous_les_deux():
    trace = jouer(reponse("a", False), [reponse("A ", True), reponse("b", True)])
    attendu = {"niveau": 3, "serie": [], "bonnes": 2, "total": 3, "a_revoir": []}
    assert trace.etat["user:progression"] == {"python": attendu}


def test_un_seul_theme_malgre_la_graphie():
    trace = jouer(
        *(reponse("a", True, t) for t in ["Géométrie plane", " geometrie  PLANE ", "C++", "C#"])
    )
    assert [fiche["total"] for fiche in trace.etat["user:progression"].values()] == [2, 1, 1]


@pytest.mark.parametrize("niveau", [0, 6, "trois", True, 2.5, None])
def test_niveau_refuse(niveau):
    contexte = SimpleNamespace(state={})
    assert "de 1 à 5" in definir_niveau("python", niveau, contexte)["erreur"]
    assert contexte.state == {}


def test_replacer_un_eleve_garde_son_score():
    trace = jouer(reponse("a", False), appel("definir_niveau", theme="python", niveau=5))
    attendu = {"niveau": 5, "serie": [], "bonnes": 0, "total": 1, "a_revoir": ["a"]}
    assert trace.etat["user:progression"]["python"] == attendu


class Eleve:
    """Répond au faux tuteur en lisant ses questions."""

    def __init__(self, agent=root_agent, **reglages):
        self.conversation = Conversation(agent, **reglages)

    def dit(self, message):
        self.trace = asyncio.run(self.conversation.dire(message))
        return self.trace.reponse

    @property
    def question(self):
        [question] = [q for q in questions() if q.enonce in self.trace.reponse]
        return question

    def repond(self, juste):
        return self.dit(f"Je dirais {self.question.reponses[0]}." if juste else "Je ne sais pas")


@pytest.mark.parametrize("theme", ["python", "sql"])
def test_le_faux_tuteur_parcourt_les_cinq_niveaux(theme):
    eleve = Eleve()
    assert "Placement 1/2" in eleve.dit(f"Je veux réviser {theme.upper()}")
    assert "Placement 2/2" in eleve.repond(False)
    assert "niveau 1" in eleve.repond(False)
    for niveau in range(2, 6):
        eleve.repond(True)
        assert f"Vous passez au niveau {niveau}" in eleve.repond(True)


def test_conversation_puis_retour_sur_la_notion_manquee():
    service = InMemorySessionService()
    eleve = Eleve(service=service)
    assert "faux modèle" in eleve.dit("Bonjour")
    eleve.dit("python")
    eleve.repond(True)
    assert "niveau 3" in eleve.repond(False)
    posee = eleve.question
    assert posee.reponses[0] not in eleve.dit("Donne-moi la réponse")
    assert "faux modèle" in eleve.dit("Pourquoi le ciel est-il bleu ?")
    assert eleve.question == posee and not eleve.trace.appels
    eleve.repond(True)
    eleve.repond(True)
    eleve.repond(False)
    assert eleve.question.notion == "décorateurs de fonction"

    lendemain = Eleve(service=service)
    assert "niveau 4. À revoir : décorateurs de fonction" in lendemain.dit("Bonjour")
    lendemain.dit("python")
    assert lendemain.question.notion == "décorateurs de fonction"


def test_le_faux_tuteur_ne_felicite_qu_a_la_dixieme():
    compte = iter([9, 10, 11])

    def enregistrer_reponse(theme: str, notion: str, correcte: bool) -> dict:
        return {"questions_du_jour": next(compte)}

    consigne = INSTRUCTION + "À 10, dis « Bravo, 10 questions aujourd'hui ! »"
    agent = root_agent.clone({"instruction": consigne, "tools": [enregistrer_reponse]})
    eleve = Eleve(agent, etat={"user:progression": {"sql": {"niveau": 2}}})
    eleve.dit("sql")
    assert ["Bravo" in eleve.repond(True) for _ in range(3)] == [False, True, False]


def test_le_modele_se_corrige_apres_un_mauvais_argument():
    eleve = Eleve(root_agent.clone({"model": ModeleFaux(panne="mauvais-argument")}))
    eleve.dit("python")
    eleve.repond(True)
    eleve.repond(True)
    assert [a.valeur["niveau"] for a in eleve.trace.appels] == [-99, 4]
    assert eleve.trace.etat["user:progression"]["python"]["niveau"] == 4


def test_chaque_question_se_reconnait_et_se_corrige():
    banque = questions()
    assert all(sum(q.enonce in autre.enonce for autre in banque) == 1 for q in banque)
    assert [q.enonce for q in banque if not all(map(q.accepte, q.reponses))] == []
    assert [q.enonce for q in banque if q.accepte("42") or q.accepte(f"pas {q.reponses[0]}")] == []


def test_une_banque_retouchee_est_lue_ou_expliquee(tmp_path, monkeypatch):
    texte, copie = donnees("questions.json").read_text(encoding="utf-8"), tmp_path / "q.json"
    attendues = questions()
    monkeypatch.setattr(_banque, "donnees", lambda _: copie)
    copie.write_text(texte.replace('"niveau": 1', '"niveau": "1"'), encoding="utf-8-sig")
    assert questions() == attendues
    copie.write_text(texte.replace('"niveau": 1', '"niveau": null'), encoding="utf-8")
    with pytest.raises(ErreurAtelier, match="le champ « niveau »"):
        questions()
