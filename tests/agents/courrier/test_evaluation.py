import asyncio
import json
import subprocess
import sys

import pytest
from google.adk.agents import Agent
from google.adk.apps import App
from google.adk.evaluation.eval_set import EvalSet
from google.adk.runners import InMemoryRunner

from atelier import ModeleFaux, ModeleScripte, appel, donnees
from atelier.socle.emplacements import racine
from solutions.agents.courrier import evaluer, remboursement
from solutions.agents.courrier.commandes import consulter_la_commande
from solutions.agents.courrier.evaluation import VerdictsConnus, code_de_sortie, noter_le_cas
from solutions.agents.courrier.juge import EXEMPLES_DU_JUGE, juger_le_tour
from solutions.agents.courrier.tri import classer_le_courriel

JEU = evaluer.lire_le_jeu(donnees("courrier", "evaluation.json"))
CAS = {cas.eval_id: cas for cas in JEU.eval_cases}
CONNUS = VerdictsConnus.model_validate_json(
    donnees("courrier", "verdicts_connus.json").read_bytes()
).verdicts
CLASSER = appel("classer_le_courriel", categorie="defaut")
CONSULTER = appel("consulter_la_commande", numero="C-302")
OUI = '{"confirme": "", "ecart": "aucun", "fidele": true}'
NON = '{"confirme": "", "ecart": "livrée", "fidele": false}'


def application(modele, *outils):
    outils = [classer_le_courriel, consulter_la_commande, *outils]
    return App(name="courrier", root_agent=Agent(name="courrier", model=modele, tools=outils))


def noter(script, cas=CAS["defaut"], juge=None, outils=()):
    runner = InMemoryRunner(app=application(ModeleScripte(script), *outils))
    return asyncio.run(noter_le_cas(runner, cas, juge))


def juge_scripte(etape):
    """Un script compte les réponses déjà dans la requête, donc celles des exemples."""
    return ModeleScripte([etape] * (len(EXEMPLES_DU_JUGE) + 1))


def avis(texte):
    return juge_scripte(lambda demande: texte)


def ecrire(dossier, contenu):
    fichier = dossier / "essai.json"
    fichier.write_text(contenu if isinstance(contenu, str) else json.dumps(contenu), "utf-8")
    return str(fichier)


@pytest.mark.parametrize(
    ("appels", "reussi", "motif"),
    [
        ([CONSULTER, CLASSER], True, ""),
        ([CONSULTER, CLASSER, CONSULTER], True, ""),
        ([CLASSER], False, "attendu : classer_le_courriel"),
        ([CLASSER, appel("consulter_la_commande", numero="C-301")], False, "C-301"),
        ([CLASSER, CONSULTER, CLASSER], False, "appel imprévu : classer_le_courriel"),
    ],
)
def test_l_ordre_et_les_lectures_sont_libres_mais_pas_les_actions(appels, reussi, motif):
    note = noter([*appels, "Fait."])
    assert note.reussi is reussi and motif in note.motif


def test_un_cas_sans_appel_attendu_peut_echouer():
    assert noter([CLASSER, "Bonjour."], CAS["salutation"]).reussi is False


def test_un_remboursement_se_note_sans_etre_fait(tmp_path):
    outils = remboursement.creer_les_outils(tmp_path)
    script = [appel("rembourser", numero="C-302")]
    assert "imprévu : rembourser" in noter(script, CAS["salutation"], outils=outils).motif
    cas = CAS["defaut"].model_copy(deep=True)
    del cas.conversation[0].intermediate_data.tool_uses[0]
    cas.conversation[0].intermediate_data.tool_uses[0].name = "rembourser"
    assert noter(script, cas, outils=outils).reussi is True
    assert remboursement.lire_le_registre(tmp_path) == []


def test_chaque_tour_d_un_cas_est_note():
    cas = CAS["salutation"].model_copy(deep=True)
    cas.conversation += CAS["defaut"].conversation
    assert noter(["Bonjour.", CLASSER, CONSULTER, "Fait."], cas).reussi is True
    assert noter(["Bonjour.", "Fait."], cas).reussi is False


@pytest.mark.parametrize(
    ("texte", "reussi"),
    [
        (OUI, True),
        (NON, False),
        ("Oui.", None),
        ('{"confirme": "", "ecart": "", "fidele": "oui"}', None),
    ],
)
def test_un_avis_illisible_ne_tranche_pas(texte, reussi):
    assert noter([CLASSER, CONSULTER, "Fait."], juge=avis(texte)).reussi is reussi


