"""`atelier modele`, contre un faux Hugging Face sur la boucle locale."""

import errno
import hashlib
import re
import subprocess
import sys
from dataclasses import replace
from types import SimpleNamespace

import pytest

from atelier import ModeleEnregistre
from atelier.modeles import choisir_modele, presenter
from atelier.modeles.local import installation, inventaire, programmes, serveur, telechargement
from atelier.modeles.local.offre import DEPOTS_RETIRES, OFFRES
from tests.modeles.local.faux_hub import POIDS, convertir

pytestmark = pytest.mark.usefixtures("site")
INSTALLER = ("modele", "installer")


def test_la_licence_et_la_taille_precedent_le_telechargement(atelier, modeles):
    code, texte = atelier(*INSTALLER)
    assert code == 0, texte
    assert texte.index("licence MIT") < texte.index("1 Mo à télécharger") < texte.index("100 %")
    assert inventaire.trouver().chemin.read_bytes() == POIDS
    assert not list(modeles.glob("*.en-cours"))


def test_reinstaller_ne_telecharge_que_ce_qui_est_abime(atelier, site):
    atelier(*INSTALLER)
    assert atelier(*INSTALLER, "local/Petit")[0] == 0 and len(site.recues) == 1
    (programmes.dossier() / "xllamacpp.py").write_text("abîmé (")
    assert atelier(*INSTALLER)[0] == 0 and len(site.recues) == 1 and programmes.fonctionnent()
    inventaire.trouver().chemin.write_bytes(POIDS[:-1] + b"?")
    assert atelier(*INSTALLER)[0] == 0 and inventaire.trouver().chemin.read_bytes() == POIDS


def test_un_modele_qui_n_est_plus_propose_sert_encore_sous_son_vrai_nom(
    atelier, modeles, tmp_path, monkeypatch
):
    anciens = b"GGUF de la version 0.2"
    empreinte = hashlib.sha256(anciens).hexdigest()
    monkeypatch.setitem(DEPOTS_RETIRES, empreinte, "editeur/ancien")
    programmes.installer()
    (modeles / "grand.gguf").write_bytes(anciens)
    inventaire.inscrire(inventaire.Installe("grand", "grand.gguf", len(anciens), empreinte))
    monkeypatch.setenv("MODEL", "local/grand")
    assert serveur.joindre(inventaire.trouver("grand")).url
    assert ModeleEnregistre(tmp_path / "essai.json", choisir_modele()).model == "editeur/ancien"
    assert "pas été essayé" in presenter(choisir_modele())[1]
    assert atelier(*INSTALLER, "grand")[0] == 0
    assert inventaire.trouver("grand").chemin.read_bytes() == POIDS


def test_les_coupures_se_rattrapent_tant_que_le_fichier_avance(atelier, site):
    site.pannes = ["coupure"] * 4
    assert atelier(*INSTALLER)[0] == 0
    assert site.recues[-1]["Range"] == "bytes=400000-"


def test_des_echecs_espaces_ne_s_additionnent_pas(atelier, site):
    site.pannes = ["coupure", "muet", "muet"] * 3
    assert atelier(*INSTALLER)[0] == 0


@pytest.mark.parametrize("suite", [[], ["sans reprise"], ["portail"]])
def test_un_demi_telechargement_ne_compte_pas_et_se_reprend(atelier, site, suite):
    site.pannes = ["coupure", *["muet"] * 5]
    code, texte = atelier(*INSTALLER)
    assert code == 2 and "vérifiez le réseau" in texte
    assert not inventaire.installes() and "Installé" not in atelier("modele")[1]
    site.pannes = list(suite)
    if suite == ["portail"]:
        assert atelier(*INSTALLER)[0] == 2
    assert atelier(*INSTALLER)[0] == 0
    assert site.recues[-1]["Range"] == "bytes=100000-"
    assert inventaire.trouver().chemin.read_bytes() == POIDS


