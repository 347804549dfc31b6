"""Une limite du BigQuery local n'est ni une faute de l'étudiant, ni un zéro muet."""

from tests.notation.copies import Cahier, deposer, noter

EXERCICE = "requete-econome"


def test_une_requete_hors_du_simulateur_est_signalee_et_une_fausse_non(tmp_path):
    requetes = {"limite.ipynb": "FROM `{JEU}.orders` |> LIMIT 5", "fausse.ipynb": "SELECT ("}
    copies = {
        nom: Cahier("12", vierge=True).ecrire(f"reponse-{EXERCICE}", f'REQUETE = f"{requete}"')
        for nom, requete in requetes.items()
    }
    notes = noter(deposer(tmp_path / "copies", copies), tmp_path / "notes")
    for nom, limite in (("limite.ipynb", True), ("fausse.ipynb", False)):
        assert ("peut-être juste" in notes[nom]["exercices"][EXERCICE]["message"]) == limite
        assert ("à noter à la main" in str(notes[nom].get("signalements"))) == limite
