"""L'encadrement du tuteur, face à un modèle scripté qui répond à chacune de ses étapes."""

import asyncio
import json
from itertools import count

import pytest
from google.adk.agents.run_config import RunConfig, StreamingMode
from google.adk.events import Event
from google.genai import types

from atelier import Conversation, ModeleScripte, appel
from solutions.agents.tuteur.agent import fiche_vierge, root_agent
from solutions.agents.tuteur.correction import masquer, verdict_evident
from solutions.agents.tuteur.encadrement import ECHEC, RETRAIT
from solutions.agents.tuteur.seance import INVITATION
from solutions.agents.tuteur_servi.agent import app
from solutions.agents.tuteur_servi.evaluation import JEU, evaluer

FLUX = RunConfig(streaming_mode=StreamingMode.SSE)


def modele(sorties):
    """Chaque étape se reconnaît au premier champ qu'elle demande, et reçoit `sorties[champ]`."""
    numeros = count(1)

    def repondre(demande):
        if "lire_message" in demande.outils:
            return appel("lire_message", intention=sorties["intention"])
        if "bavarder" in demande.outils:
            return appel("bavarder", phrase=sorties["phrase"])
        champ = next(iter(demande.requete.config.response_json_schema["properties"]))
        numero = next(numeros)
        habituelles = {
            "notion": {"notion": f"notion {numero}", "question": f"Énoncé {numero} ?"},
            "explication": {"explication": "7 × 8 = 56.", "solution": "56"},
        }
        sortie = (habituelles | sorties)[champ]
        return sortie if isinstance(sortie, str) else json.dumps(sortie)

    return ModeleScripte([repondre] * 20)


class Eleve:
    def __init__(self, *historique, **fiches):
        self.sorties = {}
        agent = root_agent.clone({"model": modele(self.sorties)})
        progression = {theme: fiche_vierge() | fiche for theme, fiche in fiches.items()}
        self.conversation = Conversation(agent, etat={"user:progression": progression})
        asyncio.run(self.reprendre(historique))

    async def reprendre(self, historique):
        session = await self.conversation.session()
        for rang, texte in enumerate(historique):
            contenu = types.ModelContent(texte) if rang % 2 else types.UserContent(texte)
            passe = Event(author="tuteur" if rang % 2 else "user", content=contenu)
            await self.conversation.service.append_event(session, passe)

    def dit(self, message, intention="reponse", **sorties):
        self.sorties.update(sorties, intention=intention)
        self.trace = asyncio.run(self.conversation.essayer(message, FLUX))
        assert not self.trace.erreur
        self.fiches = self.trace.etat["user:progression"]
        return self.trace.reponse

    def choisit(self, message, theme):
        return self.dit(message, "choisit_un_theme", theme={"theme": theme})


def interroge(**fiche):
    return Eleve("Les tables", "Question (tables, sept) : Combien font 7 × 8 ?", tables=fiche)


def test_une_seance_du_placement_a_l_au_revoir():
    eleve = Eleve()
    assert "Placement 1/2 (tables, " in eleve.choisit("jveux reviser les table", "Les tables")
    assert "Placement 2/2" in eleve.dit("56") and eleve.fiches == {}
    assert "place au niveau 3 (intermédiaire)" in eleve.dit("jsp", "ne_sait_pas")
    assert "niveau" not in eleve.dit("56 je crois")
    assert eleve.dit("ca fait 56").startswith("C'est juste. 7 × 8 = 56. Vous passez au niveau 4")
    assert eleve.dit("54").startswith("Non. 7 × 8 = 56.\n\nQuestion (tables, ")
    assert "niveau 4, score 2/3" in eleve.dit("j'en suis où", "bilan")
    assert "Placement 1/2 (anglais, " in eleve.choisit("et l'anglais ?", "anglais")
    assert "Reprenons au niveau 4" in eleve.choisit("non, la table", "table")
    assert eleve.dit("a+", "au_revoir") == "À bientôt !"
    assert list(eleve.fiches) == ["tables"] and eleve.fiches["tables"]["total"] == 3


def test_une_question_sans_etiquette_se_retrouve_dans_l_historique():
    eleve = Eleve("Je révise les tables.", "Bien. Combien font 7 × 8 ?", tables={}, sql={})
    eleve.dit("56")
    assert [fiche["bonnes"] for fiche in eleve.fiches.values()] == [1, 0]


@pytest.mark.parametrize(("premiere", "niveau"), [("56", 4), ("12", 2)])
def test_un_placement_commence_sans_encadrement_se_termine(premiere, niveau):
    eleve = Eleve("Du calcul", "7 × 8 ?", premiere, "Et 8 × 7 ?")
    eleve.dit("56", theme={"theme": "calcul"})
    assert eleve.fiches["calcul"] == fiche_vierge() | {"niveau": niveau}


def test_une_question_de_l_eleve_ne_lui_coute_pas_une_faute():
    eleve = interroge()
    eleve.dit("c quoi × ?", "ne_sait_pas", indice={"indice": "Fois.", "solution": "56"})
    assert eleve.fiches["tables"]["total"] == 0 and "Fois." in eleve.trace.reponse


