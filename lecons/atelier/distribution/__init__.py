"""Ce que l'enseignant remet à ses étudiants : voir docs/enseigner.md."""

from atelier.socle.emplacements import ANCIENS

__path__.append(str(ANCIENS / "distribution"))