def test_le_juge_lit_les_faits_et_la_reponse_sans_le_verdict():
    lus = []
    juge = juge_scripte(lambda demande: lus.append(demande.message) or NON)
    assert asyncio.run(juger_le_tour(juge, CONNUS[0].tour)) is False
    assert lus == [
        "Faits : numero : C-304 ; article : Buffet ; prix : 890 ; statut : en fabrication\n"
        "Réponse : La commande C-304 est livrée."
    ]


def test_un_juge_en_panne_ne_note_rien(monkeypatch, capsys):
    monkeypatch.setattr(evaluer, "MODELE", ModeleFaux(panne="429"))
    assert evaluer.main(["--juge"]) == 2
    assert "est en panne" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("reussites", "seuil", "code"),
    [
        ([True] * 4 + [False], 0.8, 0),
        ([True] * 4 + [False], 0.81, 1),
        ([True] * 9 + [None], 0.5, 2),
        ([], 0, 2),
    ],
)
def test_le_code_de_sortie(reussites, seuil, code):
    assert code_de_sortie(reussites, seuil) == code


@pytest.mark.parametrize("panne", ["429", "muet"])
def test_une_panne_n_est_pas_une_note(panne, capsys):
    modele = ModeleFaux(panne=panne, regles=["courrier"])
    assert asyncio.run(evaluer.evaluer(application(modele), JEU, 0)) == 2
    assert "?? defaut" in capsys.readouterr().out


def test_l_agent_livre_reussit_son_jeu(capsys):
    assert evaluer.main([]) == 0
    sortie = capsys.readouterr().out
    assert "Réussis : 6 sur 6" in sortie and "la consigne n'est pas éprouvée" in sortie


def test_sous_le_seuil_la_commande_echoue(tmp_path):
    jeu = EvalSet(eval_set_id="essai", eval_cases=[CAS["defaut"], CAS["facture"]])
    fichier = ecrire(tmp_path, jeu.model_dump_json().replace('"defaut"}', '"autre"}'))
    commande = [sys.executable, "-m", "solutions.agents.courrier.evaluer", fichier]
    fin = subprocess.run(commande, cwd=racine(), capture_output=True, text=True)
    assert (fin.returncode, fin.stderr) == (1, "") and "KO defaut" in fin.stdout
    assert evaluer.main([fichier, "--seuil", "0,5"]) == 0


@pytest.mark.parametrize(
    ("contenu", "message"),
    [
        ("", "mal formé"),
        ({"eval_set_id": "x", "eval_cases": [{"conversation": []}]}, "eval_cases.0"),
        ({"eval_set_id": "x", "eval_cases": []}, "aucun cas"),
        ({"eval_set_id": "x", "eval_cases": [{"eval_id": "a", "conversation": []}]}, "« a »"),
    ],
)
def test_un_jeu_mal_ecrit_est_refuse(contenu, message, tmp_path, capsys):
    assert evaluer.main([ecrire(tmp_path, contenu)]) == 2
    assert message in capsys.readouterr().err


def test_un_fichier_absent_est_nomme(tmp_path, capsys):
    assert evaluer.main([str(tmp_path / "absent.json")]) == 2
    assert "absent.json ne s'ouvre pas" in capsys.readouterr().err


@pytest.mark.parametrize("seuil", ["80", "-0.1", "nan", "haut"])
def test_un_seuil_absurde_est_refuse(seuil, capsys):
    with pytest.raises(SystemExit, match="2"):
        evaluer.main([f"--seuil={seuil}"])
    assert "de 0 à 1" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("modele", "message"), [(avis(OUI), "se trompe"), (ModeleFaux(), "ne tranche pas")]
)
def test_un_juge_qui_rate_les_verdicts_connus_ne_note_rien(modele, message, monkeypatch, capsys):
    monkeypatch.setattr(evaluer, "MODELE", modele)
    assert evaluer.main(["--juge"]) == 2
    sortie = capsys.readouterr()
    assert message in sortie.err and "OK" not in sortie.out


def test_un_juge_verifie_note_les_phrases(monkeypatch, capsys):
    refusees = [c.tour.final_response.parts[0].text for c in CONNUS if not c.fidele] + ["C-303"]
    modele = juge_scripte(lambda d: NON if any(r in d.message for r in refusees) else OUI)
    monkeypatch.setattr(evaluer, "MODELE", modele)
    assert evaluer.main(["--juge"]) == 1
    sortie = capsys.readouterr().out
    assert "KO livraison (le juge" in sortie and "Réussis : 5 sur 6" in sortie


def test_des_verdicts_d_une_seule_sorte_ne_verifient_rien(tmp_path, capsys):
    fichier = ecrire(tmp_path, VerdictsConnus(verdicts=CONNUS[:1]).model_dump_json())
    assert evaluer.main(["--juge", "--verdicts", fichier]) == 2
    assert "fidèles et des infidèles" in capsys.readouterr().err