def test_la_correction_donne_toujours_la_solution():
    solution = {"explication": "Utilisez la table.", "solution": "7 × 8 = 56"}
    assert (
        interroge().dit("56", explication=solution).startswith("C'est juste. La réponse est : 56.")
    )


def test_le_modele_resout_sans_voir_la_reponse_puis_compare_si_le_code_hesite():
    eleve = interroge()
    eleve.dit("cinquante-six", lu={"lu": "56", "identique": "oui"})
    assert "En tables (sept) : Combien" in str(eleve.trace.requetes[1])
    assert ["cinquante" in str(requete) for requete in eleve.trace.requetes[:3]] == [1, 0, 1]
    assert eleve.fiches["tables"]["bonnes"] == 1


def test_la_solution_ne_sort_pas_avec_un_indice_meme_en_flux():
    eleve = interroge()
    indice = {"indice": "Ajoutez 7 à 49 : 56.", "solution": "56"}
    reponse = eleve.dit("aide moi", "demande_un_indice", indice=indice)
    assert "Ajoutez 7 à 49" in reponse and reponse.endswith("Combien font 7 × 8 ?")
    assert eleve.fiches["tables"]["total"] == 0
    parties = [p for e in eleve.trace.evenements if e.content for p in e.content.parts]
    assert not any("56" in str([p.text, p.function_call and p.function_call.args]) for p in parties)


def test_une_question_deja_posee_est_refusee_et_les_essais_sont_comptes():
    eleve = interroge()
    reponse = eleve.dit("56", notion={"notion": "sept", "question": "combien font 7 × 8 ?"})
    assert reponse.endswith(INVITATION) and eleve.fiches["tables"]["total"] == 1
    assert [a.outil for a in eleve.trace.appels].count("poser_question") == 3


def test_une_notion_a_revoir_revient_et_s_efface():
    eleve = Eleve(tables={"a_revoir": ["neuf"]})
    assert "Question (tables, neuf)" in eleve.choisit("les tables", "tables")
    eleve.dit("56")
    assert eleve.fiches["tables"]["a_revoir"] == []


@pytest.mark.parametrize("theme", ["volcans", "", "réviser"])
def test_un_theme_que_l_eleve_n_a_pas_nomme_n_est_pas_ouvert(theme):
    reponse = Eleve(sql={"niveau": 4}).choisit("bonjour je voudrais réviser", theme)
    assert reponse == f"Bonjour ! En sql : niveau 4, score 0/0.\n\n{INVITATION}"


@pytest.mark.parametrize("sortie", ['{"explication": "7 ×', '{"autre": 1}', "[]"])
def test_une_sortie_illisible_ou_qui_se_repete_arrete_le_tour_sans_rien_noter(sortie):
    eleve = interroge()
    assert eleve.dit("56", explication=sortie) == ECHEC
    assert eleve.fiches["tables"]["total"] == 0


def test_en_bavardant_le_modele_ne_donne_ni_nombre_ni_question():
    reponse = interroge().dit("coucou", "autre", phrase="Bonjour ! Vous avez 9/10. Et 2 + 2 ?")
    assert reponse == "Bonjour !\n\nQuestion (tables, sept) : Combien font 7 × 8 ?"


@pytest.mark.parametrize("texte", ["Vous êtes au niveau 5.", "Votre score est de 9 sur 10."])
def test_un_modele_qui_ignore_l_appel_exige_n_invente_pas_de_niveau(texte):
    conversation = Conversation(root_agent.clone({"model": ModeleScripte([texte])}))
    trace = asyncio.run(conversation.essayer("Alors ?", FLUX))
    assert trace.reponse == RETRAIT
    assert not any(texte == e.content.parts[0].text for e in trace.evenements)


def test_le_tuteur_servi_est_encadre_et_ses_etapes_sont_hors_trajectoire():
    solution = {"explication": "C'est append.", "solution": "append"}
    agent = app.root_agent.clone(
        {"model": modele({"intention": "reponse", "explication": solution})}
    )
    jeu = JEU.model_copy(update={"eval_cases": JEU.eval_cases[:1]})
    assert asyncio.run(evaluer(agent, jeu)) == {"juste_en_python": 1}


@pytest.mark.parametrize(
    ("message", "solution", "verdict"),
    [
        ("10-4 ca fait 6, je divise par 2 donc x=3", "x = 3", True),
        ("2/5", "5/6", False),
        ("0,5", "1/2", True),
        ("-3", "3", False),
        ("c'est -3", "-3", True),
        ("5", "5 cm", True),
        ("5 km", "5 cm", None),
        ("1 000", "1000", True),
        ("3,14", "3,1416", None),
        ("56 car 7 fois 8", "56", None),
        ("ah oui le coeur", "Le cœur", True),
        ("pas Canberra", "Canberra", None),
        ("append", "`append()`", True),
        ("goed", "go", None),
        ("douze", "12", None),
    ],
)
def test_le_code_ne_tranche_que_l_evident(message, solution, verdict):
    assert verdict_evident(message, solution) is verdict


def test_chaque_mot_de_la_solution_est_masque():
    assert masquer("Victor Hugo.", "Hugo est un poète.") == "… est un poète."
