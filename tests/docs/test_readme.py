from atelier.cours import cours_courant
from atelier.generation.sommaire import completer


def test_le_programme_du_readme_est_genere():
    """`atelier generer --verifier` ne contrôle que ce qui est entre ses marques."""
    cours = cours_courant()
    readme = (cours.racine / "README.md").read_text(encoding="utf-8")
    vide = completer(readme, [])
    for attendu in (cours.lecons[-1].nom, f"{len(cours.exercices)} exercices"):
        assert attendu in readme and attendu not in vide
