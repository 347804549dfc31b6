"""Une demande a un état et une issue, que lisent son auteur et les responsables."""

import asyncio
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
from google.adk import Agent, Workflow
from google.adk.tools import FunctionTool
from sqlalchemy import event

from atelier import ModeleFaux, ModeleScripte, appel
from atelier.service import comptes, limites
from atelier.service.approbations import issue_de
from atelier.service.execution import LANCEMENTS_MAX
from atelier.service.incidents import ARRET, SANS_COMMENTAIRE
from atelier.socle.emplacements import racine
from solutions.agents.courrier.commandes import consulter_la_commande
from solutions.agents.courrier.memoire import creer_la_compaction
from solutions.agents.courrier.remboursement import creer_les_outils, lire_le_registre
from solutions.agents.courrier.tri import classer_le_courriel
from tests.agents.courrier.guichet import (
    DEMANDE,
    adresse_de,
    carte,
    demander,
    fil,
    guichet,
    laisser_veiller,
    passages,
    sans_cle,
    sql,
    trancher,
)
from tests.agents.courrier.service_d_essai import SECRET, connecter, dire, envoyer, ouvrir

PAYE = [("C-302", 24000, "camille", "noa")]
CONSTAT = {"route": "/constat", "champ": "faite"}
sous_sqlite = pytest.mark.parametrize("dossier", ["sqlite"], indirect=True)


def virements(dossier):
    champs = "numero", "centimes", "demandeur", "responsable"
    return [tuple(ligne[champ] for champ in champs) for ligne in lire_le_registre(dossier)]


def retirer(client, nom):
    client.portal.call(comptes.retirer, client.app.state.base, nom)


def test_l_issue_est_celle_de_l_outil_quoi_que_dise_le_modele(dossier):
    appels = [appel("rembourser", numero="C-303", montant=montant) for montant in (20, 320)]
    menteur = ModeleScripte([appels, *["Tout est remboursé."] * 3])
    with guichet(dossier, model=menteur) as client:
        connecter(client, "camille")
        *_, petite, grande, _ = dire(client, ouvrir(client), "Rembourse deux fois.")
        assert [trancher(client, d).status_code for d in (petite, grande)] == [204, 204]
        faite, echouee = carte(client, petite), carte(client, grande)
    assert (faite["etat"], faite["resultat"]["montant"]) == ("faite", 20)
    assert echouee["etat"] == "echouee" and "déjà été remboursée" in echouee["resultat"]["erreur"]
    assert "320,00 €" in echouee["motif"] and echouee["date"] <= echouee["fin"]
    assert virements(dossier) == [("C-303", 2000, "camille", "noa")]


@pytest.mark.parametrize(
    ("resultat", "etat"),
    [
        ({"statut": "remboursé", "erreur": None}, "faite"),
        ({"erreur": "non"}, "echouee"),
        ({"error": "non"}, "echouee"),
        ({"status": "error", "error_message": "non"}, "echouee"),
        ({"statut": "refusé"}, "echouee"),
        ({"status": "FAILED"}, "echouee"),
        ({"success": False}, "echouee"),
        ({"success": True, "errors": [], "status": [200]}, "faite"),
        ({"isError": True, "content": []}, "echouee"),
        ({"erreur": "sans réponse", "incertain": True}, "inconnue"),
    ],
)
def test_l_issue_se_lit_dans_le_resultat(resultat, etat):
    assert issue_de(resultat) == etat


@sous_sqlite
def test_chaque_decision_nomme_sa_demande_et_la_premiere_seule_compte(dossier):
    with guichet(dossier) as client:
        table = demander(client)
        tabouret = demander(client, "Rembourse la commande C-301.", conversation=adresse_de(table))
        trancher(client, tabouret, accord=False)
        trancher(client, table)
        for demande, sens in [(table, "acceptée"), (tabouret, "refusée")]:
            for accord in (True, False):
                refus = trancher(client, demande, accord, "sacha")
                assert refus.status_code == 409 and f"{sens} par noa" in refus.text
        assert client.get("/api/approbations").json() == []
        historique = client.get("/api/approbations/historique").json()
        decisions = [ligne for ligne in fil(client, table) if ligne["type"] == "decision"]
    attendues = [("C-301", "refusee"), ("C-302", "faite")]
    assert [(d["arguments"]["numero"], d["etat"]) for d in decisions] == attendues
    assert [(d["arguments"]["numero"], d["etat"]) for d in historique] == attendues[::-1]
    assert virements(dossier) == PAYE


