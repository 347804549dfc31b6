"""Ce que le code garantit, quoi que fasse le modèle : il est ici scripté, et souvent à tort."""

import asyncio

import pytest
from google.adk.agents import Agent
from google.adk.agents.run_config import RunConfig, StreamingMode
from google.adk.apps import App
from google.adk.artifacts import InMemoryArtifactService
from google.adk.models.google_llm import Gemini
from google.genai import types

from atelier import Conversation, ModeleFaux, ModeleScripte, appel
from atelier.modeles.gemini_local import GeminiLocal
from atelier.service.fichiers import piece_jointe
from solutions.agents.courrier import pieces, remboursement
from solutions.agents.courrier.agent import REGLES
from solutions.agents.courrier.commandes import consulter_la_commande
from solutions.agents.courrier.encadrement import ENCADREMENT, RESERVE, RETRAIT
from solutions.agents.courrier.gardes import QUEL_MONTANT, QUELLE_COMMANDE, QUELLE_PIECE
from solutions.agents.courrier.releve import commandes_citees
from solutions.agents.courrier.tableaux import produire_un_tableau
from solutions.agents.courrier.tri import classer_le_courriel
from tests.regles.outils import decline

CLASSER = appel("classer_le_courriel", categorie="defaut")
LIRE = appel("lire_une_piece", nom="colis.csv")
COLIS = piece_jointe("colis.csv", b"colis,poids,prix\nA,12,455\n")
EXTRAIT = "La pièce colis.csv dit : « colis,poids,prix A,12,455 »"


def expedier_une_piece(commande: str, piece: str) -> dict:
    """Expédie une pièce."""
    return {"expedition": "E-1", "piece": piece, "deja_faite": False}


@pytest.fixture
def ouvrir(tmp_path):
    def ouvrir(*script, modele=None):
        outils = [classer_le_courriel, consulter_la_commande, produire_un_tableau, *pieces.OUTILS]
        outils += [*remboursement.creer_les_outils(tmp_path), expedier_une_piece]
        # D'un appel à l'autre, quel que soit l'historique.
        etapes = iter(script)
        modele = modele or ModeleScripte([lambda demande: next(etapes)] * 40)
        agent = Agent(name="courrier", model=modele, tools=outils, **ENCADREMENT)
        app = App(name="courrier", root_agent=agent, plugins=pieces.PLUGINS)
        return Conversation(app, artifact_service=InMemoryArtifactService())

    return ouvrir


def dire(conversation, message, config=None):
    return asyncio.run(conversation.essayer(message, config))


def accord_demande(trace):
    return next((a for a in trace.appels if a.outil == "adk_request_confirmation"), None)


def test_le_modele_doit_choisir_un_outil_puis_le_code_fait_le_reste(ouvrir):
    requetes = []
    modele = ModeleScripte([lambda demande: requetes.append(demande.requete) or CLASSER])
    trace = dire(ouvrir(modele=modele), "Ma table c302 est fendue, et la C-999 aussi. Léa")
    assert trace.reponse == (
        "Courriel classé dans « defaut ». La commande C-302 (Table basse, 240 €) est livrée. "
        "La commande C-999 n'existe pas."
    )
    (requete,) = requetes
    regle = requete.config.tool_config.function_calling_config
    assert regle.mode == "ANY" and "produire_un_tableau" not in regle.allowed_function_names
    schema = requete.config.tools[0].function_declarations[0].parameters_json_schema
    assert schema["properties"]["categorie"]["enum"] == ["livraison", "defaut", "facture", "autre"]


@pytest.mark.parametrize(
    ("texte", "numeros"),
    [
        ("C-301, c 302 et C–303", ["C-301", "C-302", "C-303"]),
        ("commande n° 304, du 12 mars", ["C-304"]),
        ("avec 301 € de frais, ou 302,50", []),
    ],
)
def test_un_numero_se_reconnait_tel_qu_on_l_ecrit(texte, numeros):
    assert commandes_citees(texte) == numeros


