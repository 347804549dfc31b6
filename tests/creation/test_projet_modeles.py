"""Les modèles du projet qu'écrit `atelier nouveau`, et ceux de ses tests."""

import json
import sys
from importlib import import_module
from types import SimpleNamespace

import pytest
from google.adk.agents import Agent, LoopAgent
from google.adk.apps.app import App, EventsCompactionConfig
from google.adk.apps.llm_event_summarizer import LlmEventSummarizer
from google.genai import types
from pydantic import BaseModel

from atelier import ModeleScripte, appel, nouveau_projet, servir
from atelier.modeles.gemini_local import GeminiLocal
from scripts.navigateur import port_libre
from tests.modeles import serveur_compatible

MODULES = ("mon_agent.agent", "mon_agent.modeles", "conversation", "rejeu", "script")
CLE = "une-cle-pour-les-tests"


@pytest.fixture(scope="module")
def p(tmp_path_factory):
    projet = nouveau_projet(tmp_path_factory.mktemp("projet"))
    with pytest.MonkeyPatch.context() as retouche:
        retouche.syspath_prepend(projet)
        retouche.syspath_prepend(projet / "tests")
        modules = {nom.rpartition(".")[2]: import_module(nom) for nom in MODULES}
    yield SimpleNamespace(**modules)
    for nom in [n for n in sys.modules if n.partition(".")[0] in ("mon_agent", *MODULES)]:
        del sys.modules[nom]


def dire(p, modele, message="Des règles ?", **reglages):
    app = p.agent.creer_app(modele)
    app.root_agent = app.root_agent.clone(update=reglages)
    return p.conversation.converser(app, message)[0]


def compatible(p, reponses, recues, nom="a/b"):
    url = servir("projet", lambda port: serveur_compatible.application(reponses, recues)).url
    reglages = {"MODEL": f"openai/{nom}", "OPENAI_BASE_URL": f"{url}/v1", "OPENAI_API_KEY": CLE}
    return p.modeles.choisir_modele(reglages)


def test_sans_model_le_faux_repond_meme_avec_une_cle(p):
    modele = p.modeles.choisir_modele({"GOOGLE_API_KEY": CLE, "OPENAI_API_KEY": CLE})
    tour = dire(p, modele, 'consulter_le_stock {"article": "règle"}')
    assert tour.texte == 'Faux modèle : l\'outil a répondu {"article": "règle", "quantité": 0}'


@pytest.mark.parametrize(
    "message",
    [
        "Combien de cahiers ?",
        "consulter_le_stock cahier",
        'consulter_le_stock ["cahier"]',
        'consulter_le_stock {"article": "cahier", "depot": "Lille"}',
        'consulter_le_stock {"article": "cahier"} et des crayons',
        'commander {"article": "cahier"}',
    ],
)
def test_le_faux_dit_ce_qu_il_ne_comprend_pas(p, message):
    tour = dire(p, p.modeles.ModeleFaux(), message)
    assert not tour.appels and tour.texte.startswith("Faux modèle : je ne comprends pas")
    assert tour.texte.endswith('consulter_le_stock {"article": "…"}')


@pytest.mark.parametrize(
    ("reglages", "remede"),
    [
        ({"MODEL": "local"}, "se joint par openai/"),
        ({"MODEL": "openai/", "OPENAI_BASE_URL": "http://localhost"}, "nom entier"),
        ({"MODEL": "gemini-2.5 flash", "GOOGLE_API_KEY": CLE}, "sans espace"),
        ({"MODEL": "gemini-3.5-flash-lite", "GOOGLE_API_KEY": " "}, "GOOGLE_API_KEY"),
        ({"MODEL": "openai/petit", "OPENAI_API_KEY": CLE}, "OPENAI_BASE_URL"),
        ({"MODEL": "openai/petit", "OPENAI_BASE_URL": "localhost:8080"}, "http://"),
    ],
)
def test_un_reglage_faux_dit_son_remede(p, reglages, remede):
    with pytest.raises(p.modeles.ReglageRefuse, match=remede):
        p.modeles.choisir_modele(reglages)