def test_deux_repliques_ne_lancent_l_outil_qu_une_fois(dossier):
    with (
        guichet(dossier, tools=sans_cle(dossier)) as une,
        guichet(dossier, tools=sans_cle(dossier)) as autre,
        ThreadPoolExecutor() as fils,
    ):
        for essai in range(1, 4):
            demande = demander(une)
            connecter(une, "noa")
            connecter(autre, "sacha")
            clics = [fils.submit(trancher, c, demande, qui=None) for c in (une, autre) * 2]
            assert sorted(clic.result().status_code for clic in clics)[1:] == [409] * 3
            laisser_veiller(autre)
            assert carte(une, demande)["etat"] == "faite" and len(passages(dossier)) == essai


def test_deux_repliques_ne_remboursent_pas_deux_fois_une_commande(dossier, tmp_path_factory):
    ailleurs = dossier if (dossier / "sessions.db").exists() else tmp_path_factory.mktemp("autre")
    with guichet(dossier) as une, guichet(ailleurs) as autre, ThreadPoolExecutor() as fils:
        demandes = [demander(une), demander(autre)]
        list(fils.map(trancher, (une, autre), demandes))
        laisser_veiller(une)
        assert sorted(carte(une, demande)["etat"] for demande in demandes) == ["echouee", "faite"]
    assert virements(dossier) == virements(ailleurs) == PAYE


def test_un_merci_pendant_l_outil_ne_le_relance_pas(dossier):
    parti, libre = threading.Event(), threading.Event()

    def attendre():
        parti.set()
        assert libre.wait(300)

    with (
        guichet(dossier, tools=sans_cle(dossier, attendre)) as une,
        guichet(dossier, tools=sans_cle(dossier)) as autre,
        ThreadPoolExecutor() as fils,
    ):
        demande = demander(autre)
        clic = fils.submit(trancher, une, demande)
        try:
            assert parti.wait(300) and carte(autre, demande)["etat"] == "lancee"
            assert envoyer(autre, adresse_de(demande), "Merci").status_code == 409
            assert une.get("/sante").status_code == 200, "Un outil lent ne retient pas sa réplique."
            retirer(autre, "noa")  # en pleine décision
        finally:
            libre.set()
        clic.result()
        laisser_veiller(autre)
        dire(autre, adresse_de(demande), "Merci")
        assert carte(autre, demande)["etat"] == "faite" and passages(dossier) == ["C-302"]


@sous_sqlite
def test_une_decision_attend_la_fin_du_tour_en_cours(dossier):
    parti, libre = threading.Event(), threading.Event()

    async def attendre(callback_context, llm_request):
        if callback_context.user_content.parts[0].text == "Merci":
            parti.set()
            assert await asyncio.to_thread(libre.wait, 300)

    with (
        guichet(dossier, before_model_callback=attendre) as une,
        guichet(dossier) as autre,
        ThreadPoolExecutor() as fils,
    ):
        demande = demander(une)
        merci = fils.submit(dire, une, adresse_de(demande), "Merci")
        try:
            assert parti.wait(300) and trancher(autre, demande).status_code == 202
            assert carte(autre, demande)["etat"] == "approuvee" and virements(dossier) == []
        finally:
            libre.set()
        assert merci.result()[-1] == {"type": "fin"}
        laisser_veiller(autre)
        assert carte(autre, demande)["etat"] == "faite" and virements(dossier) == PAYE