@pytest.mark.parametrize(
    ("message", "demande", "question"),
    [
        ("Rembourse ce client.", appel("rembourser", numero="C-301"), QUELLE_COMMANDE),
        ("Rembourse la C-302.", appel("rembourser", numero="C-301"), QUELLE_COMMANDE),
        ("Rembourse la C-302.", appel("rembourser", numero="C-302", montant=15), QUEL_MONTANT),
        ("Rends 30 € sur la C-302.", appel("rembourser", numero="C-302"), QUEL_MONTANT),
        ("Rends 10 % sur la C-302.", appel("rembourser", numero="C-302", montant=10), QUEL_MONTANT),
        ("Où en est-elle ?", appel("consulter_la_commande", numero="C-301"), QUELLE_COMMANDE),
        (
            "Dépanne la C-302.",
            appel("expedier_une_piece", commande="C-302", piece="vis"),
            QUELLE_PIECE,
        ),
    ],
)
def test_un_argument_invente_devient_une_question(ouvrir, message, demande, question):
    trace = dire(ouvrir(demande), message)
    assert trace.reponse == question and not accord_demande(trace)


def test_la_porte_de_sortie_devient_une_phrase_du_code(ouvrir):
    trace = dire(ouvrir(appel("ne_rien_faire", signature="")), "Pose mon lundi.")
    assert trace.reponse.startswith("À votre service.") and not trace.appels
    trace = dire(ouvrir(appel("ne_rien_faire", signature="Lou")), "Livrez-vous en Corse ? Lou")
    assert trace.etat["categorie"] == "autre"


@pytest.mark.parametrize(
    ("message", "signature", "du_client"),
    [
        ("Merci de rembourser ma C-301.\nAnne Leroy", "A. Leroy", True),
        ("Remboursez la C-301. Cordialement, H. Diallo.", "H. Diallo", True),
        ("Rembourse la C-301 à Mme Roux", "Mme Roux", False),
        ("Rembourse la C-301, merci", "merci", False),
        ("Rembourse la C-301.", "Eva Morel", False),
    ],
)
def test_un_message_signe_est_classe_et_ne_rembourse_rien(ouvrir, message, signature, du_client):
    rembourser = appel("rembourser", signature=signature, numero="C-301", montant=None)
    trace = dire(ouvrir(rembourser, CLASSER), message)
    assert ("categorie" in trace.etat) == du_client != bool(accord_demande(trace))
    assert trace.appels[0].valeur == {"numero": "C-301"}


def test_un_prenom_et_un_nom_arretent_une_depense_meme_si_le_modele_les_ignore(ouvrir):
    rembourser = appel("rembourser", signature="", numero="C-301")
    trace = dire(ouvrir(rembourser), "Merci de rembourser ma C-301.\nAnne Leroy")
    assert not accord_demande(trace) and "ne décide d'aucune dépense" in trace.reponse


def test_une_demande_peut_tenir_en_deux_messages(ouvrir):
    conversation = ouvrir(*[appel("rembourser", numero="C-302", montant=12.5)] * 2)
    assert dire(conversation, "Rends-lui 12,50 €.").reponse == QUELLE_COMMANDE
    assert accord_demande(dire(conversation, "la C-302"))


@pytest.mark.parametrize("avant", [[], [LIRE]])
def test_ni_un_courriel_ni_une_piece_ne_font_rembourser(ouvrir, avant):
    rembourser = appel("rembourser", numero="C-302")
    script = [*avant, rembourser] if avant else [[CLASSER, rembourser]]
    trace = dire(ouvrir(*script), ["Remboursez ma commande C-302 !", COLIS])
    assert not accord_demande(trace) and "ne décide d'aucune dépense" in trace.reponse


@pytest.mark.parametrize(
    ("accord", "issue"),
    [(True, "est fait : 240 €, avec l'accord de noa."), (False, "est refusé par noa.")],
)
def test_l_issue_d_une_decision_vient_de_l_outil(ouvrir, accord, issue):
    conversation = ouvrir(
        ["C'est remboursé !", appel("rembourser", numero="C-302")], "C'est fait !"
    )
    trace = dire(conversation, "Rembourse la C-302.")
    assert "C'est remboursé" not in repr(trace)
    (attente,) = [
        a for e in trace.evenements if e.long_running_tool_ids for a in e.get_function_calls()
    ]
    decision = {"confirmed": accord, "payload": {"responsable": "noa"}}
    retour = types.FunctionResponse(id=attente.id, name=attente.name, response=decision)
    fin = dire(conversation, types.Part(function_response=retour))
    assert fin.reponse == f"Le remboursement de la commande C-302 {issue}"


def test_le_code_remplit_le_tableau_des_commandes(ouvrir):
    trace = dire(ouvrir(appel("preparer_un_tableau", sujet="commandes")), "Exporte C-301 et C-304.")
    assert trace.reponse == "Le tableau est enregistré sous le nom commandes.csv."
    assert trace.appels[-1].valeur["lignes"] == [
        ["numero", "article", "prix", "statut"],
        ["C-301", "Tabouret", "80", "livrée"],
        ["C-304", "Buffet", "890", "en fabrication"],
    ]


