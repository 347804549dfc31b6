"""La lecture d'un PDF : ce qu'un client y a saisi, et ce qu'elle a le droit de coûter."""

import asyncio
import io
import sys
import threading

import pytest
from pypdf import PdfWriter
from pypdf.annotations import FreeText, Text
from pypdf.generic import (
    ArrayObject,
    DecodedStreamObject,
    DictionaryObject,
    NameObject,
    NumberObject,
    TextStringObject,
)

from scripts.fabriquer_les_pieces import ecrire_un_pdf
from solutions.agents.courrier import lecteurs


def objet(valeur):
    match valeur:
        case dict():
            return DictionaryObject({NameObject(f"/{c}"): objet(v) for c, v in valeur.items()})
        case list():
            return ArrayObject(map(objet, valeur))
        case int():
            return NumberObject(valeur)
        case bytes():
            flux = DecodedStreamObject()
            flux.set_data(valeur)
            return flux.flate_encode()
        case str():
            return NameObject(valeur) if valeur.startswith("/") else TextStringObject(valeur)
    return valeur


@pytest.fixture
def creer(tmp_path):
    def creer(*pages):
        ecrire_un_pdf([[texte] if texte else [] for texte in pages], tmp_path / "a.pdf")
        return PdfWriter(clone_from=tmp_path / "a.pdf")

    return creer


def ajouter_un_champ(pdf, **champ):
    pdf.add_annotation(0, objet({"Subtype": "/Widget", "Rect": [0, 0, 9, 9], **champ}))


def alourdir(pdf, page, traits):
    """Un dessin de quelques kilo-octets, que pypdf parcourt trait par trait."""
    dessin = b"BT /F1 9 Tf (plan) Tj ET\n" + b"0 0 m 9 9 l S\n" * traits
    pdf.pages[page][NameObject("/Contents")] = pdf._add_object(objet(dessin))


def lire(pdf, caracteres=4000):
    pdf.write(flux := io.BytesIO())
    return asyncio.run(lecteurs.lire_le_pdf(flux.getvalue(), "camille", caracteres)).splitlines()


def test_un_formulaire_donne_chaque_saisie_apres_le_texte_de_sa_page(creer):
    pdf = creer("Retour", "Conditions")
    ajouter_un_champ(pdf, FT="/Tx", T="t1", TU="Commande", V="C-302")
    ajouter_un_champ(pdf, FT="/Tx", T="remarque", V=pdf._add_object(objet(b"Pied fendu")))
    ajouter_un_champ(pdf, FT="/Tx", T="adresse", V="Chez Zoé\rLille")
    ajouter_un_champ(pdf, FT="/Tx", T="téléphone")
    ajouter_un_champ(pdf, FT="/Tx", T="caché", V="invisible", F=2)
    ajouter_un_champ(pdf, FT="/Btn", T="urgent", V="/Oui")
    ajouter_un_champ(pdf, FT="/Btn", T="rappel", V="/Off")
    ajouter_un_champ(pdf, FT="/Btn", T="imprimer", Ff=1 << 16)
    choix = {"FT": "/Btn", "T": "suite", "Ff": 1 << 15, "V": "/1", "Opt": ["avoir", "échange"]}
    parent = pdf._add_object(objet(choix))
    ajouter_un_champ(pdf, Parent=parent, AS="/Off")
    ajouter_un_champ(pdf, Parent=parent, AS="/1")
    ajouter_un_champ(pdf, FT="/Ch", T="défauts", V=["r", "taché"], Opt=[["r", "rayé"], "taché"])
    pdf.add_annotation(1, FreeText(text="Livré trop tard", rect=(0, 0, 9, 9)))
    pdf.add_annotation(1, Text(text="Voir la photo", rect=(0, 0, 9, 9)))
    assert lire(pdf) == [
        "Retour",
        "[Champ « Commande » : C-302]",
        "[Champ « remarque » : Pied fendu]",
        "[Champ « adresse » : Chez Zoé",
        "Lille]",
        "[Champ « téléphone » : non rempli]",
        "[Champ « urgent » : coché (Oui)]",
        "[Champ « rappel » : non coché]",
        "[Champ « suite » : coché (échange)]",
        "[Champ « défauts » : rayé, taché]",
        "Conditions",
        "[Commentaire : Livré trop tard]",
        "[Commentaire : Voir la photo]",
    ]


