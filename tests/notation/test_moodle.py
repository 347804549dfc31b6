"""Les deux fichiers à déposer dans Moodle. Tous les noms sont fictifs."""

import csv
import zipfile

import pytest

from tests.notation.classe import NOTE, TETE_MOODLE, chez, fausse, feuille_moodle, juste

pytestmark = pytest.mark.xdist_group("lot")
COMPTES = {
    1: ("Zoé Le_Gall", "zoe@example.org"),
    2: ("Noé Roux", "noe@example.org"),
    3: ("Malo Petit", "malo@example.org"),
}
ANGLAIS = ["Identifier", "Full name", "Email address", "Status", "Grade", "Maximum Grade"]
ANGLAIS += ["Grade can be changed", "Last modified (submission)", "Last modified (grade)"]
ANGLAIS += ["Feedback comments"]


@pytest.fixture
def c(c):
    return c.deposer(
        {chez("Zoé Le Gall", 1): juste(), "Noé Roux_2_assignsubmission_file_/a.ipynb": fausse()}
    )


def remplir(c, feuille, code=0):
    c.deposer({"f.csv": feuille}, ".").noter("copies", "--moodle", "f.csv", code=code)
    return [] if code else [list(ligne.values()) for ligne in c.ouvrir("moodle.csv", ",")]


@pytest.mark.parametrize(
    "tete, maximum, notes",
    [(TETE_MOODLE, "100,00", ["100,00", "85,71", ""]), (ANGLAIS, "7.00", ["7.00", "6.00", ""])],
)
def test_seuls_changent_les_notes_et_les_commentaires(c, tete, maximum, notes):
    feuille = feuille_moodle(COMPTES, maximum, tete)
    lignes, avant = remplir(c, feuille), list(csv.reader(feuille.decode().splitlines()))[1:]
    assert [ligne[4] for ligne in lignes] == notes and list(c.ouvrir("moodle.csv", ",")[0]) == tete
    assert [lg[:4] + lg[5:9] for lg in lignes] == [lg[:4] + lg[5:9] for lg in avant]
    archive = zipfile.ZipFile(c.sortie / "retours.zip")
    noe = "Noé Roux_2_assignsubmission_file_/retour.html"
    assert archive.namelist() == [chez("Zoé Le Gall", 1, "retour.html"), noe]
    assert archive.read(noe) == (c.sortie / "etudiants/noe-roux.html").read_bytes()
    assert c.json["absents"] == ["Malo Petit"]
    assert [c.lignes["Noé Roux"][t] for t in ("Courriel", "Numéro Moodle")] == [
        "noe@example.org",
        "2",
    ]


def test_une_feuille_telechargee_apres_un_depot(c):
    """Nos valeurs s'y remplacent ; celles que l'enseignant a saisies dans Moodle, non."""
    zoe, noe, _ = remplir(c, feuille_moodle(COMPTES))
    c.corriger("Noé Roux", {NOTE: "10", "Commentaire": "a < b\n<i>voilà</i>"})
    cases = {
        "n1": {"Note": "55,00", "Feedback par commentaires": "Vu à l'oral"},
        "n2": {
            "Note": noe[4],
            "Feedback par commentaires": f"<p>{noe[9]}</p>",
            TETE_MOODLE[6]: "Non",
        },
    }
    zoe, noe, _ = remplir(c, feuille_moodle(COMPTES, **cases))
    assert (zoe[4], zoe[9], noe[4]) == ("55,00", "Vu à l'oral", "50,00")
    assert (
        noe[9]
        == "Note fixée par l'enseignant.<br>Commentaire : a &lt; b<br>&lt;i&gt;voilà&lt;/i&gt;"
    )
    assert "Zoé Le_Gall (55,00)" in c.dit and "verrouillées : Noé Roux" in c.dit


def test_une_copie_recue_par_courriel_a_sa_ligne_ou_un_avis(c):
    remplir(c, feuille_moodle(COMPTES))
    c.deposer({"PETIT Malo.ipynb": juste(), "Yann.ipynb": juste()}, "retard").noter("retard")
    assert c.ouvrir("moodle.csv", ",")[2]["Note"] == "100,00"
    assert "sans ligne dans la feuille de Moodle : Yann" in c.dit
    c.noter("--oublier", "moodle")
    assert not (c.sortie / "moodle.csv").exists()


@pytest.mark.parametrize(
    "feuille, cause",
    [
        (feuille_moodle({7: COMPTES[1]}), "ils changent à chaque devoir"),
        (feuille_moodle(COMPTES, ""), "note maximale"),
        (feuille_moodle({}), "aucun identifiant"),
        (b"Nom;Note\nRoux;", "pas de colonne « Identifiant »"),
    ],
    ids=["autre devoir", "sans maximum", "vide", "une liste"],
)
def test_une_mauvaise_feuille_est_expliquee_et_n_est_pas_retenue(c, feuille, cause):
    remplir(c, feuille, code=2)
    assert cause in c.dit
    assert len(c.noter()) == 2
