"""Ce que le code impose au modèle de l'assistant, et ce qu'il arrête."""

import asyncio
import json

import pytest
from google.adk.agents.run_config import RunConfig, StreamingMode

from atelier import Conversation, ModeleScripte, appel, donnees
from solutions.agents.assistant.agent import build_agent
from solutions.agents.assistant.chargeur import decouvrir
from solutions.agents.assistant.harnais import harnais_encadre
from solutions.agents.assistant.provenance import nombres_inventes, valeur_donnee
from solutions.agents.assistant.usages import en_arguments, formulaire, lire_les_usages

CONGES = appel("load_skill", skill_name="leave-balance-calculator")
QUESTION = "Entrée le 10 novembre 2025, trois jours pris. Mon solde au 15/10/2026 ?"


def calculer(**valeurs):
    args = {"entree": "10/11/2025", "pris": "3", "date": "15/10/2026"} | valeurs
    return appel("run_skill_script", file_path="scripts/leave_balance.py", args=args)


@pytest.fixture(params=["maison", "adk"])
def jouer(request):
    def tour(message, *etapes, racine=None, config=None):
        modele, racine = ModeleScripte(list(etapes)), racine or donnees("skills")
        if request.param == "maison":
            agent = harnais_encadre(decouvrir(racine)[0], modele)
        else:
            agent = build_agent(racine, modele)
        return asyncio.run(Conversation(agent).dire(message, config))

    return tour


def test_le_formulaire_devient_une_ligne_de_commande(jouer):
    trace = jouer(QUESTION, CONGES, calculer(), "Il vous reste 6 jours.")
    assert json.loads(trace.resultats[1]["stdout"])["solde"] == 6
    assert trace.reponse == "Il vous reste 6 jours."
    assert all("You " not in requete.consigne for requete in trace.requetes)


def test_un_skill_inconnu_donne_lui_meme_son_formulaire(jouer, ecrire_skill):
    corps = "Lance `scripts/a.py POIDS [--zone ZONE]`."
    dossier = ecrire_skill(
        texte=f"---\nname: essai\ndescription: Un envoi.\n---\n{corps}\n",
        fichiers={"scripts/a.py": "import sys; print(sys.argv[1:])", "scripts/aide.py": ""},
    )
    vus = []

    def remplir(demande):
        schema = demande.outils["run_skill_script"].parameters_json_schema["properties"]
        regle = demande.requete.config.tool_config.function_calling_config
        vus.extend([schema["file_path"]["enum"], schema["args"]["required"], regle.mode])
        args = {"poids": "12.5", "zone": ""}
        return appel("run_skill_script", file_path="scripts/a.py", args=args)

    charger = appel("load_skill", skill_name="essai")
    trace = jouer("Un colis de 12,5 kg", charger, remplir, "Fait.", racine=dossier.parent)
    assert vus == [["scripts/a.py"], ["poids", "zone"], "ANY"]
    assert trace.resultats[1]["stdout"] == "['12.5']\n"


@pytest.mark.parametrize(
    ("valeurs", "manque"),
    [({"entree": "03/02/2025"}, "entree"), ({"pris": "8"}, "pris"), ({"pris": ""}, "pris")],
)
def test_une_valeur_inventee_ne_lance_pas_le_script(jouer, valeurs, manque):
    trace = jouer(QUESTION, CONGES, calculer(**valeurs), "Il vous reste 22 jours.")
    assert trace.resultats[1]["manque"] == manque and "stdout" not in trace.resultats[1]
    assert manque in trace.reponse and "22" not in trace.reponse


@pytest.mark.parametrize("avant", [[], [CONGES], [CONGES, calculer()]])
def test_un_solde_invente_ne_sort_pas_meme_en_flux(jouer, avant):
    flux = RunConfig(streaming_mode=StreamingMode.SSE)
    trace = jouer(QUESTION, *avant, "Il vous reste 22 jours.", config=flux)
    textes = [p.text or "" for e in trace.evenements if e.content for p in e.content.parts]
    assert trace.reponse and "22" not in "".join(textes)


