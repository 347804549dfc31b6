import pytest
from google.adk.agents import Agent

from atelier import Conversation, ModeleFaux, ModeleScripte, appel
from solutions.agents.courrier.remboursement import creer_les_outils, lire_le_registre
from tests.agents.courrier.guichet import DEMANDE, confirmer
from tests.regles.outils import decline

pytestmark = pytest.mark.anyio
DE_NOA = {"responsable": "noa"}


@pytest.fixture
def anyio_backend():
    return "asyncio"


@pytest.fixture(autouse=True)
def sous_sqlite(monkeypatch):
    monkeypatch.delenv("DATABASE_URL", raising=False)


def converser(dossier, modele=None):
    modele = modele or ModeleFaux(regles=["courrier", "courrier_remboursement"])
    agent = Agent(name="courrier", model=modele, tools=creer_les_outils(dossier))
    return Conversation(agent, utilisateur="camille")


@pytest.mark.parametrize(
    "arguments",
    [
        *({"montant": m} for m in (240.01, 0, -5, 0.001, 12.345, 1e300, "beaucoup", "nan", "inf")),
        *({"montant": m} for m in (True, [40], "")),
        *({"numero": n} for n in ("C-999", "", None, 302)),
    ],
    ids=str,
)
async def test_une_demande_invalide_ne_derange_personne(tmp_path, arguments):
    script = ModeleScripte([appel("rembourser", **{"numero": "C-302"} | arguments), "Non."])
    conversation = converser(tmp_path / "registre", script)
    (resultat,) = (await conversation.dire("Rembourse.")).resultats
    assert resultat.keys() & {"erreur", "error"}
    assert not any(e.long_running_tool_ids for e in (await conversation.session()).events)
    assert not (tmp_path / "registre").exists()


@pytest.mark.parametrize(("montant", "centimes"), [("0,01", 1), ("19.99", 1999), ("240", 24000)])
async def test_le_montant_paye_est_celui_que_le_responsable_a_lu(tmp_path, montant, centimes):
    conversation = converser(tmp_path)
    trace = await conversation.essayer(f"Merci de rembourser {montant} € sur c-302.")
    await confirmer(conversation, payload=DE_NOA)
    [question] = [
        q for e in trace.evenements for q in e.actions.requested_tool_confirmations.values()
    ]
    assert montant.replace(".", ",") in question.hint
    assert [ligne["centimes"] for ligne in lire_le_registre(tmp_path)] == [centimes]


async def test_une_commande_n_est_remboursee_qu_une_fois(tmp_path):
    conversations = [converser(tmp_path) for _ in range(3)]
    for conversation in conversations:
        await conversation.dire(DEMANDE)
    traces = [await confirmer(conversation, payload=DE_NOA) for conversation in conversations]
    issues = [trace.resultats[0] for trace in (*traces, await converser(tmp_path).dire(DEMANDE))]
    assert issues[1:] == [{"erreur": "La commande C-302 a déjà été remboursée."}] * 3
    assert issues[0]["statut"] == "remboursé" and len(lire_le_registre(tmp_path)) == 1


async def test_hors_du_service_la_base_d_un_terminal_est_ignoree(tmp_path, monkeypatch):
    monkeypatch.setenv("DATABASE_URL", "celle d'un autre travail")
    conversation = converser(tmp_path)
    await conversation.dire(DEMANDE)
    assert (await confirmer(conversation, payload=DE_NOA)).resultats[0]["statut"] == "remboursé"


@pytest.mark.parametrize(
    "payload", [None, "noa", {}, *({"responsable": nom} for nom in ("", "camille", ["noa"]))]
)
async def test_un_accord_sans_autre_responsable_ne_paie_rien(tmp_path, payload):
    conversation = converser(tmp_path)
    await conversation.dire("Rembourse la commande C-302.")
    trace = await confirmer(conversation, payload=payload)
    assert "Rien n'est remboursé" in trace.reponse and lire_le_registre(tmp_path) == []


@pytest.mark.parametrize(
    "message",
    [
        "Ne rembourse pas la commande C-302.",
        "Rembourse la commande C-302 demain.",
        "Rembourse la moitié de la commande C-302.",
        "Rembourse -40 € sur la commande C-302.",
        "Rembourse 1 000 € sur la commande C-302.",
        "Rembourse 40 € sur C-301 et C-302.",
    ],
)
async def test_le_faux_modele_ne_devine_pas_un_remboursement(tmp_path, message):
    assert decline(await converser(tmp_path).dire(message))