def test_un_formulaire_xfa_se_lit_meme_sur_une_page_sans_texte(creer):
    pdf = creer("")
    donnees = pdf._add_object(objet(b'\n<d xmlns="urn:fictif"><commande>C-302</commande></d>'))
    formulaire = objet({"Fields": [], "XFA": ["datasets", donnees]})
    pdf.root_object[NameObject("/AcroForm")] = formulaire
    assert lire(pdf) == ["[Champ « commande » : C-302]"]


def test_la_lecture_ne_va_pas_plus_loin_que_l_extrait_demande(creer):
    pdf = creer("un", "deux", "trois")
    assert lire(pdf, caracteres=2) == ["un", "deux"]


def test_a_l_echeance_le_lecteur_est_arrete_et_ses_pages_sont_gardees(tmp_path, monkeypatch, creer):
    sans_fin = tmp_path / "faux_lecteur.py"
    sans_fin.write_text(
        'import time\nprint(\'{"texte": "un", "pages": 3}\\n{"tex\', end="", flush=True)\n'
        "time.sleep(3600)"
    )
    monkeypatch.setattr(lecteurs, "PROGRAMME", sans_fin)
    monkeypatch.setattr(lecteurs, "DUREE_MAX", 3)
    un, arret = lire(creer("un"))
    assert un == "un" and "arrêtée après la page 1 sur 3" in arret


def test_un_pdf_trop_long_a_lire_est_refuse(creer, monkeypatch):
    monkeypatch.setattr(lecteurs, "DUREE_MAX", 1)
    alourdir(pdf := creer("un"), 0, 2_000_000)
    with pytest.raises(ValueError, match="trop lourd"):
        lire(pdf)


@pytest.mark.skipif(sys.platform != "linux", reason="la mémoire n'est bornée que sous Linux")
def test_la_memoire_d_un_lecteur_est_bornee(creer, monkeypatch):
    pdf = creer("un", "deux")
    ajouter_un_champ(pdf, FT="/Tx", T="a", V="b")
    blancs = pdf._add_object(objet(b" " * 60_000_000))
    pdf.add_annotation(1, objet({"Subtype": "/Text", "Contents": blancs}))
    monkeypatch.setattr(lecteurs, "MEMOIRE_MAX", 100_000_000)
    monkeypatch.setattr(lecteurs, "DUREE_MAX", 3600)
    assert "arrêtée après la page 1 sur 2" in lire(pdf)[-1]


@pytest.fixture
def faux_lecteur(monkeypatch):
    """Il note ce qu'il commence à lire, et ne finit un PDF « lent » que sur ordre du test."""
    commences, libre = [], threading.Event()

    def lancer(octets, _):
        commences.append(octets)
        assert octets != b"lent" or libre.wait(300)
        return [{"texte": octets.decode(), "pages": 1}], True

    monkeypatch.setattr(lecteurs, "_lancer", lancer)
    yield commences, libre
    libre.set()


def test_les_pdf_d_une_personne_ne_retiennent_pas_ceux_d_une_autre(faux_lecteur):
    commences, libre = faux_lecteur

    async def jouer():
        lents = asyncio.gather(*(lecteurs.lire_le_pdf(b"lent", "malo", 9) for _ in range(6)))
        await asyncio.sleep(0)
        assert await lecteurs.lire_le_pdf(b"court", "camille", 9) == "court"
        assert commences.count(b"lent") <= 1
        libre.set()
        assert await lents == ["lent"] * 6

    asyncio.run(jouer())


def test_le_nombre_de_lecteurs_et_l_attente_sont_bornes(faux_lecteur, monkeypatch):
    commences, _ = faux_lecteur
    monkeypatch.setattr(lecteurs, "ATTENTE_MAX", 0.2)

    async def jouer():
        lectures = (lecteurs.lire_le_pdf(b"lent", f"personne {n}", 9) for n in range(10))
        return await asyncio.gather(*lectures, return_exceptions=True)

    assert all("trop de PDF attendent" in str(refus) for refus in asyncio.run(jouer()))
    assert len(commences) <= lecteurs.LECTEURS_MAX