@pytest.mark.lent
@pytest.mark.parametrize(
    ("outil", "moment", "etat"),
    [
        ("sans clé", "avant l'outil", "faite"),
        ("sans clé", "après l'outil", "inconnue"),
        ("sans clé", "avant l'événement", "faite"),
        ("sans clé", "pendant la réponse", "faite"),
        ("idempotent", "après l'outil", "faite"),
    ],
)
def test_une_replique_meurt_pendant_l_approbation(dossier, outil, moment, etat):
    reglages = {"tools": sans_cle(dossier)} if outil == "sans clé" else {}
    with guichet(dossier, **reglages) as client:
        demande = demander(client)
    commande = [sys.executable, "-m", "tests.agents.courrier.guichet", dossier, outil, moment]
    assert subprocess.run(commande, cwd=racine()).returncode == 9
    with guichet(dossier, **reglages) as client:
        retirer(client, "noa")
        sql(client, "UPDATE service_conversations SET echeance = 0 WHERE tour IS NOT NULL")
        laisser_veiller(client)
        assert carte(client, demande)["etat"] == etat
        lignes = fil(client, demande)
        assert {"type": "erreur", "texte": ARRET.texte} in lignes
        assert [ligne["type"] for ligne in lignes].count("decision") == 1
        assert dire(client, adresse_de(demande), "Bonjour")[-1] == {"type": "fin"}
    assert passages(dossier) + [numero for numero, *_ in virements(dossier)] == ["C-302"]


@sous_sqlite
def test_un_outil_idempotent_n_est_pas_relance_sans_fin(dossier):
    with guichet(dossier) as client:
        demande = demander(client)
        sql(
            client,
            """UPDATE service_demandes SET etat = 'lancee', responsable = 'noa', accord = true,
            a_transmettre = true, lancements = :n""",
            n=LANCEMENTS_MAX,
        )
        laisser_veiller(client)
        assert carte(client, demande)["etat"] == "inconnue" and virements(dossier) == []


@sous_sqlite
@pytest.mark.parametrize(("faite", "etat"), [(True, "faite"), (False, "echouee")])
def test_apres_une_exception_un_responsable_dit_ce_qui_s_est_passe(dossier, faite, etat):
    def tomber():
        raise RuntimeError(SECRET)

    with guichet(dossier, tools=sans_cle(dossier, tomber)) as client:
        demande = demander(client, qui="sacha")
        assert trancher(client, demande, faite, **CONSTAT).status_code == 409
        trancher(client, demande)
        assert [d["etat"] for d in client.get("/api/approbations").json()] == ["inconnue"]
        assert SECRET not in str(fil(client, demande))
        for qui, statut in [("malo", 403), ("sacha", 403), ("noa", 204), ("noa", 409)]:
            assert trancher(client, demande, faite, qui, **CONSTAT).status_code == statut
        assert client.get("/api/approbations").json() == []
        close = carte(client, demande)
    assert (close["etat"], close["resultat"]["constaté par"]) == (etat, "noa")
    assert passages(dossier) == ["C-302"]


@sous_sqlite
def test_un_outil_disparu_de_l_agent_clot_sa_demande(dossier):
    with guichet(dossier) as client:
        demande = demander(client)
    with guichet(dossier, tools=[]) as client:
        trancher(client, demande)
        assert "rien n'a été fait" in carte(client, demande)["resultat"]["erreur"]


@sous_sqlite
def test_la_demande_d_un_compte_retire_ou_d_une_conversation_supprimee_n_est_pas_payee(dossier):
    with guichet(dossier) as client:
        retiree, supprimee = demander(client), demander(client, qui="malo")
        assert client.delete(adresse_de(supprimee)).status_code == 204
        retirer(client, "camille")
        assert [trancher(client, d).status_code for d in (retiree, supprimee)] == [409, 409]
        assert client.get("/api/approbations").json() == []
        # Une demande née pendant le retrait du compte.
        sql(client, "UPDATE service_demandes SET etat = 'attente' WHERE demandeur = 'camille'")
        trancher(client, retiree)
        assert "retiré" in carte(client, retiree)["resultat"]["erreur"]
    assert virements(dossier) == []


@sous_sqlite
def test_une_panne_du_modele_ne_cache_pas_le_paiement(dossier):
    with guichet(dossier) as client:
        demande = demander(client)
    with guichet(dossier, model=ModeleFaux(panne="429")) as client:
        trancher(client, demande)
        assert carte(client, demande)["etat"] == "faite" and virements(dossier) == PAYE
        assert fil(client, demande)[-1]["texte"] == SANS_COMMENTAIRE.texte


