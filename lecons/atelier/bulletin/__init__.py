"""Une note pour le semestre, d'après plusieurs dossiers de notes : voir docs/bulletin.md.

`semestre` lit le fichier de l'enseignant, et `resultats` chaque dossier de notes. `etudiants`
reconnaît une même personne d'un dossier à l'autre, `moyenne` calcule sa note, `rapports` l'écrit.
"""
