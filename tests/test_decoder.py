import pytest

from atelier.service.encodage import decoder_une_piece
from atelier.socle.fichiers import ENCODAGES_DES_TABLEURS, decoder

COURANTS = ["utf-8", "utf-8-sig", "utf-16", "cp1252"]
CLASSE = (
    "Nom;Prénom\r\nLe Gall;Zoé\r\nLefèvre;Loïc\r\nNoël;Hélène\r\nRoux;François\r\nPetit;Inès\r\n"
    "Lemaître;Jérôme\r\nMartin;Émile\r\nTraoré;Anaïs\r\nDurand;Maëlle\r\nMuñoz;José\r\n"
)


@pytest.mark.parametrize("encodage", COURANTS)
@pytest.mark.parametrize(
    "texte",
    ["", "é", "€", "chêne", "l’été…", "article;prix\r\nchêne;68 €\r\npin;5 €", "# clé\nLIEU=été"],
)
def test_un_texte_meme_tres_court_se_relit(texte, encodage):
    assert decoder(texte.encode(encodage)) == texte


@pytest.mark.parametrize("encodage", [*COURANTS, "mac_roman", "cp850"])
def test_une_liste_de_classe_se_relit(encodage):
    assert decoder(CLASSE.encode(encodage), ENCODAGES_DES_TABLEURS) == CLASSE


def test_un_octet_sans_caractere_ne_coute_que_lui():
    assert decoder(b"\xe9t\xe9 \x81") == "été \x81"


@pytest.mark.parametrize("encodage", [*COURANTS, "mac_roman"])
@pytest.mark.parametrize(
    "texte",
    [
        *("é", "Émile", "5 €", "boîte", "Noël", "l’eau", "reçu à Paris", "nœud", "août", CLASSE),
        *("chêne;68 €", "nom;ville\nZoé;Orléans", "PIÈCE;QUANTITÉ", "AOÛT;« Ça » cassé…"),
        *("Hôtel", "Müller", "N° de commande", "1\xa0250", "68\xa0€", "Muñoz à Lille"),
        pytest.param("a;b\n" * 3000 + "cassé", id="un seul accent"),
    ],
)
def test_une_piece_meme_peu_accentuee_se_relit(texte, encodage):
    assert decoder_une_piece(texte.encode(encodage)) == texte


def test_une_piece_au_format_ms_dos_se_relit():
    assert decoder_une_piece("pièce;quantité".encode("cp850")) == "pièce;quantité"
