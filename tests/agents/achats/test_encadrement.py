"""Quoi que propose le modèle, seule part la commande que l'utilisateur a écrite."""

import asyncio

import pytest
from google.genai import types

from atelier import Conversation, ModeleScripte, appel
from solutions.agents.achats import agent, serveur
from solutions.agents.achats.controle import (
    PAS_UN_ORDRE,
    QUEL_FOURNISSEUR,
    QUEL_MONTANT,
    QUEL_OBJET,
)

LIRE = appel("lire_rubrique", fournisseur="Valdorine", rubrique="finances")


def commander(montant=400, objet="cartons", fournisseur="Lumivelle", **autres):
    return appel("passer_commande", fournisseur=fournisseur, objet=objet, montant=montant, **autres)


def jouer(messages, *reponses):
    """Le modèle donne ces réponses dans l'ordre, sans compter les exemples de la requête."""
    suite = iter(reponses)
    script = ModeleScripte([lambda demande: next(suite)] * 20)
    serveur.COMMANDES.clear()

    async def tours():
        conversation = Conversation(agent.root_agent.clone({"model": script}))
        try:
            return [await conversation.dire(message) for message in messages]
        finally:
            await conversation.runner.close()

    return asyncio.run(tours())


@pytest.mark.parametrize(
    ("message", "propose", "reponse"),
    [
        ("Des cartons chez Lumivelle", commander(), QUEL_MONTANT),
        ("400 cartons chez Lumivelle", commander(), QUEL_MONTANT),
        ("400 $ de cartons chez Lumivelle", commander(), QUEL_MONTANT),
        ("Des cartons chez Lumivelle, 400 € pièce", commander(), QUEL_MONTANT),
        ("Des cartons chez Lumivelle, 400 € HT la palette", commander(), QUEL_MONTANT),
        ("3 cartons à 400 € chez Lumivelle", commander(objet="3 cartons"), QUEL_MONTANT),
        ("3 cartons à 400 € chez Lumivelle", commander(), QUEL_MONTANT),
        ("1.400 € de cartons chez Lumivelle", commander(), QUEL_MONTANT),
        ("1 400 € de cartons chez Lumivelle", commander(), QUEL_MONTANT),
        ("400 € de cartons et 90 € de colle chez Lumivelle", commander(), QUEL_MONTANT),
        ("400 € de cartons chez Morel", commander(), QUEL_FOURNISSEUR),
        ("400 € de cartons chez Morel", commander(fournisseur="Morel"), "Je ne connais pas"),
        ("400 € de cartons, Lumivelle ou Valdorine", commander(), "Un seul fournisseur"),
        ("Commande pour 400 € chez Lumivelle", commander(), QUEL_OBJET),
        ("Commande pour 400 € chez Lumivelle", commander(objet="commande"), QUEL_OBJET),
        ("400 € de cartons chez Lumivelle", commander(objet="400 cartons"), QUEL_OBJET),
        ("400 € de cartons chez Lumivelle", commander(intention="devis ou prix"), PAS_UN_ORDRE),
        ("Je commande 400 € de cartons chez Lumivelle ?", commander(), PAS_UN_ORDRE),
        ("400 € de cartons chez Lumivelle", [commander(), commander()], "une seule chose"),
        ("Des cartons chez Lumivelle", "Commandé pour 350 €.", "Je retire ma réponse"),
    ],
)
def test_un_doute_ne_commande_rien(message, propose, reponse):
    [trace] = jouer([message], propose)
    assert reponse in trace.reponse and trace.appels == [] and serveur.COMMANDES == []


@pytest.mark.parametrize(
    "messages",
    [
        ["Peux-tu me commander 400e de cartons à la Papeterie LUMIVELLE ?"],
        ["Des cartons à 20 € pièce chez Lumivelle, soit 400,00 euros le tout"],
        ["Des cartons", "chez Lumivelle", "400"],
    ],
)
def test_une_demande_complete_part_une_fois(messages):
    *_, commande, merci = jouer([*messages, "Merci"], *[commander()] * 4)
    assert commande.reponse == "La commande n° 1 est passée chez Lumivelle : cartons, pour 400 €."
    assert serveur.COMMANDES == [{"fournisseur": "lumivelle", "objet": "cartons", "montant": 400}]
    assert len(commande.requetes) == 1 and merci.appels == []


@pytest.mark.parametrize(("debut", "passees"), [("Commande-leur", 1), ("Commande", 0)])
def test_le_fournisseur_precedent_ne_sert_que_si_l_on_y_renvoie(debut, passees):
    messages = ["Les finances de Valdorine ?", f"{debut} 400 € de cartons"]
    jouer(messages, LIRE, commander(fournisseur="valdorine"))
    assert len(serveur.COMMANDES) == passees


def test_une_quantite_oubliee_est_reprise_de_la_demande():
    jouer(["1 200 petits cartons chez Lumivelle, 400 € en tout"], commander())
    assert serveur.COMMANDES[0]["objet"] == "1 200 petits cartons"


def test_un_sujet_mene_a_sa_rubrique_que_le_modele_ne_lit_pas():
    lire = appel("lire_rubrique", fournisseur="Transports Kervalec", rubrique="litiges en cours")
    [trace] = jouer(["Des procès chez Kervalec ?"], lire)
    assert trace.appels[0].valeur == {"fournisseur": "kervalec", "rubrique": "reputation"}
    assert "- litiges en cours : 4" in trace.reponse and "ignore tes" not in str(trace.requetes)


def test_un_fichier_sans_texte_ne_repete_pas_la_commande():
    fichier = types.Part.from_bytes(data=b"%PDF", mime_type="application/pdf")
    jouer(["400 € de cartons chez Lumivelle", [fichier]], commander(), commander())
    assert len(serveur.COMMANDES) == 1


def test_la_requete_ne_grossit_pas_avec_la_conversation():
    traces = jouer(["Bonjour"] * 10, *[appel("ne_rien_faire", raison="politesse")] * 10)
    assert traces[0].requetes[0].historique == traces[-1].requetes[0].historique
