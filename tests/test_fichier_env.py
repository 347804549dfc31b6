"""Un `.env` tel que les gens l'enregistrent."""

import os

import pytest

from atelier import ErreurAtelier, ModeleFaux, choisir_modele
from atelier.modeles import nom_du_modele, presenter
from atelier.socle import reglages
from atelier.socle.cles import masquer
from atelier.socle.fichier_env import analyser
from atelier.socle.reglages import reglage


@pytest.fixture
def cours(tmp_path, monkeypatch):
    monkeypatch.setattr(reglages, "racine", lambda: tmp_path)
    monkeypatch.delenv("ATELIER_SANS_ENV")
    return tmp_path


@pytest.mark.parametrize(
    "ligne",
    [
        "MODEL=gemini-x",
        "  MODEL = gemini-x  ",
        'MODEL="gemini-x"',
        "MODEL='gemini-x' # le mien",
        "MODEL=gemini-x # l'autre",
        "export MODEL=gemini-x",
        "set MODEL=gemini-x",
        '$env:MODEL = "gemini-x"',
        "model=gemini-x",
        "MODEL=“gemini-x”",
        "MODEL\u00a0=\u00a0«\u202fgemini-x\u202f»",
        "MODEL=gemini-x\u200b",
        "MODEL=faux\nMODEL=gemini-x",
    ],
)
def test_chaque_ecriture_donne_la_meme_valeur(ligne):
    assert analyser(ligne) == ({"MODEL": "gemini-x"}, [])