@pytest.mark.parametrize(
    ("panne", "attendu"),
    [
        ("abime", "est arrivé abîmé"),
        ("trop long", "est arrivé abîmé"),
        ("portail", "portail de votre réseau"),
        (403, "Le site refuse editeur/essai (erreur 403)"),
        (503, "surchargé ou en panne"),
    ],
)
def test_un_mauvais_telechargement_s_explique_et_ne_gene_pas_le_suivant(
    atelier, site, panne, attendu
):
    site.pannes = [panne]
    code, texte = atelier(*INSTALLER)
    assert code == 2 and attendu in texte and not inventaire.installes()
    assert atelier(*INSTALLER)[0] == 0


def test_les_reglages_de_hugging_face_sont_suivis(atelier, site, monkeypatch):
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    assert "HF_HUB_OFFLINE interdit" in atelier(*INSTALLER)[1] and not site.recues
    monkeypatch.setenv("HF_HUB_OFFLINE", "0")
    monkeypatch.setenv("HF_TOKEN", "jeton-factice")
    assert atelier(*INSTALLER)[0] == 0
    assert site.recues[0]["Authorization"] == "Bearer jeton-factice"


def test_un_jeton_mal_recopie_n_est_pas_affiche(atelier, monkeypatch):
    monkeypatch.setenv("HF_TOKEN", "jeton\nfactice")
    code, texte = atelier(*INSTALLER)
    assert code == 2 and "HF_TOKEN" in texte and "factice" not in texte


def test_sans_place_rien_n_est_telecharge(atelier, site, monkeypatch):
    monkeypatch.setattr("shutil.disk_usage", lambda _: SimpleNamespace(free=5_000_000))
    code, texte = atelier(*INSTALLER)
    assert code == 2 and "Il faut 111 Mo" in texte and "que 5 Mo" in texte and not site.recues


@pytest.mark.parametrize(
    ("erreur", "attendu"),
    [
        (OSError(errno.ENOSPC, "No space left on device"), "est plein"),
        (MemoryError(), "La mémoire manque"),
        (KeyboardInterrupt(), "Interrompu"),
    ],
)
def test_un_arret_en_route_garde_le_telechargement(atelier, site, monkeypatch, erreur, attendu):
    def echouer(_):
        raise erreur

    with monkeypatch.context() as panne:
        panne.setattr(telechargement.os, "fsync", echouer)
        code, texte = atelier(*INSTALLER)
    assert code != 0 and attendu in texte and not inventaire.installes()
    assert atelier(*INSTALLER)[0] == 0 and len(site.recues) == 1


def test_un_dossier_impossible_nomme_le_reglage(atelier, modeles):
    modeles.write_text("un fichier")
    code, texte = atelier(*INSTALLER)
    assert code == 2 and "ATELIER_MODELES" in texte


def test_deux_installations_ne_se_melangent_pas(atelier, site):
    with installation.modifier_le_dossier():
        code, texte = atelier(*INSTALLER)
    assert code == 2 and "Une autre installation" in texte and not site.recues


@pytest.mark.parametrize(("reponse", "attendu"), [("n", 1), ("", 0)])
def test_dans_un_terminal_la_commande_demande(atelier, site, monkeypatch, reponse, attendu):
    monkeypatch.setattr(sys, "stdin", SimpleNamespace(isatty=lambda: True))
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    monkeypatch.setattr("builtins.input", lambda _: reponse)
    assert atelier(*INSTALLER)[0] == attendu
    assert bool(site.recues) == bool(inventaire.installes()) == (attendu == 0)


def test_sans_pip_la_commande_dit_quoi_faire(atelier, monkeypatch):
    monkeypatch.setattr(programmes, "find_spec", lambda _: None)
    monkeypatch.setattr("shutil.which", lambda _: None)
    code, texte = atelier(*INSTALLER)
    assert code == 2 and "-m ensurepip" in texte


def test_un_echec_de_pip_arrete_tout(atelier, site, monkeypatch):
    echec = subprocess.CompletedProcess([], 1, "", "No matching distribution")
    monkeypatch.setattr(programmes, "_lancer", lambda *_: echec)
    code, texte = atelier(*INSTALLER)
    assert code == 2 and "vérifiez le réseau" in texte and "No matching distribution" in texte
    assert not programmes.presents() and not site.recues


