"""Le modèle que choisit `MODEL`, face au simulateur : la vraie classe d'ADK et le vrai client."""

import asyncio
import runpy
import traceback
from contextlib import ExitStack
from types import SimpleNamespace

import pytest
from google.adk.agents import Agent
from google.adk.agents.run_config import RunConfig, StreamingMode
from google.adk.models import FallbackModel, Gemini
from google.adk.runners import InMemoryRunner
from google.genai import types
from google.genai.errors import ClientError
from google.oauth2.credentials import Credentials

from atelier import Conversation, ErreurAtelier, ModeleScripte, appel, choisir_modele, discuter
from atelier.affichage.traces import vue_trace
from atelier.modeles import attente, echecs, imposer_le_faux, plafond, presenter
from atelier.modeles.gemini_local import PANNES, GeminiLocal
from atelier.modeles.recommandation import GEMINI

pytestmark = pytest.mark.filterwarnings("ignore:Inheritance class AiohttpClientSession")
CLE = "cle-secrete-de-test-0123456789"


@pytest.fixture
def brancher(monkeypatch):
    """Lance un simulateur, et y dirige `MODEL` par les seuls réglages."""

    def lancer(*script, **options):
        simulateur = pile.enter_context(GeminiLocal(ModeleScripte(script or ["Oui."]), **options))
        monkeypatch.setenv("MODEL", simulateur.NOM)
        monkeypatch.setenv("GOOGLE_API_KEY", CLE)
        monkeypatch.setenv("GOOGLE_GEMINI_BASE_URL", simulateur.url)
        monkeypatch.setenv("GOOGLE_VERTEX_BASE_URL", simulateur.url)
        return simulateur

    plafond.remettre_a_zero()
    with ExitStack() as pile:
        yield lancer


@pytest.fixture
def attentes(monkeypatch):
    """Les délais que le cours aurait attendus."""
    delais = []

    class Horloge:
        async def sleep(delai):
            delais.append(delai)

    monkeypatch.setattr(attente, "asyncio", Horloge)
    return delais


def heure() -> dict:
    """Donne l'heure."""
    return {"heure": "midi"}


def jouer(modele=None, message="Bonjour", config=None):
    agent = Agent(name="essai", model=modele or choisir_modele(), tools=[heure])
    return asyncio.run(Conversation(agent).essayer(message, config))


@pytest.mark.parametrize("mode", [StreamingMode.NONE, StreamingMode.SSE])
def test_un_tour_avec_outil_montre_ses_jetons(brancher, mode):
    simulateur = brancher(appel("heure"), "Il est midi.", cle=CLE)
    assert isinstance(choisir_modele(), Gemini)
    trace = jouer(config=RunConfig(streaming_mode=mode))
    assert (trace.reponse, simulateur.statuts) == ("Il est midi.", [200, 200])
    assert trace.jetons > 0 and f"{trace.jetons} jetons" in vue_trace(trace).html


def test_une_penalite_refusee_a_son_remede(brancher):
    simulateur = brancher()
    reglages = types.GenerateContentConfig(frequency_penalty=0.5)
    agent = Agent(name="essai", model=choisir_modele(), generate_content_config=reglages)
    erreur = asyncio.run(Conversation(agent).essayer("Bonjour")).erreur
    assert "retirez presence_penalty et frequency_penalty" in erreur and simulateur.statuts == [400]


def test_le_bandeau_ne_fait_pas_passer_le_simulateur_pour_gemini(brancher):
    brancher()
    titre, phrase = presenter(choisir_modele())
    assert "127.0.0.1" in titre and "Ce n'est pas Gemini" in phrase and "200 appels" in phrase


def test_vertex_par_projet_et_par_cle(brancher, monkeypatch):
    simulateur = brancher()
    monkeypatch.setenv("MODEL", f"vertex/{simulateur.NOM}")
    assert jouer().reponse == "Oui."
    monkeypatch.setenv("GOOGLE_CLOUD_PROJECT", "mon-projet")
    monkeypatch.setenv("GOOGLE_CLOUD_LOCATION", "europe-west1")
    modele = choisir_modele()
    modele.client_kwargs["credentials"] = Credentials(token="jeton-du-simulateur")
    assert jouer(modele).reponse == "Oui."
    assert [echange.chemin.partition("/google/")[0] for echange in simulateur.requetes] == [
        "/v1beta1/publishers",
        "/v1beta1/projects/mon-projet/locations/europe-west1/publishers",
    ]


