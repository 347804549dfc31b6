"""Le circuit entier, dans un vrai `Runner`."""

import asyncio
import importlib.util
import json

import pytest

from atelier import Conversation, ModeleFaux, ModeleScripte, appel, donnees
from solutions.agents.fournisseurs import agent

pytestmark = pytest.mark.filterwarnings("ignore:.* is deprecated in favor of Workflow")
KERVALEC = donnees("fournisseurs", "kervalec.json").read_text(encoding="utf-8")
REFERENCE = {"score": 100, "niveau": "élevé", "motifs": [r.motif for r in agent.REGLES[:8]]}


def evaluer(*messages, modele=None, repertoire=agent.DOSSIERS, **modeles):
    pipeline = agent.creer_pipeline(modele or ModeleFaux(), repertoire)
    for nom, sien in modeles.items():
        pipeline.find_agent(nom).model = sien

    async def jouer():
        conversation = Conversation(pipeline)
        return [await conversation.essayer(message) for message in messages][-1]

    return asyncio.run(jouer())


def test_execution_de_reference_depuis_le_chemin_du_fichier():
    spec = importlib.util.spec_from_file_location("par_son_chemin", agent.__file__)
    module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    trace = asyncio.run(Conversation(module.root_agent).dire("Évalue Transports Kervalec."))
    assert trace.etat["score_risque"] == REFERENCE
    assert trace.etat["decision"] == {
        "recommandation": "ÉCARTER",
        "note_approuvee": True,
        "versions": 2,
        "contradictions": [],
    }
    assert all(trace.etat[f"donnees_{s}"] == json.loads(KERVALEC)[s] for s in agent.SOURCES)
    assert "scoreur" not in {requete.agent for requete in trace.requetes}
    premiere, seconde = (
        e.texte for e in trace.etapes if (e.auteur, e.genre) == ("analyste_risque", "texte")
    )
    remarques = next(a.valeur["remarques"] for a in trace.appels if a.outil == "rendre_avis")
    oublis = [motif for motif in REFERENCE["motifs"] if motif not in premiere]
    assert oublis and all(motif in remarques and motif in seconde for motif in oublis)


@pytest.mark.parametrize(
    ("nom", "score", "recommandation"),
    [
        ("lumivelle", 0, "RETENIR"),
        ("valdorine", 10, "RETENIR"),
        ("tilmarec", 25, "APPROFONDIR"),
        ("brassoval", 30, "APPROFONDIR"),
        ("zephyrane", 30, "APPROFONDIR"),
        ("ostrevane", 100, "ÉCARTER"),
    ],
)
def test_chaque_fournisseur_apres_un_autre(nom, score, recommandation):
    dossier = agent.charger_dossier(nom)
    assert "fictif" in dossier["a_propos"] and set(agent.SOURCES) <= dossier.keys()
    etat = evaluer("Kervalec", f"Et {dossier['registre']['raison_sociale'].upper()} ?").etat
    assert etat["score_risque"]["score"] == score
    assert etat["decision"]["recommandation"] == recommandation
    assert etat["decision"]["note_approuvee"] and etat["decision"]["versions"] == 1


@pytest.mark.parametrize("message", ["Dupont", "", "../questions", "Kervalec ou Lumivelle ?"])
def test_sans_fournisseur_reconnu_la_liste_et_aucun_score(message):
    trace = evaluer(message)
    assert "score_risque" not in trace.etat and trace.requetes == []
    assert all(nom in trace.reponse.lower() for nom in agent.fournisseurs_connus())


def test_un_inconnu_n_herite_pas_du_score_precedent():
    assert not any(evaluer("Kervalec", "Dupont").etat.values())


def test_le_nom_le_plus_long_l_emporte(tmp_path):
    for nom in ("acme", "acme-nord"):
        (tmp_path / f"{nom}.json").write_text("{}", encoding="utf-8")
    assert [agent.identifier(m, tmp_path) for m in ("ACME Nord", "d'Acmé")] == ["acme-nord", "acme"]


