import pytest

from atelier.notation.copie import Copie
from atelier.notation.listes import lire_bareme, lire_classe, rapprocher
from atelier.socle.erreurs import ErreurAtelier
from tests.notation.copies import DEUXIEME, PREMIER


@pytest.fixture
def fichier(tmp_path):
    def ecrire(texte, encodage="utf-8"):
        (tmp_path / "liste.csv").write_bytes(texte.encode(encodage))
        return tmp_path / "liste.csv"

    return ecrire


@pytest.mark.parametrize("encodage", ["utf-8", "utf-8-sig", "cp1252", "utf-16"])
@pytest.mark.parametrize(
    "texte",
    [
        "Nom;Prénom\r\nLe Gall;Zoé\r\nRoux;Noé\r\n",
        "PRENOM,NOM,Groupe\nZoé,Le Gall,A\n\nNoé,Roux,B",
        "Promotion fictive\t\n\t\nprénom\tnom de famille\nZoé\tLe Gall\nNoé\tRoux\n",
        "sep=|\nNom complet|Courriel\nZoé  Le Gall|z@example.org\nNoé Roux|n@example.org",
        "Zoé Le Gall\rNoé Roux\r",
        "Zoé;Le Gall;z@example.org\nNoé;Roux;n@example.org",
    ],
)
def test_liste_de_la_classe(fichier, texte, encodage):
    assert [i.nom for i in lire_classe(fichier(texte, encodage))] == ["Zoé Le Gall", "Noé Roux"]


def test_une_copie_rejoint_son_auteur_mais_jamais_au_hasard(fichier):
    lignes = "Nom;Prénom;Identifiant\nLe Gall;Zoé;zlg\nRoux;Noé;nr1\nRoux;Noé;nr2"
    noms = ["LE GALL zoe", "zlg", "tp2_zoe_le_gall", "nr2", "Noé Roux", "Inès"]
    copies = [Copie("", nom) for nom in noms]
    rapprocher(copies, lire_classe(fichier(lignes)))
    assert [c.etudiant for c in copies] == [*["Zoé Le Gall"] * 3, "Noé Roux (nr2)", *noms[4:]]
    assert [bool(c.signalements) for c in copies] == [False] * 4 + [True] * 2


@pytest.mark.parametrize(
    "texte",
    [f"{PREMIER};2,5", f"Exercice,Points\n{PREMIER},2.5", f"POINTS\tEXERCICE\n2,5\t{PREMIER}\n"],
)
def test_bareme(fichier, texte):
    bareme = lire_bareme(fichier(texte))
    assert (bareme[PREMIER], bareme[DEUXIEME]) == (2.5, 2)


@pytest.mark.parametrize(
    "texte, cause",
    [
        ("rejouer-des-reponse;2", f"ligne 1.*Vouliez-vous dire « {PREMIER} »"),
        (f"exercice;points\n{PREMIER};-1", "ligne 2.*points positifs"),
        (f"{PREMIER},2,5", "Écrivez"),
        (f"exercice,points\n{PREMIER},2,5", "Écrivez"),
        (f"{PREMIER};1\n{PREMIER};2", "déjà des points"),
        ("", "vide"),
        ("PK\x03\x04", "CSV UTF-8"),
    ],
)
def test_un_bareme_douteux_est_refuse(fichier, texte, cause):
    with pytest.raises(ErreurAtelier, match=cause):
        lire_bareme(fichier(texte))