@pytest.mark.parametrize("fin", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(
    "code", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252"]
)
def test_chaque_encodage_donne_les_memes_valeurs(cours, code, fin):
    (cours / ".env").write_bytes(f"MODEL=gemini-x{fin}# clé{fin}LIEU=été{fin}".encode(code))
    assert reglages.lire_env() == {"MODEL": "gemini-x", "LIEU": "été"}


def test_une_ligne_ajoutee_par_powershell_compte(cours):
    (cours / ".env").write_bytes(b"MODEL=faux\n" + "MODEL=gemini-x\r\n".encode("utf-16-le"))
    assert nom_du_modele() == "gemini-x"


def test_une_valeur_reste_telle_quelle():
    texte = 'A="C:\\notes\\"\nB=C:\\temp\nC=a#b$HOME${X}=\nD= # à remplir'
    attendu = {"A": "C:\\notes\\", "B": "C:\\temp", "C": "a#b$HOME${X}=", "D": ""}
    assert analyser(texte) == (attendu, [])


def test_une_ligne_illisible_ne_coute_qu_elle_meme():
    assert analyser('A="ouvert\nune phrase\nB="2"') == ({"B": "2"}, [1, 2])


def test_l_environnement_l_emporte_et_perd_ses_guillemets(cours, monkeypatch):
    (cours / ".env").write_text("MODEL=gemini-x")
    monkeypatch.setenv("MODEL", "“gemini-y”")
    assert reglage("MODEL") == "gemini-y"


def test_le_notebook_nomme_un_env_txt(cours):
    (cours / ".env.txt").write_text("MODEL=gemini-x")
    assert nom_du_modele() == "faux"
    assert ".env.txt n'est pas lu" in presenter(ModeleFaux())[1]
    (cours / ".env").touch()
    assert ".env.txt" not in presenter(ModeleFaux())[1]


@pytest.mark.parametrize("nom", ["MODEL", "ATELIER_BIGQUERY", "ATELIER_BAC_A_SABLE"])
@pytest.mark.parametrize("forme", ["AQ.{}", "faux-AQ.{}", "local/{}"])
def test_une_cle_collee_dans_un_reglage_n_est_jamais_citee(monkeypatch, nom, forme):
    fictive = "0123456789abcdef" * 2
    monkeypatch.setenv(nom, forme.format(fictive))
    with pytest.raises(reglages.ErreurAtelier, match="contient une clé") as refus:
        reglage(nom)
    assert fictive not in str(refus.value)


@pytest.mark.parametrize(
    ("terminal", "attendu"), [({}, "faux"), ({"MODEL": "gemini-x"}, "gemini-x")]
)
def test_le_env_d_un_dossier_parent_que_charge_adk_ne_compte_pas(
    tmp_path, monkeypatch, request, terminal, attendu
):
    from google.adk.cli.utils import envs

    (tmp_path / ".env").write_text("MODEL=gemini-x\n")
    monkeypatch.setattr(reglages, "racine", lambda: tmp_path / "cours")
    monkeypatch.setattr(os, "environ", dict(terminal))
    envs._get_explicit_env_keys.cache_clear()
    request.addfinalizer(envs._get_explicit_env_keys.cache_clear)
    envs.load_dotenv_for_agent("tuteur", str(tmp_path / "cours/solutions/agents"))
    assert (os.environ["MODEL"], nom_du_modele()) == ("gemini-x", attendu)


def test_une_cle_de_env_est_masquee_meme_en_hexadecimal(cours):
    cle = "0f1e2d3c" * 4
    (cours / ".env").write_text(f"METEO_KEY={cle}")
    choisir_modele()
    assert masquer(f"?appid={cle}") == "?appid=[clé masquée]"


@pytest.mark.parametrize("encodage", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("fin", ["\n", "\r\n"])
@pytest.mark.parametrize("ligne", ["MODEL=faux", "  model\u00a0= « faux »", '$env:MODEL = "faux'])
def test_ecrire_un_reglage_garde_les_autres_lignes(cours, encodage, fin, ligne):
    lignes = ["# Réglé à l'école", "# MODEL=local", "", ligne, "illisible", "MODELE='été' # gardé"]
    (cours / ".env").write_bytes(fin.join(lignes).encode(encodage))
    reglages.ecrire_env({"MODEL": "local/grand", "PORT": "8001"})
    lignes[3] = "MODEL=local/grand"
    assert (cours / ".env").read_bytes() == fin.join([*lignes, "PORT=8001", ""]).encode()


def test_ecrire_un_reglage_repete_ou_ajoute_par_powershell(cours):
    (cours / ".env").write_bytes(
        b"export MODEL=a\r\nPORT=1\r\n" + "MODEL=b\r\n".encode("utf-16-le")
    )
    reglages.ecrire_env({"MODEL": "faux"})
    assert (cours / ".env").read_bytes() == b"export MODEL=faux\r\nPORT=1\r\nMODEL=faux\r\n"


@pytest.mark.skipif(os.name == "nt", reason="Windows n'a ni ces droits, ni ces liens.")
def test_un_lien_reste_un_lien_et_une_cle_n_est_lisible_que_de_soi(cours):
    (cible := cours / "ailleurs").touch(0o640)
    (cours / ".env").symlink_to(cible)
    reglages.ecrire_env({"MODEL": "faux"})
    assert cible.read_text() == "MODEL=faux\n" and cible.stat().st_mode & 0o777 == 0o640
    reglages.ecrire_env({"GOOGLE_API_KEY": "factice"})
    assert cible.stat().st_mode & 0o777 == 0o600


def test_un_env_qui_ne_peut_pas_servir_n_est_pas_ecrit(cours, monkeypatch):
    def refus():
        with pytest.raises(ErreurAtelier) as erreur:
            reglages.ecrire_env({"MODEL": "faux"})
        return str(erreur.value)

    (cours / ".env").mkdir()  # un environnement virtuel, par exemple
    assert "vérifiez que c'est un fichier" in refus()
    (cours / ".env").rmdir()
    (cours / ".env").write_text("{\\rtf1 MODEL=local}")
    assert "RTF" in refus()
    monkeypatch.setenv("ATELIER_SANS_ENV", "1")
    assert "ATELIER_SANS_ENV" in refus()
    assert (cours / ".env").read_text() == "{\\rtf1 MODEL=local}"
