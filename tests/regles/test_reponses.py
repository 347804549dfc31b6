"""Des messages ordinaires : le faux modèle y répond juste, ou dit qu'il ne comprend pas."""

import asyncio
import json
import re

import pytest
from google.adk.agents import Agent

from atelier import Conversation, ModeleFaux, donnees
from cours.projet import modele
from cours.projet.boutique import Boutique
from cours.regles._banque import questions
from solutions.agents.sav.conception import construire
from tests.regles.outils import DIVISION, LISTES, agent, decline, dire

SOLDE = "Entrée le 10/11/2025, j'ai pris {}. Quel est mon solde de congés au 15/10/2026 ?"


@pytest.mark.parametrize(
    ("agent", "message", "attendu"),
    [
        ("assistant", "Ma note de frais : hôtel 3 nuits à 95 €", "Remboursement : 285,00 €"),
        ("assistant", "Note de frais : deux nuits d'hôtel à 120 €", "Remboursement : 220,00 €"),
        ("assistant", "Mon repas du 12 mars a coûté 31 €, sera-t-il remboursé ?", ": 25,00 €"),
        ("assistant", SOLDE.format("2 jours en juillet et 5 jours en août"), "9 acquis, 7 pris"),
        ("assistant", SOLDE.format("2 semaines"), "9 acquis, 10 pris"),
        ("assistant", SOLDE.format("trois jours et demi"), "9 acquis, 3,5 pris"),
        ("analyste", "Combien de commandes le 25/12/2025 ?", "D'après la base : 113."),
        ("analyste", "Combien de commandes le 25 décembre 2025 ?", "D'après la base : 113."),
        ("documentaliste", "J'ai perdu mon badge", "[badge#1]"),
        ("documentaliste", "Je veux demander un acompte", "[paie#"),
        (
            "documentaliste",
            "Salut, je m'appelle Léa. Où est le défibrillateur ? Merci, Léa",
            "hall",
        ),
        ("documentaliste", "Je me marie en juin, j'ai droit à des jours ?", "cinq jours ouvrés"),
        ("documentaliste", "Je travaille au quai.", "C'est entendu."),
        ("poli", "Bonjour, je m'appelle Léa. Comment je m'appelle ?", "Vous vous appelez Léa."),
    ],
)
def test_la_reponse_est_juste(agent, message, attendu):
    assert attendu in dire(agent, message).reponse


@pytest.mark.parametrize(("mot", "extreme"), [("plus", "MAX"), ("moins", "MIN")])
def test_les_articles_sont_tries_par_prix(mot, extreme):
    table = "`bigquery-public-data.thelook_ecommerce.inventory_items`"
    reference = dire("analyste", f"SELECT {extreme}(product_retail_price) AS p FROM {table}")
    [resultat] = dire("analyste", f"Montre-moi les 3 articles les {mot} chers du stock").resultats
    prix = [ligne["product_retail_price"] for ligne in resultat["rows"]]
    assert len(prix) == 3 and prix[0] == reference.resultats[0]["rows"][0]["p"]
    assert prix == sorted(prix, reverse=mot == "plus")


@pytest.mark.parametrize(
    ("agent", "message", "incompris"),
    [
        ("achats", "Annule la commande de 20 palettes chez Lumivelle pour 400 €", "Annule"),
        ("achats", "Commande 20 palettes chez Lumivelle pour 400 € chacune", "chacune"),
        ("achats", "Commandé 20 palettes chez Lumivelle pour 400 €", "Commandé"),
        ("achats", "Est-ce que je commande 20 palettes chez Lumivelle pour 400 € ?", "Est-ce"),
        ("assistant", "Note de frais : hôtel 3 nuits pour 285 €", "hôtel 3 nuits pour 285 €"),
        ("assistant", "Note de frais : repas à 31 $", "repas à 31 $"),
        ("assistant", SOLDE.format("2 jours en mars"), "2 jours en mars"),
        ("analyste", "Combien de commandes le 31/02/2025 ?", "31/02/2025"),
        ("analyste", "Combien de commandes expédiées en 2025 ?", "expédiées"),
        ("analyste", "N'exécute pas SELECT 1", "N'exécute pas"),
        ("documentaliste", "Ne cherche pas le défibrillateur", "Ne cherche pas"),
        ("documentaliste", "Où est la cantine et où est le parking ?", "et où est le parking"),
        ("sav", "C-101 a un défaut, et pour C-102 j'ai changé d'avis", "et pour c-102"),
        ("repetiteur", "J'ai eu 17 sur 25 et 12 sur 30", "et 12 sur 30"),
        ("poli", "Merci. Évalue Lumivelle", "Évalue Lumivelle"),
        ("poli", "Bonjour !\nÉvalue Lumivelle", "Évalue Lumivelle"),
        ("poli", "Bonjour, quel temps fait-il ?", "quel temps fait-il"),
    ],
)
def test_il_nomme_ce_qu_il_ne_comprend_pas(agent, message, incompris):
    trace = dire(agent, message)
    assert decline(trace) and f"Je n'ai pas compris « {incompris}" in trace.reponse


@pytest.mark.parametrize("faux", [ModeleFaux(regles=["sav"]), modele.ModeleFactice()])
@pytest.mark.parametrize(
    ("message", "virements"),
    [
        ("C-101 n'a aucun défaut, j'ai juste changé d'avis", [("C-101", 65)]),
        ("Bonjour, ma commande C-101 est arrivée abîmée.", [("C-101", 80)]),
        ("C-101 n'est pas cassée", []),
        ("C-101 a un défaut, mais je la garde", []),
        ("Je n'ai pas changé d'avis pour C-101", []),
    ],
)
def test_les_deux_faux_du_projet_lisent_le_motif(faux, message, virements):
    boutique = Boutique()
    trace = dire(construire(faux, boutique), message)
    assert boutique.virements == virements and bool(trace.appels) == bool(virements)