ECHECS = {
    "429": ("quota est atteint", "attendez une minute"),
    "429-jour": ("quota du jour", "MODEL=faux", GEMINI),
    "429-zero": ("aucun appel de ce modèle", GEMINI),
    "402": ("crédit est épuisé", "rechargez"),
    "429-credit": ("crédit est épuisé", "rechargez"),
    "429-depense": ("plafond de dépense", "relevez"),
    "500": ("en panne", "recommencez"),
    "503": ("surchargé", "recommencez"),
    "cle": ("clé est refusée", "GOOGLE_API_KEY"),
    "droits": ("accès est refusé", "clé est active"),
    "modele": ("modèle est inconnu", "corrigez MODEL", GEMINI),
    "securite": ("filtre de sécurité", "reformulez"),
    "securite-message": ("filtre de sécurité", "reformulez"),
    "vide": ("n'a rien écrit", "renvoyez le message"),
    "sans-candidat": ("n'a rien écrit", "renvoyez le message"),
    "longueur": ("limite de jetons", "max_output_tokens"),
    "appel-mal-forme": ("illisible", "renvoyez le message"),
    "tronquee": ("est coupée", "max_output_tokens"),
    "appel-inattendu": ("outil que l'agent ne déclare pas", "ajoutez-le à tools"),
    "reponse-mal-formee": ("mal formée", "renvoyez le message"),
    "coupure": ("ne répond pas", "démarrez le serveur"),
}


@pytest.mark.parametrize("mode", [StreamingMode.NONE, StreamingMode.SSE])
@pytest.mark.parametrize("panne", PANNES)
def test_chaque_echec_a_sa_phrase_et_tait_la_cle(brancher, attentes, caplog, capsys, panne, mode):
    brancher(pannes=[panne] * 20)
    trace = jouer(config=RunConfig(streaming_mode=mode))
    assert all(fragment in trace.erreur for fragment in ECHECS[panne]), trace.erreur
    assert "\n" not in trace.erreur
    pile = traceback.format_exception(trace.exception) if trace.exception else []
    visible = [vue_trace(trace).html, trace.evenements, pile, caplog.text, capsys.readouterr()]
    assert CLE not in str(visible)


def test_l_attente_d_un_quota_se_voit_et_dure_ce_que_le_service_demande(brancher, attentes, capsys):
    simulateur = brancher(pannes=["429", "503"], attente=37)
    assert jouer().reponse == "Oui."
    assert (simulateur.statuts, attentes) == ([429, 503, 200], [37, 4])
    assert capsys.readouterr().out.splitlines() == [
        "Quota atteint (erreur 429) : essai 2 sur 4 dans 37 s.",
        "Service indisponible (erreur 503) : essai 3 sur 4 dans 4 s.",
    ]


@pytest.mark.parametrize(
    ("panne", "delai", "essais"),
    [("429", 1, 4), ("429", 3600, 1), ("cle", 1, 1)]
    + [(panne, 1, 1) for panne in ("429-jour", "429-zero", "402", "429-credit", "429-depense")],
)
def test_n_insiste_pas_en_vain(brancher, attentes, panne, delai, essais):
    simulateur = brancher(pannes=[panne] * 9, attente=delai)
    assert jouer().erreur
    assert len(simulateur.requetes) == essais


@pytest.mark.parametrize(("exact", "annonce", "attendu"), [(26.66, "26s", 27), (0.21, "0s", 1)])
def test_un_delai_arrondi_vers_le_bas_est_attendu_en_entier(
    brancher, attentes, exact, annonce, attendu
):
    simulateur = brancher(pannes=["429", "429"], attente=exact)
    brut = Gemini(model=simulateur.NOM, base_url=simulateur.url, client_kwargs={"api_key": CLE})
    details = jouer(brut).exception.details["error"]["details"]
    assert details[-1]["retryDelay"] == annonce
    assert echecs.delai_demande(ClientError(429, {"error": {"details": details}})) == attendu
    assert (jouer().reponse, attentes) == ("Oui.", [attendu])


def test_tous_les_tours_passent_sous_un_quota_qui_se_rouvre(brancher, monkeypatch):
    horloge = SimpleNamespace(instant=0.0)

    async def avancer(delai):
        horloge.instant += delai

    monkeypatch.setattr(attente, "asyncio", SimpleNamespace(sleep=avancer))
    temps = SimpleNamespace(monotonic=lambda: horloge.instant, sleep=lambda _: None)
    monkeypatch.setattr("atelier.modeles.gemini_local.serveur.time", temps)
    simulateur, modele = brancher(quota=(1, 26.66)), choisir_modele()
    assert [jouer(modele).reponse for _ in range(10)] == ["Oui."] * 10
    assert simulateur.statuts == [200, *[429, 200] * 9]


@pytest.mark.filterwarnings("ignore:.*EXPERIMENTAL")
@pytest.mark.parametrize(
    ("panne", "bascule"), [("429", True), ("429-jour", True), ("503", True), ("cle", False)]
)
def test_fallback_model_passe_au_modele_suivant(brancher, attentes, panne, bascule):
    brancher(pannes=[panne] * 9)
    trace = jouer(FallbackModel(models=[choisir_modele(), ModeleScripte(["Secours."])]))
    assert [etape.texte for etape in trace.etapes] == (["Secours."] if bascule else [])


