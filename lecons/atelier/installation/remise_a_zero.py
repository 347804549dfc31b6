"""Rendre à une leçon son état d'origine."""

from pathlib import Path

from atelier.cours import Cours
from atelier.installation.sauvegarde import Sauvegarde
from atelier.originaux.reference import original
from atelier.socle.erreurs import ErreurAtelier
from atelier.socle.fichiers import ecrire_sans_risque


def trouver(cours: Path, demande: str) -> str:
    """Le nom du notebook d'une leçon, sans son extension."""
    return Cours(cours).lecon(demande).nom


def reinitialiser(cours: Path, lecon: str) -> str:
    """Remplace le notebook de `lecon` (son nom, sans extension), après l'avoir sauvegardé."""
    nom = f"lecons/{lecon}.ipynb"
    fichier, intact = cours / nom, original(cours, nom)
    try:
        present = fichier.read_bytes() if fichier.exists() else None
        if present == intact:
            return f"{nom} est déjà dans son état d'origine."
        copie = None if present is None else Sauvegarde().garder(nom, present)
        ecrire_sans_risque(fichier, intact)
    except OSError as erreur:
        raise ErreurAtelier(
            f"{nom} est laissé tel quel ({erreur}) : vérifiez vos droits sur ce dossier."
        ) from erreur
    if copie is None:
        return f"{nom} est rétabli."
    return (
        f"{nom} est remis à neuf ; votre progression est conservée.\n"
        f"Votre version est sauvegardée : {copie}\n"
        "Si la leçon est ouverte dans JupyterLab, fermez-la sans l'enregistrer, puis rouvrez-la."
    )
