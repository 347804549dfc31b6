"""Ce qui accompagne les notebooks d'une édition : le moteur, le code du cours, de quoi l'installer."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from atelier.cours import Cours, Lecon
from atelier.distribution.sujet import SUIVI, regle
from atelier.socle.emplacements import GITIGNORE, PAQUET, contient_le_moteur
from atelier.socle.fichiers import decoder, lire_le_dossier
from atelier.socle.livraison import cours_livre

_A_LA_RACINE = (".env.example", "LICENSE", "requirements.txt", "environment.yml")
_OUTILS = "# Outils de développement"  # la suite de requirements.txt ne sert pas à un étudiant
_POUR_L_ENSEIGNANT = (
    *("creation/gabarit/", "distribution/", "notation/", "preuves/"),
    *("bulletin/", "cli/bulletin.py", "suivi.py", "cli/suivre.py"),
    *("cli/creer.py", "cli/distribuer.py", "cli/noter.py", "cli/verifier.py"),
    *("cli/_notes.py", "cli/corriger.py"),
)
_PROJET = """\
[build-system]
requires = ["hatchling"]
build-backend = "hatchling.build"

[project]
name = "atelier-adk"
version = "0"
requires-python = ">=3.11"

[project.scripts]
atelier = "atelier.cli:main"

[tool.hatch.build.targets.wheel]
packages = ["lecons/atelier"]

[tool.hatch.build.targets.wheel.shared-data]
"lecons/atelier/jupyter/extensions" = "share/jupyter/labextensions"
"""
_ACCUEIL = """\
# {titre}

{sommaire}

**Vous avez déjà une édition de ce cours ?** N'installez rien : fermez JupyterLab, puis, dans le
dossier que vous avez déjà, ajoutez celle-ci. Vos leçons et vos réponses sont gardées.

```sh
.venv/bin/atelier actualiser CHEMIN_DU_ZIP_OU_DU_DOSSIER
```

**C'est la première ?** Il faut Python 3.11 ou plus récent ; ni clé, ni compte. Dans ce dossier :

```sh
python3 -m venv .venv
.venv/bin/pip install -r requirements.txt -e .
.venv/bin/atelier
```

Sous Windows, écrivez `py` pour `python3` et `.venv\\Scripts\\` pour `.venv/bin/`.

Écrivez votre nom dans la première cellule de code de chaque leçon. Enregistrez, puis rendez le
fichier `.ipynb` seul. La note vient de l'exécution de vos réponses, de haut en bas et sur d'autres
cas que ceux que vous voyez : avant de rendre, redémarrez le noyau et exécutez toutes les cellules.
"""
_SECRETS = """
Certains exercices ont aussi des cas secrets, que `valider` ne joue pas : leur énoncé le signale.
"""


def fichiers(cours: Cours, lecons: Sequence[Lecon], partiel: bool) -> Iterator[tuple[str, bytes]]:
    yield "README.md", _accueil(cours, lecons, partiel).encode()
    yield "pyproject.toml", _PROJET.encode()
    yield ".gitignore", GITIGNORE
    yield from _a_la_racine(cours).items()
    for nom, contenu in lire_le_dossier(cours.donnees()):
        yield f"donnees/{nom}", contenu
    for nom, contenu in lire_le_dossier(PAQUET):
        if not nom.startswith(_POUR_L_ENSEIGNANT):
            yield f"lecons/atelier/{nom}", contenu
    remises = {lecon.numero for lecon in lecons}
    for nom, contenu in lire_le_dossier(cours.code):
        lecon = re.search(r"(?:^catalogue/|\bvalidations/lecon_)(\d\d)", nom)
        if not lecon or lecon[1] in remises:
            yield f"lecons/cours/{nom}", contenu


def _accueil(cours: Cours, lecons: Sequence[Lecon], partiel: bool) -> str:
    liens = [f"- [{x.numero} · {x.titre}](lecons/{x.nom}.ipynb)" for x in lecons]
    texte = _ACCUEIL.format(titre=cours.manifeste.titre, sommaire="\n".join(liens))
    texte += f"\n{regle(partiel)}\n\n{SUIVI}\n"
    if any(exercice.secret for lecon in lecons for exercice in lecon.exercices):
        texte += _SECRETS
    return texte


def _a_la_racine(cours: Cours) -> dict[str, bytes]:
    """Un cours sans moteur reçoit aussi ceux du moteur, et son `requirements.txt` s'y ajoute."""
    propres = _lire(cours.racine)
    if contient_le_moteur(cours.racine):
        return propres
    with cours_livre() as dossier:
        livres = _lire(dossier)
    if "LICENSE" in livres:
        livres["lecons/atelier/LICENSE"] = livres.pop("LICENSE")
    if ajouts := propres.pop("requirements.txt", None):
        livres["requirements.txt"] += decoder(ajouts).encode()
    return livres | propres


def _lire(dossier: Path) -> dict[str, bytes]:
    lus = {nom: (dossier / nom).read_bytes() for nom in _A_LA_RACINE if (dossier / nom).is_file()}
    if "requirements.txt" in lus and contient_le_moteur(dossier):
        lus["requirements.txt"] = lus["requirements.txt"].partition(_OUTILS.encode())[0]
    return lus
