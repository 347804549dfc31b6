from atelier.exercices import catalogue
from atelier.generation import prose, source
from atelier.reglages import racine


def test_le_readme_montre_le_cours_tel_qu_il_est():
    readme = (racine() / "README.md").read_text(encoding="utf-8")
    cours = [source.lire(fichier) for fichier in source.fichiers(racine())]
    exercices = sum(len(lecon.exercices) for lecon in catalogue.lecons())
    assert prose.carte(cours).replace("](", "](lecons/") in readme
    assert f"{len(cours)} leçons, {exercices} exercices" in readme
