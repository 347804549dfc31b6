"""Une clé collée au mauvais endroit ne s'affiche pas. Toutes celles-ci sont inventées."""

import asyncio

import pytest
from google.adk.agents import Agent

from atelier import Conversation, ModeleScripte, choisir_modele
from atelier.affichage.traces import vue_trace
from atelier.socle import cles
from atelier.socle.erreurs import ErreurAtelier

CORPS = "Fa1se0Cl3" * 6
RECONNAISSABLES = [
    *(prefixe + CORPS[:35] for prefixe in ("AIza", "sk-proj-", "sk-ant-api03-", "gsk_", "hf_")),
    *(prefixe + "Fa1se0-Cl3_" * 4 for prefixe in ("AQ.", "ya29.", "xai-", "nvapi-")),
    f"eyJ{CORPS[:20]}.{CORPS[:30]}.{CORPS[:20]}",
    CORPS[:32],
    CORPS[:40],
]
OPAQUES = ["fa15e0c1" * 4, "fa15e0c1" * 8, f"inconnu_{CORPS}"]
UUID = "fa15e0c1-0000-4000-8000-fa15e0c1fa15"


@pytest.fixture(autouse=True)
def sans_cle_connue(monkeypatch):
    monkeypatch.setattr(cles, "_cles_en_service", set())


def refus():
    with pytest.raises(ErreurAtelier) as erreur:
        choisir_modele()
    return str(erreur.value)


@pytest.mark.parametrize("cle", [*RECONNAISSABLES, *OPAQUES, UUID])
def test_dans_un_reglage_qui_attend_un_nom(monkeypatch, cle):
    monkeypatch.setenv("OPENAI_BASE_URL", "http://127.0.0.1:9")
    for forme in ("{}", "openai/{}", "vertex/{}", "gemini-x {}"):
        monkeypatch.setenv("MODEL", forme.format(cle))
        assert cle[-12:].lower() not in refus().lower()
    monkeypatch.setenv("MODEL", "vertex/gemini-x")
    monkeypatch.setenv("GOOGLE_CLOUD_PROJECT", cle)
    assert refus().startswith("GOOGLE_CLOUD_PROJECT contient une clé") and cle not in refus()


def test_une_cle_de_forme_inconnue_dans_model(monkeypatch):
    cle = "zz.court-et.coupe-en.morceaux"
    monkeypatch.setenv("MODEL", cle)
    assert refus().startswith("MODEL ne désigne aucun modèle")
    monkeypatch.setenv("OPENAI_BASE_URL", "http://127.0.0.1:9")
    monkeypatch.setenv("OPENAI_API_KEY", cle)
    assert refus().startswith("MODEL contient une clé")


@pytest.mark.parametrize("cle", RECONNAISSABLES)
def test_dans_un_message_meme_avec_le_faux_modele(cle):
    agent = Agent(name="essai", model=ModeleScripte([lambda demande: demande.message]))
    trace = asyncio.run(Conversation(agent).dire(f"ma clé :\n{cle}\nCLE={cle}"))
    vu = str([vue_trace(trace)._repr_mimebundle_(), repr(trace), str(trace.requetes[0])])
    assert cle[-12:] not in vu and "[clé masquée]" in vu


@pytest.mark.parametrize("cle", [*RECONNAISSABLES, *OPAQUES])
def test_dans_une_exception(cle):
    def echouer(demande):
        raise ValueError(f"clé {cle} refusée")

    agent = Agent(name="essai", model=ModeleScripte([echouer]))
    erreur = asyncio.run(Conversation(agent).essayer("Bonjour")).erreur
    assert erreur == "ValueError : clé [clé masquée] refusée"


@pytest.mark.parametrize(
    "nom",
    [
        "hf.co/unsloth/Mistral-Small-3.2-24B-Instruct-2506-GGUF:UD-Q4_K_XL",
        "ft:gpt-4o-mini-2024-07-18:equipe::9AbCdEfG",
        "DeepSeekR1DistillQwen14B",
        f"/modeles/snapshots/{'fa15e0c1' * 5}/petit.gguf",
    ],
)
def test_un_long_nom_de_modele_n_est_pas_une_cle(monkeypatch, nom):
    monkeypatch.setenv("OPENAI_BASE_URL", "http://127.0.0.1:9")
    monkeypatch.setenv("MODEL", f"openai/{nom}")
    assert choisir_modele().model == cles.masquer_une_erreur(nom) == nom


def test_un_identifiant_ou_un_nom_de_fonction_reste_lisible():
    texte = f"Session {UUID}, calculer_le_score_de_risque_du_fournisseur_2, task-{'a-' * 20}"
    assert cles.masquer_une_erreur(texte) == texte
    assert cles.masquer(OPAQUES[1]) == OPAQUES[1]
