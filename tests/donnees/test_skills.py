"""Les six skills, et leurs scripts lancés comme le ferait un agent."""

import json
import re
import runpy
import subprocess
import sys

import pytest
import skills_ref
from dateutil.easter import easter
from google.adk.skills import load_skill_from_dir

from atelier.cours import donnees

SKILLS = sorted(fichier.parent for fichier in donnees("skills").glob("*/SKILL.md"))


def script(nom):
    return next(donnees("skills").glob(f"*/scripts/{nom}.py"))


def lancer(nom, *arguments):
    commande = [sys.executable, "-BS", script(nom), *arguments]
    return subprocess.run(commande, capture_output=True, encoding="utf-8")


def sortie(nom, *arguments):
    fin = lancer(nom, *arguments)
    assert fin.returncode == 0, fin.stderr
    return json.loads(fin.stdout)


def test_ils_sont_six():
    assert len(SKILLS) == 6


@pytest.mark.parametrize("dossier", SKILLS, ids=lambda dossier: dossier.name)
def test_valide_pour_skills_ref_et_pour_adk_sans_lien_mort(dossier):
    assert skills_ref.validate(dossier) == []
    corps = load_skill_from_dir(dossier).instructions
    cites = re.findall(r"(?:references|assets|scripts)/[\w.-]*\w", corps)
    assert cites
    assert [chemin for chemin in cites if not (dossier / chemin).is_file()] == []


@pytest.mark.parametrize(
    ("entree", "pris", "date", "attendu"),
    [
        ("2025-11-10", "3", "2026-10-15", (4, 9, 6)),
        ("10/11/2025", "2,5", "15/10/2026", (4, 9, 6.5)),
        ("2025-02-03", "5", "2026-01-20", (7, 15, 10)),
        ("2026-07-10", "0", "2026-08-09", (0, 0, 0)),
        ("2026-07-10", "4", "2026-08-10", (1, 3, -1)),
        ("2026-08-31", "0", "2026-09-30", (1, 3, 3)),
        ("2020-01-01", "0", "2026-05-31", (11, 23, 23)),
        ("2020-01-01", "0", "2026-06-01", (0, 0, 0)),
    ],
)
def test_solde_de_conges(entree, pris, date, attendu):
    solde = sortie("leave_balance", "--entree", entree, "--pris", pris, "--date", date)
    assert (solde["mois"], solde["acquis"], solde["solde"]) == attendu


@pytest.mark.parametrize(
    ("commande", "message"),
    [
        ("leave_balance --entree 31/02/2026 --pris 3", "31/02/2026 n'existe pas"),
        ("leave_balance --entree hier --pris 3", "« hier » est illisible"),
        ("leave_balance --entree 2020-01-01 --pris -1", "pas un nombre de jours"),
        ("leave_balance --entree 2026-01-02 --pris 0 --date 2026-01-01", "précède l'entrée"),
        ("leave_balance", "Il faut --entree"),
        ("rembourser avion=300", "catégorie inconnue"),
        ("rembourser repas=cher", "valeur illisible"),
        ("jours_ouvres 31/04/2026 01/05/2026", "31/04/2026"),
        ("jours_ouvres 02/05/2026 01/05/2026", "le début puis la fin"),
        ("profile_csv absent.csv", "introuvable"),
        ("profile_csv --texte=", "Aucune ligne"),
        ("profile_csv --texte=a;b\n1;2\n3;4\n5;6;7", "La ligne 4 a 3 cellules"),
    ],
)
def test_une_erreur_est_nommee(commande, message):
    fin = lancer(*commande.split(" "))
    assert (fin.returncode, fin.stdout) == (1, "")
    assert message in fin.stderr


def test_note_de_frais():
    note = sortie("rembourser", "repas=31,50", "Hôtel=95 €", "km=120", "train=240")
    assert (note["rembourse"], note["a_votre_charge"]) == (25 + 95 + 54 + 240, 6.5)


def test_jours_ouvres():
    mai = sortie("jours_ouvres", "01/05/2026", "2026-05-31")
    assert mai["jours_ouvres"] == 17
    assert [jour[-2:] for jour in mai["feries"]] == ["01", "08", "14", "25"]
    paques = runpy.run_path(str(script("jours_ouvres")))["paques"]
    assert all(paques(annee) == easter(annee) for annee in range(1982, 2100))


PROPRE = "ville,prix,jour\nBéthune,1249.5,2026-09-01\nLille,2.25,2026-09-14\nLille,,2026-09-03\n"
FRANCAIS = "ville;prix;jour\nBéthune;1249,5;01/09/2026\nLille;2,25;14/09/2026\nLille;;03/09/2026\n"
FORMES = {
    "propre": PROPRE.encode(),
    "points-virgules": PROPRE.replace(",", ";").encode(),
    "virgules décimales": FRANCAIS.encode(),
    "entre guillemets": re.sub(r"(\d+,\d+)", r'"\1"', FRANCAIS).replace(";", ",").encode(),
    "milliers": FRANCAIS.replace("1249,5", "1\u202f249,50 €").encode(),
    "bom": PROPRE.encode("utf-8-sig"),
    "windows-1252": PROPRE.encode("cp1252"),
    "utf-16": FRANCAIS.replace(";", "\t").encode("utf-16"),
    "lignes vides": ("\n" + FRANCAIS.replace("\n", "\n\n;;\n")).encode(),
    "titre": ("Ventes, prix, dates\n" + PROPRE.replace(",", ";")).encode(),
    "total": (FRANCAIS + "Total;1251,75;\n").encode(),
    "tout": f"Été;;\nExporté le;15/10/2026;\n;;\n{FRANCAIS}".replace("\n", "\r\n").encode("cp1252"),
}


@pytest.mark.parametrize("forme", FORMES)
def test_chaque_forme_d_un_csv_donne_le_meme_profil(forme, tmp_path):
    (tmp_path / "t.csv").write_bytes(FORMES[forme])
    profil = sortie("profile_csv", tmp_path / "t.csv")
    assert (profil["lignes"], profil["doublons"]) == (3, 0)
    assert [list(colonne.values()) for colonne in profil["colonnes"]] == [
        ["ville", "texte", 0, 2, {"Lille": 2, "Béthune": 1}],
        ["prix", "nombre", 1, 2, 2.25, 1249.5, 625.875, 625.875],
        ["jour", "date", 0, 3, "2026-09-01", "2026-09-14"],
    ]


@pytest.mark.parametrize(
    ("texte", "attendu"),
    [
        ("prix\n1,5\n2,5", {"nom": "prix", "moyenne": 2}),
        ("Relevé\n\nprix\n1\n3", {"nom": "prix", "moyenne": 2}),
        ("cp;n\n01000;1\n59000;2", {"type": "texte"}),
        ("n\n1\n2\n3\n4\nenviron 5", {"invalides": {"nombre": 1, "exemples": ["environ 5"]}}),
        ("jour\n03/04/2026\n12/31/2026", {"min": "2026-03-04"}),
    ],
)
def test_colonnes_delicates(texte, attendu):
    assert attendu.items() <= sortie("profile_csv", "--texte", texte)["colonnes"][0].items()


def test_un_nombre_ambigu_est_signale():
    assert "1,234 est lu comme" in lancer("profile_csv", "--texte", "a;b\n1,234;x").stderr
