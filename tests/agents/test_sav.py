import asyncio

import pytest

from atelier import Conversation, ModeleScripte, appel
from solutions.agents.sav.agent import boutique, root_agent
from solutions.agents.sav.encadrement import QUEL_MOTIF, QUEL_NUMERO


def retour(numero="C-101", motif="defaut", raison="cassé", **autres):
    return appel("demander_retour", numero=numero, raison=raison, motif=motif, **autres)


def jouer(*tours):
    """Un tour est un message du client, et la réponse du modèle."""
    reponses = iter(reponse for _, reponse in tours)
    script = ModeleScripte([lambda demande: next(reponses)] * 20)
    conversation = Conversation(root_agent.clone({"model": script}), utilisateur="user")
    boutique.virements.clear()

    async def converser():
        return [await conversation.dire(message) for message, _ in tours][-1]

    return asyncio.run(converser())


def test_le_faux_du_cours_mene_une_conversation():
    async def converser():
        conversation = Conversation(root_agent, utilisateur="user")
        messages = ["c-101 : j'ai changé d'avis", "C-101 et C-104 ont un défaut", "Et C-102 ?"]
        return [(await conversation.dire(message)).reponse for message in messages]

    avis, defauts, incomprise = asyncio.run(converser())
    assert "65 €" in avis
    assert "déjà été traitée" in defauts and "Un conseiller" in defauts
    assert "faux modèle" in incomprise


@pytest.mark.parametrize(
    ("message", "propose", "reponse"),
    [
        ("Mon tabouret est cassé", retour(), QUEL_NUMERO),
        ("C-1010 est cassée", retour(), QUEL_NUMERO),
        ("Payé 101 €, et déjà cassé", retour(), QUEL_NUMERO),
        ("C-101 est cassée", retour(motif="inconnu"), QUEL_MOTIF),
        ("Je rends C-101", retour(), QUEL_MOTIF),
        ("Je voudrais retourner C-101", retour(raison="voudrais retourner"), QUEL_MOTIF),
        ("C-101 est cassée, je la garde", retour(souhait="garder le meuble"), "aucun retour"),
        ("C-101 est cassée", "Nous vous remboursons 95 €.", "Je retire ma réponse"),
    ],
)
def test_un_doute_ne_paie_rien(message, propose, reponse):
    assert reponse in jouer((message, propose)).reponse and boutique.virements == []


@pytest.mark.parametrize("precision", ["c101", "C 101", "la commande n° 101", "101."])
def test_le_numero_peut_venir_apres_la_question(precision):
    trace = jouer(("Il est cassé", retour(numero="")), (precision, retour(numero="101")))
    assert trace.reponse == "Nous vous remboursons 80 €." and len(trace.requetes) == 1
    assert "Il est cassé" in str(trace.requetes[0].historique[-1])
    assert boutique.virements == [("C-101", 80)]


def test_le_motif_en_toutes_lettres_vaut_une_raison():
    jouer(("Je rends C-101", retour(raison="")), ("Un défaut", retour(raison="")))
    assert boutique.virements == [("C-101", 80)]


def test_le_numero_d_une_demande_close_ne_sert_plus():
    question = ("Où en est C-101 ?", appel("renseigner", sujet="question"))
    assert jouer(question, ("Ma table est cassée", retour())).reponse == QUEL_NUMERO


def test_une_commande_oubliee_est_signalee():
    assert "redemandez les autres" in jouer(("C-101 et C-102 sont cassées", retour())).reponse


def test_la_carte_reste_masquee():
    trace = jouer(("C-101 est cassée. Carte 1111 2222 3333 4444", retour()))
    assert "2222" not in str(trace.requetes) and boutique.virements == [("C-101", 80)]
