"""Composer l'édition des étudiants : les leçons choisies, et tout ce qu'il leur faut pour tourner."""

import json
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from atelier.distribution import fuites, sujet
from atelier.distribution.reference import Reference, reference
from atelier.exercices import catalogue
from atelier.generation.notebook import en_octets
from atelier.reglages import PAQUET, ErreurAtelier, racine

_A_LA_RACINE = (".env.example", "LICENSE", "requirements.txt", "environment.yml")
_POUR_L_ENSEIGNANT = ("notation/", "distribution/", "cli/noter.py", "cli/distribuer.py")
_TROP_BAVARDES = {"docs/aide-memoire.md", "docs/erreurs.md"}
_IGNORES = ".env\n.env.txt\n.venv/\n.adk/\nmon_travail/\n__pycache__/\n.ipynb_checkpoints/\n"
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
"""
_ACCUEIL = """\
# Atelier ADK

{sommaire}

Il faut Python 3.11 ou plus récent ; ni clé, ni compte. Dans ce dossier :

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


@dataclass
class Edition:
    fichiers: dict[str, bytes]
    lecons: list[catalogue.Lecon]
    avis: list[str]


def composer(numeros: Sequence[str], examen: bool, bareme: Mapping[str, float]) -> Edition:
    remises = sorted({catalogue.lecon(n).numero for n in numeros})
    remises = remises or [lecon.numero for lecon in catalogue.lecons()]
    lecons = [_intacte(numero) for numero in remises]
    fichiers = dict(_socle(remises))
    sommaire, avis = [], []
    for origine in lecons:
        lecon = origine.lecon
        notebook = sujet.rediger(origine, remises, examen, bareme)
        fichiers[f"lecons/{lecon.nom}.ipynb"] = en_octets(notebook)
        fichiers[f"lecons/atelier/catalogue/{lecon.numero}.json"] = _fiche(lecon, examen)
        fichiers |= _documents("".join(origine.textes.values()))
        sommaire.append(f"- [{lecon.numero} · {lecon.titre}](lecons/{lecon.nom}.ipynb)")
        for cellule in origine.notebook["cells"] if examen else ():
            avis += [
                f"La leçon {lecon.numero} s'appuie sur la solution de « {e.id} » (leçon {e.lecon}) : "
                "elle y est remplacée, et « atelier noter » la rétablira."
                for e in sujet.devoiles(cellule, remises)
            ]
    fichiers["README.md"] = _ACCUEIL.format(sommaire="\n".join(sommaire)).encode()
    if not examen:
        fichiers |= {f"docs/{nom}": contenu for nom, contenu in _lire(racine() / "docs")}
        fichiers |= {
            f"solutions/agents/{n}": c for n, c in _lire(racine() / "solutions" / "agents")
        }
    elif trouvees := fuites.chercher(fichiers, lecons):
        raise ErreurAtelier(
            f"L'examen n'est pas écrit : {' ; '.join(trouvees)}. Retirez ce fichier du cours, ou "
            "distribuez ces leçons séparément."
        )
    return Edition(fichiers, [origine.lecon for origine in lecons], avis)


def _intacte(numero: str) -> Reference:
    origine = reference(numero)
    if not origine.intacte:
        raise ErreurAtelier(
            f"lecons/{origine.lecon.nom}.ipynb contient votre travail, et le cours n'en a plus "
            "l'original (ni solutions/, ni git) : distribuez depuis une copie neuve du cours."
        )
    return origine


def _lire(dossier: Path) -> Iterator[tuple[str, bytes]]:
    """Ni fichier caché, où peut dormir une clé, ni code compilé."""
    for fichier in sorted(dossier.rglob("*")):
        nom = fichier.relative_to(dossier)
        if fichier.is_file() and not any(p.startswith((".", "__pycache__")) for p in nom.parts):
            yield nom.as_posix(), fichier.read_bytes()


def _socle(remises: Sequence[str]) -> Iterator[tuple[str, bytes]]:
    yield "pyproject.toml", _PROJET.encode()
    yield ".gitignore", _IGNORES.encode()
    for nom in _A_LA_RACINE:
        if (racine() / nom).is_file():
            yield nom, (racine() / nom).read_bytes()
    for nom, contenu in _lire(racine() / "donnees"):
        yield f"donnees/{nom}", contenu
    for nom, contenu in _lire(PAQUET):
        lecon = re.match(r"(?:catalogue/|validations/lecon_)(\d\d)", nom)
        if not nom.startswith(_POUR_L_ENSEIGNANT) and (not lecon or lecon[1] in remises):
            yield f"lecons/atelier/{nom}", contenu


def _documents(texte: str) -> dict[str, bytes]:
    """Les pages du manuel auxquelles une leçon renvoie, sauf celles qui serviraient d'indices."""
    noms = set(re.findall(r"\bdocs/[\w-]+\.md", texte)) - _TROP_BAVARDES
    return {nom: (racine() / nom).read_bytes() for nom in noms if (racine() / nom).is_file()}


def _fiche(lecon: catalogue.Lecon, examen: bool) -> bytes:
    fiche = json.loads((catalogue.DOSSIER / f"{lecon.numero}.json").read_bytes())
    for question in fiche["quiz"] if examen else ():
        question["choix"] = [{"texte": choix["texte"]} for choix in question["choix"]]
    return en_octets(fiche)
