"""Une question ouverte, de sa source à Moodle. Tous les noms sont fictifs."""

import json
import zipfile

import nbformat
import pytest

from atelier.cli import main
from atelier.distribution.edition import composer
from atelier.installation.fusion import fusionner
from atelier.notation.decision.bareme import lire_bareme
from atelier.socle.erreurs import FauteDuCours
from scripts.devoir_fictif import EXERCICE, OUVERTE, QUESTION, creer_le_cours
from tests.notation.classe import NOTE, chez, feuille_moodle
from tests.notation.correction.devoir import A_CORRIGER, INES, NOE, POINTS, ZOE, Notebook

ENONCE, REDACTION = f"question-{QUESTION}", f"redaction-{QUESTION}"
CRITERE = "se teste sans"


@pytest.mark.parametrize("examen", [False, True])
def test_aucune_edition_n_a_les_criteres(devoir, examen):
    cours = devoir.cours
    edition = composer([], examen, lire_bareme(None, cours), cours)
    remis = [
        *edition.fichiers.values(),
        *(f.read_bytes() for f in cours.racine.glob("lecons/**/*.*")),
    ]
    assert not any(CRITERE.encode() in contenu for contenu in remis)
    assert CRITERE.encode() in min(cours.racine.glob("solutions/*.ipynb")).read_bytes()
    notebook = nbformat.reads(edition.fichiers[f"lecons/{cours.lecons[0].nom}.ipynb"].decode(), 4)
    nbformat.validate(notebook)
    [nbgrader] = [c.metadata.nbgrader for c in notebook.cells if c.id == REDACTION]
    assert (nbgrader.grade, nbgrader.solution, nbgrader.points) == (True, True, 3)


@pytest.mark.parametrize(
    "avant, apres, message",
    [
        (" points=3", "", "demande un titre, et des points"),
        (" criteres=true", "", "demande ensuite une cellule"),
        ("- 1 : Un", "- Un", "chaque critère s'écrit"),
        ("- 2 :", "- 1 :", "au plus 2 sur 3"),
        (QUESTION, EXERCICE, "est en double"),
        (f' question="{QUESTION}" titre="Qui refuse ?" points=3', "", "suivent l'énoncé"),
    ],
)
def test_une_faute_de_l_auteur_est_situee(tmp_path, avant, apres, message):
    with pytest.raises(FauteDuCours, match=f"ligne \\d+.*{message}"):
        creer_le_cours(tmp_path / "cours", OUVERTE.replace(avant, apres))


def test_une_mise_a_jour_garde_la_reponse(devoir):
    ancien, nouveau = devoir.copie(None), devoir.copie("Une autre invite.")
    fusion = fusionner(bytes(ancien), bytes(devoir.copie("La mienne.")), bytes(nouveau))
    assert json.loads(fusion.contenu)["cells"][ancien.rang(REDACTION)]["source"] == "La mienne."


def test_la_note_est_a_corriger_et_jamais_zero(c):
    assert c.noter() == A_CORRIGER and "atelier corriger notes" in c.dit
    assert c.lignes[INES][POINTS] == "à corriger" and c.lignes[INES]["Total (/4)"] == ""
    for copie in c.json["copies"]:
        assert (copie["a_corriger"], copie["statut"]) == (True, "à corriger")
        assert list(copie["exercices"]) == [EXERCICE]
    assert {(e["note"], e["a_corriger"]) for e in c.json["etudiants"]} == {(None, True)}
    assert "Le modèle peut **désobéir**." in c.page("zoe-roux") and CRITERE not in c.page(
        "zoe-roux"
    )
    assert "Autre texte" not in c.page("ines-petit") and "Double-cliquez" not in c.page(
        "ines-petit"
    )


def test_la_feuille_suffit_a_corriger(c):
    feuille = [{t: v for t, v in ligne.items() if t != "Statut"} for ligne in c.ouvrir()]
    c.corriger(ZOE, {POINTS: "2"}, feuille)
    c.corriger(NOE, {POINTS: "", NOTE: ""}, feuille)
    c.corriger(INES, {NOTE: "8"}, feuille)
    assert c.noter() == {ZOE: "15", NOE: "à corriger", INES: "8"}
    copies = {copie["etudiant"]: copie for copie in c.json["copies"]}
    assert [nom for nom, copie in copies.items() if "a_corriger" in copie] == [NOE]
    assert copies[ZOE]["exercices"][QUESTION]["points"] == 2 and copies[ZOE]["statut"] == "notée"
    c.corriger(NOE, {POINTS: "0"})
    c.corriger(ZOE, {POINTS: ""})
    assert c.noter() == {ZOE: "à corriger", NOE: "0", INES: "8"}


def test_le_bareme_neutralise_la_question(c):
    c.deposer({"b.csv": f"{QUESTION};0"}, ".")
    assert c.noter("--bareme", "b.csv") == {ZOE: "20", NOE: "0", INES: "20"}


def test_rien_ne_va_dans_moodle_avant_la_correction(c, devoir):
    c.deposer(
        {chez("Malo Gall", 1): devoir.copie("Un."), chez("Léa Martin", 2): devoir.copie("Deux.")}
    )
    c.deposer({"f.csv": feuille_moodle({1: ("Malo Gall", ""), 2: ("Léa Martin", "")})}, ".")
    c.noter("copies", "--moodle", "f.csv")
    c.corriger("Léa Martin", {POINTS: "1"})
    c.noter()
    malo, lea = c.ouvrir("moodle.csv", ",")
    assert (malo["Note"], malo["Feedback par commentaires"], lea["Note"]) == ("", "", "50,00")
    [page] = zipfile.ZipFile(c.sortie / "retours.zip").namelist()
    assert page.startswith("Léa") and "encore à corriger : Malo Gall" in c.dit