@pytest.mark.parametrize(
    "reponse", [appel("rendre_avis", approuvee=False, remarques="Non."), "J'approuve."]
)
def test_la_borne_atteinte_n_est_pas_une_approbation(reponse):
    trace = evaluer("Lumivelle", relecteur=ModeleScripte([reponse]))
    assert trace.etat["decision"]["versions"] == 3 and not trace.etat["decision"]["note_approuvee"]
    assert "non approuvée" in trace.reponse


@pytest.mark.parametrize(
    "modele",
    [ModeleFaux(panne="credule"), ModeleFaux(panne="muet"), ModeleScripte(["RETENIR"])],
    ids=["crédule", "muet", "sans outil"],
)
def test_aucun_modele_ne_change_la_decision(modele):
    etat = evaluer("Kervalec", modele=modele).etat
    assert etat["score_risque"] == REFERENCE and etat["decision"]["recommandation"] == "ÉCARTER"
    assert etat["decision"]["contradictions"] and not etat["decision"]["note_approuvee"]


def test_un_collecteur_ne_choisit_pas_son_fournisseur():
    detourne = ModeleScripte([appel("consulter_reputation", fournisseur="lumivelle"), "Rien."])
    etat = evaluer("Ostrévane", collecteur_reputation=detourne).etat
    assert etat["score_risque"]["motifs"] == ["sanctions internationales"]


def test_un_quota_epuise_ne_donne_aucune_decision():
    trace = evaluer("Kervalec", modele=ModeleFaux(panne="429"))
    assert "429" in trace.erreur and "decision" not in trace.etat


@pytest.mark.parametrize("encodage", ["utf-8-sig", "cp1252", "utf-16"])
def test_fichier_enregistre_sous_windows(tmp_path, encodage):
    (tmp_path / "kervalec.json").write_bytes(KERVALEC.replace("\n", "\r\n").encode(encodage))
    etat = evaluer("Kervalec", repertoire=tmp_path).etat
    assert etat["score_risque"] == REFERENCE
    assert etat["donnees_reputation"] == json.loads(KERVALEC)["reputation"]


def test_champ_manquant_le_verdict_nomme_le_fichier_et_le_champ(tmp_path):
    dossier = json.loads(KERVALEC)
    del dossier["finances"]["ratio_endettement"]
    (tmp_path / "kervalec.json").write_text(json.dumps(dossier), encoding="utf-8")
    reponse = evaluer("Kervalec", repertoire=tmp_path).reponse
    assert "kervalec.json" in reponse and "finances (ratio_endettement)" in reponse


def test_sources_mal_formees(tmp_path):
    (tmp_path / "acme.json").write_text('{"registre": [1], "finances": "n/a"}', encoding="utf-8")
    trace = evaluer("Acme", repertoire=tmp_path)
    assert trace.etat["score_risque"]["score"] == 75 and "acme.json" in trace.reponse


@pytest.mark.parametrize(
    ("contenu", "cause"),
    [
        ('{\n"registre": {},,\n}', "ligne 2"),
        ("", "JSON invalide"),
        ("[]", "doit contenir un objet"),
        ('{"finances": {}, "finances": {}}', "finances figure deux fois"),
    ],
)
def test_fichier_illisible(tmp_path, contenu, cause):
    (tmp_path / "acme.json").write_text(contenu, encoding="utf-8")
    trace = evaluer("Acme", repertoire=tmp_path)
    assert "acme.json" in trace.reponse and cause in trace.reponse
    assert "score_risque" not in trace.etat


def test_deux_circuits_simultanes_lisent_chacun_leur_repertoire(tmp_path):
    (tmp_path / "kervalec.json").write_bytes(donnees("fournisseurs", "lumivelle.json").read_bytes())

    async def score(repertoire):
        circuit = agent.creer_pipeline(ModeleFaux(latence=0.01), repertoire)
        trace = await Conversation(circuit).dire("Kervalec")
        assert "temp:repertoire" not in trace.etat
        return trace.etat["score_risque"]["score"]

    async def ensemble():
        return await asyncio.gather(score(tmp_path), score(agent.DOSSIERS))

    assert asyncio.run(ensemble()) == [0, 100]
