"""Le panneau de `changer_de_modele`, sans navigateur, contre un faux Hugging Face."""

import asyncio
import sys
from types import SimpleNamespace

import pytest

from atelier.affichage.panneau import Panneau
from atelier.modeles import nom_du_modele
from atelier.modeles.local import a_part, inventaire, programmes
from atelier.modeles.recommandation import GEMINI
from atelier.socle import reglages
from tests.modeles.local import faux_hub

CLE = "AIza-factice-0123456789abcdefghij"


@pytest.fixture(autouse=True)
def env(modeles, tmp_path, monkeypatch):
    monkeypatch.setattr(reglages, "racine", lambda: tmp_path)
    monkeypatch.delenv("ATELIER_SANS_ENV")
    return tmp_path / ".env"


@pytest.fixture
def hub(site, monkeypatch):
    programmes.installer()
    programmes.importer_huggingface_hub()
    monkeypatch.setattr(a_part, "COMMANDE", faux_hub.COMMANDE)
    return site


async def cliquer(panneau, valeur):
    panneau.liste.value = valeur
    panneau.bouton.click()
    panneau.bouton.click()
    await asyncio.sleep(0)  # les clics passent par la boucle du noyau
    return panneau._tache


def choisir(valeur, cle=None):
    async def jouer():
        panneau = Panneau()
        if cle is None:
            await cliquer(panneau, valeur)
        else:
            panneau.liste.value = valeur
            panneau._recevoir_la_cle(None, {"content": {"data": {"cle": cle}}})
        await panneau._tache
        return panneau

    return asyncio.run(jouer())


def test_le_panneau_annonce_tout_et_n_ecrit_rien_avant_le_clic(modeles, env, monkeypatch):
    monkeypatch.setattr("psutil.virtual_memory", lambda: SimpleNamespace(total=4e9, available=2e9))
    panneau = Panneau()
    assert [v for _, v in panneau.liste.options] == ["faux", "local/grand", "local/petit", GEMINI]
    assert panneau.liste.value == "faux"
    panneau.liste.value = "local/grand"
    for fait in (
        "6,2 Go à télécharger",
        "8,0 Go pendant",
        "1,9 Go ensuite",
        "4,3 Go de mémoire",
        "que 4,0 Go",
    ):
        assert fait in panneau.details.value
    assert not modeles.exists() and not env.exists()


def test_une_installation_s_annule_puis_reprend(hub, env):
    async def jouer():
        panneau, vues = Panneau(), []
        panneau.etape.observe(lambda changement: vues.append(changement.new), "value")
        hub.pannes = ["retenu"]
        tache = await cliquer(panneau, "local/grand")
        async with asyncio.timeout(120):
            while panneau.barre.value < 50:
                await asyncio.sleep(0.01)
        panneau.bouton_annuler.click()
        await tache
        assert "annulée" in panneau.issue.value and not env.exists() and not inventaire.installes()
        await (await cliquer(panneau, "local/grand"))
        assert "redémarrez le noyau" in panneau.issue.value
        assert "MODEL=local/grand" in panneau.titre.value and "Déjà" in panneau.details.value
        assert any("Conversion\xa0: 50 %" in vue for vue in vues)

    asyncio.run(jouer())
    assert len(hub.recues) == 2 and int(hub.recues[1]["Range"][6:-1]) > 200_000
    assert inventaire.trouver().chemin.read_bytes() == faux_hub.POIDS
    assert env.read_text() == "MODEL=local/grand\n"


def test_un_echec_se_lit_en_francais_et_ne_change_pas_le_modele(hub, env, monkeypatch):
    hub.pannes = [403]
    assert "Le site refuse editeur/essai" in choisir("local/grand").issue.value
    monkeypatch.setattr(a_part, "COMMANDE", [sys.executable, "-c", "import os; os._exit(137)"])
    assert "faute de mémoire" in choisir("local/grand").issue.value
    assert not env.exists()


def test_un_modele_abime_ne_se_retelecharge_pas_sans_prevenir(hub, atelier, env):
    atelier("modele", "installer", "grand")
    inventaire.trouver().chemin.write_bytes(b"GGUF abime")
    panneau = choisir("local/grand")
    assert "à réinstaller" in panneau.issue.value and "à télécharger" in panneau.details.value
    assert panneau.bouton.description == "Installer et choisir"
    assert len(hub.recues) == 1 and not env.exists()


def test_un_fichier_a_soi_se_choisit_et_une_variable_qui_l_emporte_se_dit(installe, monkeypatch):
    assert "✓" in choisir("local/essai").issue.value  # MODEL=local le désigne aussi
    issue = choisir("faux").issue.value
    assert "unset MODEL" in issue and "✓" not in issue
    monkeypatch.delenv("MODEL")
    assert nom_du_modele() == "faux"


@pytest.mark.parametrize("valeur", ["local/grand", CLE])
def test_le_panneau_repare_un_reglage_inutilisable(env, valeur):
    env.write_text(f"MODEL={valeur}\n")
    assert "aucun modèle utilisable" in Panneau().titre.value
    assert "✓" in choisir("faux").issue.value and env.read_text() == "MODEL=faux\n"


def test_la_cle_s_ecrit_puis_se_garde(env):
    env.write_text("GOOGLE_API_KEY=remplacez-moi\n")
    assert "demande une clé" in choisir(GEMINI).issue.value
    for mauvaise in ("court", f"{CLE}\nPORT=1", f"« {CLE} »", "remplacez-moi-par-votre-cle"):
        assert "pas une clé" in choisir(GEMINI, mauvaise).issue.value
    assert env.read_text() == "GOOGLE_API_KEY=remplacez-moi\n"
    assert "✓" in choisir(GEMINI, f" {CLE}\n").issue.value
    choisir("faux")
    assert "✓" in choisir(GEMINI).issue.value
    assert env.read_text() == f"GOOGLE_API_KEY={CLE}\nMODEL={GEMINI}\n"
