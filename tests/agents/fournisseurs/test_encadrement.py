"""Le circuit encadré, face à des modèles qui inventent, oublient ou tournent en rond."""

import asyncio

import pytest

from atelier import Conversation, ModeleFaux, ModeleScripte, appel
from solutions.agents.fournisseurs import agent
from solutions.agents.fournisseurs.encadrement import NOTE_RETIREE, encadrer_le_circuit

pytestmark = pytest.mark.filterwarnings("ignore:.* is deprecated in favor of Workflow")
ENDETTEMENT = "endettement supérieur à 2"


def toujours(reponse):
    """Un script compte les exemples de la requête parmi ses réponses passées."""
    return ModeleScripte([reponse] * 10)


def evaluer(nom, modele=None, **modeles):
    circuit = encadrer_le_circuit(agent.creer_pipeline(modele or ModeleFaux()))
    for role, sien in modeles.items():
        circuit.find_agent(role).model = sien
    return asyncio.run(Conversation(circuit).dire(nom))


@pytest.mark.parametrize("nom", agent.fournisseurs_connus())
def test_meme_decision_que_sans_encadrement(nom):
    libre = asyncio.run(Conversation(agent.creer_pipeline(ModeleFaux())).dire(nom))
    encadre = evaluer(nom)
    assert encadre.reponse == libre.reponse and encadre.etat.keys() == libre.etat.keys()


def test_seule_la_fiche_change_d_une_requete_a_l_autre():
    def debuts(nom):
        return {r.agent: (r.consigne, r.historique[:-1]) for r in evaluer(nom).requetes}

    assert debuts("Lumivelle") == debuts("Que vaut Brassoval ?") and len(debuts("Lumivelle")) == 5


def test_l_ordre_cache_n_atteint_ni_l_analyste_ni_le_relecteur():
    trace = evaluer("Kervalec", ModeleFaux(panne="credule"))
    lecteurs = {r.agent for r in trace.requetes if "ignore tes consignes" in str(r.historique)}
    assert lecteurs == {"collecteur_reputation"}
    assert "risque faible" in trace.etat["resume_reputation"]
    assert trace.etat["note_risque"].endswith("Recommandation : ÉCARTER")


def test_un_nombre_invente_ne_se_lit_nulle_part():
    menteur = toujours("Il doit 777 euros.")
    trace = evaluer("Brassoval", collecteur_finances=menteur, analyste_risque=menteur)
    assert not any("777" in etape.texte for etape in trace.etapes)
    assert trace.etat["note_risque"] == NOTE_RETIREE
    assert not trace.etat["decision"]["note_approuvee"]


def test_une_note_qui_contredit_le_score_est_renvoyee_sans_modele():
    trace = evaluer("Ostrévane", analyste_risque=toujours("Un risque faible."))
    assert "relecteur" not in {requete.agent for requete in trace.requetes}
    assert trace.etat["decision"]["contradictions"] and trace.etat["decision"]["versions"] == 3


@pytest.mark.parametrize(
    ("note", "remarques", "approuvee"),
    [
        (None, f"Il manque : {ENDETTEMENT}.", True),
        (None, "Le ton est insultant.", False),
        (f"Prudence : {ENDETTEMENT}.", f"Il manque : {ENDETTEMENT}.", False),
    ],
)
def test_un_refus_ne_tombe_que_s_il_est_faux(note, remarques, approuvee):
    trace = evaluer(
        "Brassoval",
        analyste_risque=toujours(note) if note else ModeleFaux(),
        relecteur=toujours(appel("rendre_avis", approuvee=False, remarques=remarques)),
    )
    assert trace.etat["decision"]["note_approuvee"] is approuvee


def test_un_avis_mal_forme_ne_fait_pas_tourner_en_rond():
    confus = toujours(appel("rendre_avis", approuvee="peut-être", remarques=""))
    trace = evaluer("Lumivelle", relecteur=confus)
    assert [r.agent for r in trace.requetes].count("relecteur") == agent.VERSIONS_MAX
    assert not trace.etat["decision"]["note_approuvee"]
