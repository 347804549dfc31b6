"""`atelier creer` : copier le cours d'exemple de `gabarit/`, puis générer ses notebooks.

Ses fichiers finissent par `.txt` : ils ne sont du Python qu'une fois dans un cours.
"""

import shutil
import tempfile
from pathlib import Path

from atelier.generation.ecriture import generer
from atelier.socle.erreurs import ErreurAtelier
from atelier.socle.fichiers import ecrire_sans_risque, lire_le_dossier

GABARIT = Path(__file__).with_name("gabarit")
_IGNORES = b".env\n.env.txt\n.adk/\nmon_travail/\n__pycache__/\n.ipynb_checkpoints/\n"
_SANS_IMPORTANCE = {".git", ".venv", ".DS_Store", "desktop.ini", "Thumbs.db"}


def creer(dossier: Path) -> None:
    try:
        if dossier.is_file() or (dossier.exists() and _contient_des_fichiers(dossier)):
            raise ErreurAtelier(
                f"{dossier} existe déjà, et n'est pas vide : donnez un autre dossier."
            )
        with tempfile.TemporaryDirectory() as provisoire:
            cours = Path(provisoire, "cours").resolve()
            _ecrire(cours)
            shutil.copytree(cours, dossier, dirs_exist_ok=True)
    except OSError as erreur:
        raise ErreurAtelier(
            f"Impossible d'écrire dans {dossier} ({erreur.strerror or erreur}) : choisissez un "
            "dossier où vous pouvez écrire."
        ) from erreur


def _contient_des_fichiers(dossier: Path) -> bool:
    return any(entree.name not in _SANS_IMPORTANCE for entree in dossier.iterdir())


def _ecrire(cours: Path) -> None:
    for nom, contenu in [*lire_le_dossier(GABARIT), (".gitignore", _IGNORES)]:
        ecrire_sans_risque(cours / nom.removesuffix(".txt"), contenu)
    for fichier in generer(cours):
        ecrire_sans_risque(fichier.chemin, fichier.contenu)