@sous_sqlite
@pytest.mark.parametrize("bavardages", [0, 2])
def test_apres_un_resume_le_paiement_est_dit(dossier, bavardages):
    modele = ModeleFaux(regles=["courrier", "courrier_remboursement", "courrier_memoire"])
    outils = [classer_le_courriel, consulter_la_commande, *creer_les_outils(dossier)]
    courriel = "Ma commande C-302 est arrivée cassée."
    with guichet(dossier, creer_la_compaction(modele, 1), model=modele, tools=outils) as client:
        connecter(client, "camille")
        conversation = ouvrir(client)
        for _ in range(3):
            dire(client, conversation, courriel)
        demande = demander(client, conversation=conversation)
        for _ in range(bavardages):
            dire(client, conversation, courriel)
        trancher(client, demande)
        assert sql(client, "SELECT 1 FROM events WHERE event_data LIKE '%Résumé factice%'")
        assert carte(client, demande)["etat"] == "faite"
        assert "est fait" in fil(client, demande)[-1]["texte"]


@sous_sqlite
@pytest.mark.parametrize("place", ["sous-agent", "workflow"])
def test_tout_outil_soumis_a_confirmation_se_decide(dossier, place):
    def annuler(salle: str) -> str:
        return f"{salle} est libre"

    script = ModeleScripte([appel("annuler", salle="Chêne"), "Fait."])
    agent = Agent(
        name="salles", model=script, tools=[FunctionTool(annuler, require_confirmation=True)]
    )
    if place == "sous-agent":
        transfert = ModeleScripte([appel("transfer_to_agent", agent_name="salles")])
        agent = Agent(name="accueil", model=transfert, sub_agents=[agent])
    else:
        agent = Workflow(name="circuit", edges=[("START", agent)])
    with guichet(dossier, racine=agent) as client:
        acceptee, refusee = demander(client), demander(client)
        trancher(client, acceptee)
        trancher(client, refusee, accord=False)
        assert carte(client, acceptee)["resultat"] == {"résultat": "Chêne est libre"}
        assert (carte(client, refusee)["etat"], carte(client, refusee)["resultat"]) == (
            "refusee",
            None,
        )


def test_les_listes_sont_paginees_et_ne_lisent_aucun_evenement(dossier, monkeypatch):
    monkeypatch.setattr("atelier.service.conversations.PAR_PAGE", 2)
    with guichet(dossier, tools=sans_cle(dossier)) as client:
        demandes = [demander(client, DEMANDE) for _ in range(3)]
        ordres = []
        moteur = client.app.state.base.sync_engine
        event.listen(moteur, "before_cursor_execute", lambda *mots: ordres.append(mots[2]))
        siennes = [client.get(f"/api/conversations?page={page}").json() for page in range(3)]
        connecter(client, "noa")
        ouvertes = [client.get(f"/api/approbations?page={page}").json() for page in range(3)]
        assert client.get("/api/approbations?page=-1").status_code == 422
    sessions = [demande["session"] for demande in demandes]
    assert [[d["session"] for d in page] for page in ouvertes] == [sessions[:2], sessions[2:], []]
    assert [c["id"] for page in siennes for c in page] == sessions[::-1]
    assert ordres and not [o for o in ordres if "FROM events" in o or "FROM sessions" in o]


@sous_sqlite
def test_un_agent_qui_boucle_apres_la_decision_est_arrete(dossier, monkeypatch):
    monkeypatch.setattr(limites, "APPELS_MAX", 2)
    with guichet(dossier) as client:
        demande = demander(client)
    with guichet(dossier, model=ModeleScripte([appel("rembourser", numero="C-0")] * 9)) as client:
        trancher(client, demande)
        genres = [ligne["type"] for ligne in fil(client, demande)]
        assert genres[-4:] == ["decision", "outil", "outil", "erreur"]
        assert carte(client, demande)["etat"] == "faite"