def test_une_reponse_changee_est_de_nouveau_a_corriger(c, devoir):
    c.corriger(INES, {POINTS: "0"})
    assert c.noter()[INES] == "5"
    assert c.deposer({f"{INES}.ipynb": devoir.copie("Enfin.")}).noter()[INES] == "à corriger"
    c.corriger(INES, {POINTS: "0"})
    assert c.noter()[INES] == "5"


RETOUCHES = {
    "dans-l-enonce": lambda d: d.copie(None).completer(ENONCE, "\n\nMa raison à moi."),
    "apres-l-invite": lambda d: d.copie(None).completer(REDACTION, " Ma raison à moi."),
    "en-dessous": lambda d: d.copie(None).apres(REDACTION, "Ma raison à moi."),
    "cellule-remplacee": lambda d: d.copie(None).sans(REDACTION).apres(ENONCE, "Ma raison à moi."),
    "sans-identifiants": lambda d: d.copie("Ma raison à moi.").denuder(),
}


@pytest.mark.parametrize("retouche", RETOUCHES)
def test_la_reponse_se_trouve_ou_on_l_ecrit(c, devoir, retouche):
    c.deposer({"Malo.ipynb": RETOUCHES[retouche](devoir)}).noter()
    page = c.page("malo")
    assert page.count('class="prose"') == 1 and '"prose">Ma raison à moi.</p>' in page
    assert "Autre texte" not in page


@pytest.mark.parametrize("denudee", [False, True])
def test_tout_texte_ajoute_est_sur_sa_page_et_reste_du_texte(c, devoir, denudee):
    cle = "AIza" + "fictive0" * 4
    copie = devoir.copie(f"<script>alert(1)</script> {cle}").apres("titre", f"<b>Bonjour</b> {cle}")
    copie.completer(f"enonce-{EXERCICE}", "\n\nJe ne comprends pas.")
    c.deposer({"Malo.ipynb": copie.denuder() if denudee else copie}).noter()
    page = c.page("malo")
    assert "&lt;b&gt;Bonjour" in page and '"prose">Je ne comprends pas.</p>' in page
    assert page.count('class="prose"') == 3 and "<script" not in page and cle not in page


@pytest.mark.parametrize("denudee", [False, True])
def test_une_classe_d_une_edition_anterieure_ne_voit_rien_changer(c, devoir, denudee):
    copies = {f"{nom}.ipynb": devoir.ancienne() for nom in A_CORRIGER}
    c.deposer({nom: copie.denuder() if denudee else copie for nom, copie in copies.items()})
    assert c.noter() == dict.fromkeys(A_CORRIGER, "20")
    assert "Total (/1)" in c.lignes[ZOE] and QUESTION not in str(c.lignes) + c.dit


def test_une_edition_anterieure_ne_perd_rien_parmi_les_autres(c, devoir):
    assert c.deposer({"Malo.ipynb": devoir.ancienne()}).noter()["Malo"] == "20"
    assert c.lignes["Malo"][POINTS] == "non posée"
    assert "ne posait pas" in c.lignes["Malo"]["À regarder"]
    c.corriger("Malo", {POINTS: "0"})
    c.noter()
    c.corriger(INES, {POINTS: "non posée"})
    assert c.noter() == A_CORRIGER | {"Malo": "5", INES: "20"}


SUPPRESSIONS = {
    "la-reponse": lambda copie: copie.sans(REDACTION),
    "la-question": lambda copie: copie.sans(REDACTION, ENONCE),
    "et-le-titre": lambda copie: copie.sans(REDACTION, ENONCE, "titre"),
    "et-les-metadonnees": lambda copie: copie.sans(REDACTION, ENONCE).denuder(),
}


@pytest.mark.parametrize("suppression", SUPPRESSIONS)
def test_supprimer_des_cellules_n_ote_pas_la_question(c, devoir, suppression):
    c.deposer({f"{nom}.ipynb": SUPPRESSIONS[suppression](devoir.copie(None)) for nom in A_CORRIGER})
    assert c.noter() == A_CORRIGER


def test_dans_le_doute_l_enseignant_tranche(c, devoir):
    sans_trace = devoir.copie(None).sans(REDACTION, ENONCE, "titre").denuder()
    c.deposer({"Malo.ipynb": sans_trace, f"{INES} (1).ipynb": devoir.ancienne()})
    assert c.noter() == A_CORRIGER | {"Malo": "à corriger"}


def test_une_lecon_peut_n_avoir_qu_une_question(classe_executee):
    c = classe_executee
    assert main(["creer", "cours"]) == 0
    source = f'# %% [markdown] partie="Les bases"\n# # Dissertation\n{OUVERTE}'
    c.deposer({"51_dissertation.py": source}, "cours/solutions/sources")
    assert main(["generer", "--cours", "cours"]) == 0
    assert main(["distribuer", "51", "--examen", "--sortie", "sujet", "--cours", "cours"]) == 0
    copie = Notebook(json.loads((c.dossier / "sujet/lecons/51_dissertation.ipynb").read_bytes()))
    c.deposer({f"{ZOE}.ipynb": copie.apres(REDACTION, "Ma raison.")})
    assert c.noter("copies", "--cours", "cours") == {ZOE: "à corriger"}
    c.corriger(ZOE, {POINTS: "1,5"})
    assert c.noter() == {ZOE: "10"} and "Ma raison." in c.page("zoe-roux")