def test_une_reponse_etrangere_a_la_fiche_laisse_place_a_la_fiche(jouer):
    trace = jouer(
        "Mon VPN ?",
        appel("load_skill", skill_name="depannage-informatique"),
        appel("load_skill_resource", file_path="references/vpn.md"),
        "J'ai prévenu un technicien, qui passera demain avenue Pasteur.",
    )
    assert "technicien" not in trace.reponse and "Ouvrez un site public" in trace.reponse


@pytest.mark.parametrize(("issue", "dit"), [("aucun", "ne sais pas"), ("politesse", "service")])
def test_une_issue_ne_charge_rien(jouer, issue, dit):
    trace = jouer("…", appel("load_skill", skill_name=issue))
    assert dit in trace.reponse and not trace.appels


def test_le_resume_du_dernier_script_est_dit_tel_quel(jouer):
    args = {"categorie_valeur": ["repas=31,50"]}
    trace = jouer(
        "Un repas à 31,50 €",
        appel("load_skill", skill_name="note-de-frais"),
        appel("run_skill_script", file_path="scripts/rembourser.py", args=args),
        "Tout est remboursé.",
    )
    assert trace.reponse.startswith("Remboursement : 25,00 €. À votre charge : 6,50 €.")


def test_un_modele_qui_boucle_est_arrete(jouer):
    lire = appel("load_skill_resource", file_path="references/regles-conges.md")
    trace = jouer(QUESTION, CONGES, *[lire] * 20)
    assert len(trace.appels) == 5 and "Je m'arrête" in trace.reponse


@pytest.mark.parametrize(
    ("usage", "rempli", "arguments"),
    [
        ("DEBUT FIN", {"debut": "a", "fin": "b"}, ["a", "b"]),
        ("<nom du fichier> -n N", {"nom_du_fichier": "a b", "n": 0}, ["a b", "-n", "0"]),
        ("--seuil=N [--unite U]", {"seuil": "3", "unite": ""}, ["--seuil", "3"]),
        ("DATE DATE", {"date": "a", "date_2": "b"}, ["a", "b"]),
        ("CLE=VALEUR …", {"cle_valeur": ["a=1", "b=2"]}, ["a=1", "b=2"]),
    ],
)
def test_un_usage_documente(usage, rempli, arguments):
    [champs] = lire_les_usages("scripts/a.py", f"Exécute `python scripts/a.py {usage}`.")
    assert en_arguments(champs, rempli) == arguments


@pytest.mark.parametrize("corps", ["`scripts/a.py km=120`", "Lance scripts/a.py avec le poids."])
def test_sans_usage_le_modele_donne_une_liste(corps):
    assert formulaire(lire_les_usages("scripts/a.py", corps))["type"] == "array"


@pytest.mark.parametrize(
    ("valeur", "propos", "donnee"),
    [
        ("2026-04-30", "en avril 2026", True),
        ("2026-04-15", "en avril 2026", False),
        ("01/07/2026", "le 1er juillet", False),
        ("04/09/2019", "le 4/9/19", True),
        ("09/04/2019", "le 04/09/2019", False),
        ("0", "je n'ai rien posé", True),
        ("0", "entré le 04/09/2019", False),
        ("9", "entré le 04/09/2019", False),
        ("30", "au 30 novembre 2026", False),
        ("hotel=1250.5", "1 250,50 €", True),
        ("a;b\n1;2", "Voici :\na;b\n1;2", True),
        ("a;b\n2;1", "Voici :\na;b\n1;2", False),
    ],
)
def test_une_valeur_vient_de_l_utilisateur(valeur, propos, donnee):
    assert valeur_donnee(valeur, propos) == donnee


def test_un_nombre_en_lettres_est_une_source():
    assert nombres_inventes("90 jours, 30 jours, 60 jours", "quatre-vingt-dix ou trente") == [60]