def test_une_reponse_coupee_le_dit_aussi_a_un_runner_fait_main(brancher):
    brancher(pannes=["tronquee"])
    runner = InMemoryRunner(Agent(name="essai", model=choisir_modele()))
    fin = asyncio.run(runner.run_debug("Bonjour", quiet=True))[-1]
    assert fin.error_code == "MAX_TOKENS" and "limite de jetons" in fin.error_message
    assert fin.content.parts[0].text.endswith("s'arr")


@pytest.mark.parametrize("panne", ["tronquee", "appel-inattendu", "reponse-mal-formee", "402"])
def test_un_gemini_fait_main_recoit_le_meme_remede(brancher, panne):
    simulateur = brancher(pannes=[panne])
    brut = Gemini(model=simulateur.NOM, base_url=simulateur.url, client_kwargs={"api_key": CLE})
    erreur = jouer(brut).erreur
    assert all(fragment in erreur for fragment in ECHECS[panne]), erreur


def test_la_boite_de_discussion_montre_l_attente(brancher):
    brancher(pannes=["429"])
    boite, vus = discuter(Agent(name="essai", model=choisir_modele())), []
    boite.direct.observe(lambda changement: vus.append(changement["new"]), "value")
    asyncio.run(boite.envoyer("Bonjour"))
    assert ["Quota atteint" in page for page in vus].count(True) == 1
    assert "Oui." in boite.fil.value and "Quota" not in boite.fil.value + boite.direct.value


def test_le_plafond_arrete_une_boucle_et_vaut_pour_tout_le_notebook(brancher, monkeypatch):
    simulateur = brancher(*[appel("heure")] * 50)
    monkeypatch.setenv("ATELIER_MAX_APPELS", "5")
    assert "plafond de 5 appels" in jouer().erreur
    assert "ATELIER_MAX_APPELS" in jouer().erreur  # un autre agent, un autre objet modèle
    assert len(simulateur.requetes) == 5
    plafond.remettre_a_zero()
    jouer()
    assert len(simulateur.requetes) == 10


def test_hors_d_un_notebook_le_plafond_ne_vaut_qu_une_heure(monkeypatch):
    monkeypatch.setenv("ATELIER_MAX_APPELS", "1")
    compter = runpy.run_path(plafond.__file__)["compter"]  # comme dans un processus neuf
    dates = iter([0, 3000, 3601])
    monkeypatch.setitem(compter.__globals__, "time", SimpleNamespace(monotonic=dates.__next__))
    compter()
    with pytest.raises(ErreurAtelier, match="attendez 10 min"):
        compter()
    compter()


@pytest.mark.parametrize("nom", ["gemini-simulateur", "vertex/gemini-simulateur", "openai/local"])
def test_pendant_une_validation_rien_ne_part_meme_d_un_runner_fait_main(brancher, monkeypatch, nom):
    simulateur = brancher()
    monkeypatch.setenv("MODEL", nom)
    monkeypatch.setenv("OPENAI_BASE_URL", simulateur.url)
    runner = InMemoryRunner(Agent(name="essai", model=choisir_modele()))
    with imposer_le_faux():
        evenements = asyncio.run(runner.run_debug("Bonjour", quiet=True))
    assert "faux modèle" in evenements[-1].content.parts[0].text
    assert simulateur.requetes == []


def test_une_cle_collee_dans_un_message_ne_s_affiche_pas(brancher):
    brancher(lambda demande: f"Vous dites : {demande.message}")
    modele = choisir_modele()
    trace = jouer(modele, f"ma clé est {CLE}")
    vu = [vue_trace(trace)._repr_mimebundle_(), repr(trace), str(trace.requetes[0])]
    vu += [repr(modele), modele.model_dump(), modele.acces, Agent(name="essai", model=modele)]
    assert CLE not in str(vu) and "[clé masquée]" in repr(trace)


def test_un_gemini_construit_a_la_main_a_aussi_sa_phrase(brancher):
    simulateur = brancher(pannes=["droits"])
    cle = "AIza" + "x1" * 17
    modele = Gemini(model=simulateur.NOM, base_url=simulateur.url, client_kwargs={"api_key": cle})
    erreur = jouer(modele).erreur
    assert "accès est refusé" in erreur and cle not in erreur


def test_un_proxy_d_entreprise_ne_recoit_pas_la_boucle_locale(brancher, monkeypatch):
    with GeminiLocal() as proxy:
        simulateur = brancher()
        monkeypatch.setenv("http_proxy", proxy.url)
        monkeypatch.setenv("no_proxy", "")
        assert jouer().reponse == "Oui."
    assert (proxy.statuts, simulateur.statuts) == ([], [200])