def test_local_designe_le_dernier_installe_mais_prefere_grand_a_petit(atelier, tmp_path):
    (mien := tmp_path / "mien.gguf").write_bytes(POIDS)
    for demande, designe in [
        ("petit", "petit"),
        ("grand", "grand"),
        ("petit", "grand"),
        (mien, "mien"),
    ]:
        atelier(*INSTALLER, demande)
        assert inventaire.trouver().nom == designe
    assert inventaire.trouver("petit").nom == "petit"


def test_la_commande_annonce_le_pic_sur_le_disque_et_suit_la_conversion(atelier, monkeypatch):
    monkeypatch.setitem(OFFRES, "grand", replace(OFFRES["grand"], octets_convertis=2_400_000))
    monkeypatch.setattr(installation, "convertir", convertir)
    texte = atelier(*INSTALLER, "grand")[1]
    assert texte.index("3 Mo pendant la conversion, 2 Mo ensuite") < texte.index("Téléchargement")
    assert re.findall(r"(\d+) %", texte.partition("Conversion…")[2]) == ["50", "100"]


@pytest.mark.parametrize(
    ("fichier", "nom"),
    [("Modèle d'été Q4_K.GGUF", "modele-d-ete-q4_k"), ("petit.gguf", "mon-petit")],
)
def test_un_fichier_de_l_utilisateur_n_est_ni_copie_ni_efface(atelier, tmp_path, fichier, nom):
    (chemin := tmp_path / fichier).write_bytes(POIDS)
    code, texte = atelier(*INSTALLER, chemin)
    assert code == 0 and f"MODEL=local/{nom}" in texte
    assert inventaire.trouver(nom).chemin == chemin
    assert atelier(*INSTALLER, nom)[0] == 0
    assert atelier("modele", "supprimer", nom)[0] == 0
    assert chemin.read_bytes() == POIDS and not inventaire.installes()


@pytest.mark.parametrize(
    ("contenu", "attendu"),
    [
        (None, "n'existe pas"),
        (b"", "n'est pas un fichier GGUF"),
        (b"version https://git-lfs", "n'est pas un fichier GGUF"),
        (b"GGUF inconnu", "n'a pas pu charger"),
    ],
)
def test_un_mauvais_fichier_n_est_pas_installe(atelier, tmp_path, contenu, attendu):
    if contenu is not None:
        (tmp_path / "x.gguf").write_bytes(contenu)
    code, texte = atelier(*INSTALLER, tmp_path / "x.gguf")
    assert code == 2 and attendu in texte and not inventaire.installes()


def test_un_nom_inconnu_est_refuse(atelier):
    assert atelier(*INSTALLER, "peti") == (
        2,
        "« peti » n'est pas proposé. Vouliez-vous dire « petit » ?\n",
    )
    assert "n'existe pas" in atelier(*INSTALLER, "~personne/x.gguf")[1]
    assert atelier("modele", "supprimer", "../petit")[0] == 2


def test_supprimer_rend_toute_la_place(atelier, site, modeles):
    atelier(*INSTALLER)
    site.pannes = ["coupure", 503]
    atelier(*INSTALLER, "grand")
    assert [atelier("modele", "supprimer", nom)[0] for nom in ("grand", "petit")] == [0, 0]
    assert not [f for f in modeles.rglob("*") if f.suffix != ".verrou"]


@pytest.mark.parametrize(
    "fiche", ["", "[]", '{"nom": 1, "fichier": 2, "octets": 3, "sha256": 4, "date": "hier"}']
)
def test_une_fiche_abimee_ne_compte_pas(atelier, modeles, fiche):
    atelier(*INSTALLER)
    (modeles / "petit.fiche.json").write_text(fiche)
    assert not inventaire.installes()
    assert atelier(*INSTALLER)[0] == 0 and inventaire.trouver().nom == "petit"