def test_un_nom_de_gemini_joint_son_api(p):
    script = ModeleScripte([appel("consulter_le_stock", article="cahier"), "Il en reste."])
    with GeminiLocal(script) as simulateur:
        reglages = {"MODEL": "gemini-3.5-flash-lite", "GOOGLE_API_KEY": simulateur.cle}
        modele = p.modeles.choisir_modele(reglages)
        modele.base_url = simulateur.url
        tour = dire(p, modele)
    assert tour.resultats[0]["quantité"] == 42 and tour.texte == "Il en reste."


def test_un_serveur_compatible_lit_des_accents_et_sa_cle_n_est_pas_enregistree(p, tmp_path):
    outil = serveur_compatible.outil("consulter_le_stock", '{"article": "règle"}')
    vrai = compatible(p, [outil, "Aucune."], recues := [])
    enregistreur = p.rejeu.Enregistreur(model=vrai.model, vrai=vrai)
    assert dire(p, enregistreur).texte == "Aucune."
    autorisation, corps = recues[-1]
    assert (autorisation, corps["model"]) == (f"Bearer {CLE}", "a/b")
    assert corps["messages"][-1]["content"] == '{"article": "règle", "quantité": 0}'
    assert "règle" in corps["messages"][-2]["tool_calls"][0]["function"]["arguments"]

    enregistreur.ecrire(tmp_path / "e.json", {})
    assert CLE not in (tmp_path / "e.json").read_text(encoding="utf-8") + repr(enregistreur)
    assert dire(p, p.rejeu.ModeleRejoue(fichier=tmp_path / "e.json")).texte == "Aucune."
    assert len(recues) == 2


@pytest.mark.parametrize("nom", ["local/grand", "a/b"])
def test_un_message_exige_un_appel_et_seul_llama_cpp_recoit_ses_reglages(p, nom):
    outil = serveur_compatible.outil("consulter_le_stock", '{"article": "règle"}')
    assert dire(p, compatible(p, [outil, "Il en reste 0."], recues := [], nom)).texte.endswith("0.")
    premiere, seconde = (corps for _, corps in recues)
    assert premiere["tool_choice"] == "required" != seconde.get("tool_choice")
    attendus = {"appel_exige": True} if nom == "local/grand" else None
    assert (
        premiere.get("chat_template_kwargs") == attendus and "chat_template_kwargs" not in seconde
    )


def test_la_porte_de_sortie_devient_du_texte_et_un_nombre_invente_est_arrete(p):
    tour = dire(p, ModeleScripte([appel("repondre_sans_outil", texte="Bonjour !")]))
    assert tour.texte == "Bonjour !" and not tour.appels
    for script in (
        [appel("repondre_sans_outil", texte="Il en reste 17.")],
        [appel("consulter_le_stock", article="cahier"), "Il en reste 17."],
    ):
        assert dire(p, ModeleScripte(script)).texte.startswith("Je retire ma réponse")


def test_un_serveur_strict_accepte_la_suite_d_un_resume(p):
    outil = serveur_compatible.outil("consulter_le_stock", '{"article": "règle"}')
    app = p.agent.creer_app(compatible(p, ["Un.", "Deux.", outil, "Aucune."], recues := []))
    resumeur = LlmEventSummarizer(ModeleScripte(["Résumé."]))
    app.events_compaction_config = EventsCompactionConfig(
        compaction_interval=1, overlap_size=0, summarizer=resumeur
    )
    tours = p.conversation.converser(app, "A", "B", "C")
    assert [tour.texte for tour in tours] == ["Un.", "Deux.", "Aucune."]
    lus = [message["content"] for message in recues[2][1]["messages"][1:]]
    assert lus == ["Reprenons notre conversation.", "Résumé.\nRésumé.", "C"]


@pytest.mark.filterwarnings("ignore:.*Agent is deprecated")
def test_un_serveur_strict_accepte_une_boucle_dont_le_rejeu_ne_change_pas(p, tmp_path):
    def boucler(modele):
        boucle = LoopAgent(name="b", sub_agents=[Agent(name="a", model=modele)], max_iterations=3)
        return p.conversation.converser(App(name="a", root_agent=boucle), "Compte.")[0].texte

    vrai = compatible(p, ["1", "2", "3"], [])
    enregistreur = p.rejeu.Enregistreur(model=vrai.model, vrai=vrai)
    assert boucler(enregistreur) == "123"
    enregistreur.ecrire(tmp_path / "e.json", {})
    assert boucler(p.rejeu.ModeleRejoue(fichier=tmp_path / "e.json")) == "123"