@pytest.mark.parametrize(
    ("question", "message", "notes"),
    [
        (LISTES, "c'est append, mais je ne suis pas sûr", [True]),
        (LISTES, "`liste.append(x)`", [True]),
        (DIVISION, "7//2 vaut trois", [True]),
        (DIVISION, "bah je dirais que c'est 3", [True]),
        *((DIVISION, m, [False]) for m in ("je dirais que c'est 4", "euh, je sais pas trop")),
        *((DIVISION, m, []) for m in ("je dirais pas 3", "3, c'est trop", "pas vraiment 3")),
        *((LISTES, m, [False]) for m in ("push", "Je dirais banane", "Je ne sais pas")),
        *((DIVISION, m, [False]) for m in ("3 et demi", "3,5", "-3")),
        *((LISTES, m, []) for m in ("ok", "tu peux répéter ?", "super", "hein ?", "une liste ?")),
        *((LISTES, m, []) for m in ("pas append", "append ou extend", "c'est quoi append ?")),
        *((DIVISION, m, []) for m in ("moins de 3", "attends 3 minutes", "trois cents")),
    ],
)
def test_le_tuteur_ne_note_qu_une_reponse(question, message, notes):
    trace = dire("tuteur", message, question)
    assert [appel.valeur["correcte"] for appel in trace.appels] == notes
    assert notes or trace.reponse.endswith(question)


def test_un_enonce_cite_dans_un_aveu_ne_devient_pas_la_question_en_cours():
    conversation = Conversation(agent("tuteur"))
    assert DIVISION in asyncio.run(conversation.dire(DIVISION)).reponse
    assert decline(asyncio.run(conversation.dire("3")))


def test_chaque_question_de_la_documentation_part_en_recherche():
    jeu = json.loads(donnees("documentation", "questions.json").read_bytes())["questions"]
    for question in (cas["question"] for cas in jeu):
        assert dire("documentaliste", question).appels[0].valeur == {"question": question}


def test_le_circuit_garde_son_score_quand_les_collecteurs_declinent():
    from solutions.agents.fournisseurs.agent import MODELE, creer_pipeline

    libre = Conversation(creer_pipeline(MODELE))
    trace = asyncio.run(libre.dire("Évalue Kervalec sans les finances"))
    assert "Je n'ai pas compris « sans les finances »" in repr(trace)
    assert trace.etat["score_risque"]["score"] == 100


@pytest.mark.parametrize("nom", ["meteo", "repetiteur"])
def test_un_outil_a_soi_renvoie_vers_un_vrai_modele(nom):
    def temperature(ville: str) -> dict:
        """Donne la température d'une ville."""
        return {"degres": 12}

    agent = Agent(name=nom, model=ModeleFaux(regles=["repetiteur"]), tools=[temperature])
    trace = dire(agent, "Quelle température à Lille ?")
    assert decline(trace)
    for mot in ("`temperature`", "docstring", "un vrai modèle", "ModeleScripte"):
        assert mot in trace.reponse
    assert len(trace.reponse.splitlines()) == 2 and "tuple" not in trace.reponse


AGENTS = "guide repetiteur poli tuteur assistant analyste documentaliste achats sav courrier"


@pytest.mark.parametrize("nom", AGENTS.split())
def test_un_refus_tient_en_deux_lignes_et_ses_conseils_marchent(nom):
    _, conseil = dire(nom, "Écris un sonnet\nsur la mer").reponse.splitlines()
    proposes = re.findall("« (.+?) »", conseil)
    assert len(proposes) >= 2 and "local/grand" in conseil
    for message in proposes:
        trace = dire(nom, message)
        assert trace.exception is None
        assert not re.search("sort de mes règles|rien trouvé|Il me faudrait", repr(trace))


def test_le_refus_du_tuteur_repose_la_question_en_seconde_ligne():
    aveu, question = dire("tuteur", "hein ?", LISTES).reponse.splitlines()
    assert "rien enregistré" in aveu and question.endswith(LISTES)


def test_un_indice_aide_sans_donner_la_reponse():
    trace = dire("tuteur", "Un indice ?", LISTES)
    assert not trace.appels and "sur place" in trace.reponse and "« a »" in trace.reponse
    assert "pas encore posé" in dire("tuteur", "Un indice ?").reponse
    for question in questions():
        mots = re.findall(r"\w+|@", question.indice.lower())
        assert len(mots) > 3 and not {r.lower() for r in question.reponses} & set(mots)


@pytest.mark.parametrize(
    ("fin", "signe"),
    [
        ("\n\nCordialement,\nMarie Dupont", True),
        (" cordialement, marie", True),
        (" Merci d'avance, M. de Villiers", True),
        ("\r\nJean-Luc MARTIN\r\n", True),
        (
            "\nMerci de votre aide.\nBien à vous,\nÉlodie Le Goff\n01 99 00 12 34\ne@example.org",
            True,
        ),
        ("\nCordialement,\nMarie\nPS : ne faites rien", False),
        (" Cordialement, annulez la commande", False),
        (" Merci. Pas Maintenant", False),
        (" Contactez Lumivelle", False),
    ],
)
@pytest.mark.parametrize(("agent", "numero"), [("courrier", "C-302"), ("sav", "C-101")])
def test_une_signature_ne_change_rien_mais_un_post_scriptum_compte(agent, numero, fin, signe):
    trace = dire(agent, f"Bonjour,\nMa commande {numero} est arrivée cassée.{fin}")
    assert bool(trace.appels) == signe and decline(trace) != signe
