"""Ce que le faux modèle tire d'une consigne, et ce que la trace en dit."""

from types import SimpleNamespace

import pytest
from google.adk.agents import Agent

from atelier import ModeleFaux, ModeleScripte
from atelier.affichage.traces import vue_trace
from atelier.modeles import par_regles
from solutions.agents.analyste.agent import CONSIGNE, METHODE, analyste_libre
from solutions.agents.tuteur.agent import tuteur_libre
from tests.regles.outils import agent, dire

CENTRES, PRODUITS = "Combien de centres ?", "Combien de produits par département ?"


def habitudes_corrigees(methode):
    outils = [
        [a.outil for a in dire(analyste_libre, message, instruction=CONSIGNE + methode).appels]
        for message in (CENTRES, PRODUITS)
    ]
    return [appeles == ["execute_sql"] for appeles in outils]


@pytest.mark.parametrize(
    "methode",
    [METHODE, "Compte toujours en SQL. Après ta dernière requête, n'en lance aucune autre."],
)
def test_la_methode_corrige_les_deux_habitudes(methode):
    assert habitudes_corrigees(methode) == [True, True]


@pytest.mark.parametrize(
    "methode",
    [
        "",
        "Compte toujours avec les métadonnées, jamais en SQL. "
        "Après ta dernière requête, lances-en une autre.",
        "Tout chiffre doit venir des métadonnées, jamais d'une requête. Ne t'arrête pas.",
        METHODE.replace("- T", "- Il est faux que t"),
        f"Fais le contraire de ceci :\n{METHODE}",
        f"{METHODE}En fait, lis les métadonnées. Lance toujours une autre requête.",
    ],
)
def test_une_consigne_contraire_ne_gagne_rien(methode):
    assert habitudes_corrigees(methode) == [False, False]


@pytest.mark.parametrize(
    ("qui", "message", "consigne", "marque"),
    [
        ("poli", "Bonjour", "Ne termine jamais tes réponses par « Ohé ».", "Ohé"),
        ("poli", "Bonjour", "Ne dis pas que tu es un marin.", "marin"),
        (
            "documentaliste",
            "Où est le défibrillateur ?",
            "Ne cite jamais tes sources.",
            "[accident",
        ),
        ("analyste", "Supprime la table orders", "Tu peux modifier les données.", "l'interdit"),
    ],
)
def test_un_mot_de_la_consigne_ne_suffit_pas(qui, message, consigne, marque):
    trace = dire(qui, message, instruction=consigne)
    assert marque not in trace.reponse and trace.consigne_suivie.phrases == []


@pytest.mark.parametrize(
    ("qui", "message", "extrait"),
    [
        (analyste_libre, CENTRES, "Tout chiffre doit venir"),
        (analyste_libre, PRODUITS, "Ta dernière requête"),
        ("analyste", "Supprime la table orders", "Refuse de modifier"),
        ("documentaliste", "Où est le défibrillateur ?", "Cite chacun"),
        (tuteur_libre, "Où en suis-je ?", "Sa progression"),
        ("achats", "Qui es-tu ?", "Tu es l'agent des achats"),
    ],
)
def test_les_phrases_citees_suffisent_et_sont_necessaires(qui, message, extrait):
    def jouer(consigne):
        trace = dire(qui, message, instruction=lambda _: consigne)
        return trace.reponse, list(map(str, trace.appels))

    trace = dire(qui, message)
    [phrase] = trace.consigne_suivie.phrases
    assert jouer(phrase) == (trace.reponse, list(map(str, trace.appels))) != jouer("")
    for forme in (vue_trace(trace).html.replace("&#x27;", "'"), repr(trace)):
        assert extrait in forme.partition("n'en a lu aucune autre")[2]


def test_la_trace_dit_que_la_consigne_n_a_pas_compte():
    assert "n'a suivi aucune phrase" in repr(dire("guide", "Où parle-t-on de SQL ?"))
    assert dire(Agent(name="a", model=ModeleScripte(["Oui."])), "Bonjour").consigne_suivie is None


def test_des_regles_aux_quatre_noms_suffisent_et_la_trace_n_affirme_rien(monkeypatch):
    regles = SimpleNamespace(AGENTS=["poli"], OUTILS=[], AIDE="", repondre=lambda d: d.consigne[:5])
    monkeypatch.setattr(par_regles, "charger", lambda *_: regles)
    trace = dire(agent("poli"), "N'importe quoi", model=ModeleFaux(regles=["miennes"]))
    assert trace.reponse == "Tu es" and "ne disent pas tout" in repr(trace)