def test_un_serveur_strict_accepte_un_message_apres_un_tour_arrete_sur_un_outil(p):
    def s_arreter(tool, args, tool_context):
        tool_context.actions.skip_summarization = True

    outil = serveur_compatible.outil("consulter_le_stock", '{"article": "règle"}')
    app = p.agent.creer_app(compatible(p, [outil, "Aucune."], []))
    app.root_agent.before_tool_callback = s_arreter
    assert p.conversation.converser(app, "Des règles ?", "Alors ?")[1].texte == "Aucune."


def test_une_piece_jointe_ne_part_pas_au_modele(p):
    piece = types.Blob(data=b"a;b", mime_type="text/csv", display_name="stock.csv")
    message = types.UserContent(["Voici.", types.Part(inline_data=piece)])
    dire(p, compatible(p, ["Reçu."], recues := []), message)
    assert recues[0][1]["messages"][-1]["content"] == 'Voici.\n[Uploaded Artifact: "stock.csv"]'


def test_un_serveur_absent_ou_une_cle_refusee_sont_nommes(p):
    with pytest.raises(PermissionError, match="refuse OPENAI_API_KEY"):
        dire(p, compatible(p, [serveur_compatible.refus(401, f"bad key {CLE}")], []))
    reglages = {"MODEL": "openai/a", "OPENAI_BASE_URL": f"http://127.0.0.1:{port_libre()}/v1"}
    with pytest.raises(ConnectionError, match="vérifiez qu'il tourne"):
        dire(p, p.modeles.choisir_modele(reglages))


def enregistrer(p, etapes, message="Des règles ?", **reglages):
    enregistreur = p.rejeu.Enregistreur(model="script", vrai=p.script.ModeleScripte(etapes))
    dire(p, enregistreur, message, **reglages)
    return enregistreur


class Fiche(BaseModel):
    nombre: int


class AutreFiche(BaseModel):
    nombre: float


def test_le_rejeu_ne_repond_a_aucune_autre_requete(p, tmp_path, monkeypatch):
    rejoue = p.rejeu.ModeleRejoue(fichier=tmp_path / "e.json")
    with pytest.raises(p.rejeu.RequeteNonEnregistree, match="n'existe pas encore"):
        dire(p, rejoue)
    etapes = [p.script.appel("consulter_le_stock", article="règle"), "Aucune."]
    enregistrer(p, etapes).ecrire(rejoue.fichier, {})
    assert dire(p, rejoue).texte == "Aucune."

    def refuse(**ecart):
        with pytest.raises(p.rejeu.RequeteNonEnregistree, match="pytest --enregistrer"):
            dire(p, rejoue, **ecart)

    refuse(message="Des règles ?!")
    refuse(instruction="Sois bref.")
    refuse(tools=[])
    refuse(generate_content_config=types.GenerateContentConfig(temperature=1))
    monkeypatch.setitem(p.agent.STOCK, "règle", 1)
    refuse()

    fiche = {"tools": [], "output_schema": Fiche, "after_model_callback": None}
    enregistrer(p, ['{"nombre": 1}'], **fiche).ecrire(rejoue.fichier, {})
    assert json.loads(dire(p, rejoue, **fiche).texte) == {"nombre": 1}
    refuse(tools=[], output_schema=AutreFiche)


def test_une_cle_dans_la_conversation_ou_une_panne_laissent_l_ancien_enregistrement(p, tmp_path):
    fichier = tmp_path / "e.json"
    fichier.write_text("ancien")
    with pytest.raises(ValueError, match="La valeur de STRIPE_KEY"):
        enregistrer(p, ["Merci."], f"Voici {CLE}.").ecrire(fichier, {"STRIPE_KEY": CLE})

    vrai = p.script.ModeleScripte([p.script.appel("consulter_le_stock", article="règle")])
    enregistreur = p.rejeu.Enregistreur(model="script", vrai=vrai)
    with pytest.raises(AssertionError, match="épuisé"):
        dire(p, enregistreur)
    enregistreur.ecrire(fichier, {})
    assert fichier.read_text() == "ancien"