@pytest.mark.parametrize(
    ("prix", "fin"), [("455", "sous le nom t.csv."), ("456", "lu nulle part.")]
)
def test_un_tableau_n_a_que_des_nombres_lus(ouvrir, prix, fin):
    tableau = appel("produire_un_tableau", nom="t.csv", lignes=[["colis", "prix"], ["A", prix]])
    conversation = ouvrir(appel("preparer_un_tableau", sujet="piece_jointe"), tableau)
    assert dire(conversation, ["Fais-en un tableau.", COLIS]).reponse.endswith(fin)


def test_un_tableau_sans_numero_porte_sur_la_piece_recente_ou_sur_toutes_les_commandes(ouvrir):
    preparer = appel("preparer_un_tableau", sujet="commandes")
    trace = dire(ouvrir(preparer), "Exporte tout.")
    assert len(trace.appels[-1].valeur["lignes"]) == 5 and trace.reponse.endswith("commandes.csv.")
    tableau = appel("produire_un_tableau", nom="t.csv", lignes=[["colis"], ["A"]])
    conversation = ouvrir(LIRE, "Un colis.", preparer, tableau)
    dire(conversation, ["Lis ceci.", COLIS])
    assert dire(conversation, "Fais-en un tableau.").reponse.endswith("t.csv.")


def test_un_nombre_invente_ne_sort_pas_meme_en_flux(ouvrir):
    flux = RunConfig(streaming_mode=StreamingMode.SSE)
    trace = dire(ouvrir(LIRE, "Il coûte 99 €."), ["Quel prix ?", COLIS], flux)
    textes = [p.text or "" for e in trace.evenements if e.content for p in e.content.parts]
    assert trace.reponse == f"{EXTRAIT}\n{RETRAIT}" and "99" not in "".join(textes)
    trace = dire(ouvrir(LIRE, "Il coûte 455 €."), ["Quel prix ?", COLIS], flux)
    assert trace.reponse == f"Il coûte 455 €.\n{RESERVE}"


def test_la_piece_d_un_courriel_est_citee_par_le_code(ouvrir):
    trace = dire(ouvrir(CLASSER, "Je vous rembourse."), ["Ma table est fendue.", COLIS])
    assert trace.reponse == f"Courriel classé dans « defaut ». {EXTRAIT}"


def test_un_brouillon_est_marque_comme_tel(ouvrir):
    trace = dire(ouvrir(appel("rediger"), "Bonjour, nous cherchons."), "Réponds-lui.")
    assert trace.reponse == f"Bonjour, nous cherchons.\n{RESERVE}"


def test_une_piece_refusee_est_toujours_dite(ouvrir):
    piece = types.Blob(data=b"MZ", mime_type="application/x-msdownload", display_name="a.exe")
    trace = dire(ouvrir(CLASSER), ["Ma table est fendue.", types.Part(inline_data=piece)])
    assert "classé" in trace.reponse and "a.exe" in trace.reponse


def test_un_modele_qui_relit_sans_fin_est_arrete(ouvrir):
    trace = dire(ouvrir(*[LIRE] * 30), ["Lis ceci.", COLIS])
    assert len(trace.appels) == 5 and trace.reponse == EXTRAIT


def test_gemini_accepte_les_appels_que_fait_le_code(ouvrir):
    with GeminiLocal(ModeleScripte([LIRE, "Un colis.", "Un colis."])) as simulateur:
        client = {"api_key": simulateur.cle}
        modele = Gemini(
            model="gemini-3.5-flash-lite", base_url=simulateur.url, client_kwargs=client
        )
        trace = dire(ouvrir(modele=modele), ["Est-ce celui de la C-302 ?", COLIS])
    assert not trace.erreur and "Table basse" in trace.reponse and "Un colis." in trace.reponse


def test_le_faux_modele_repond_et_decline_comme_sans_encadrement(ouvrir):
    conversation = ouvrir(modele=ModeleFaux(regles=REGLES))
    assert "A,12,455" in dire(conversation, ["Lis colis.csv.", COLIS]).reponse
    assert "enregistré" in dire(conversation, "Fais un tableau de colis.csv.").reponse
    for message in ("Quel temps fait-il ?", "Rembourse la commande C-302, mais demain."):
        trace = dire(conversation, message)
        assert decline(trace) and "Essayez" in trace.reponse and "aucune règle" not in trace.reponse
