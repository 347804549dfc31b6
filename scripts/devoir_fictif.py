"""Un cours d'exemple qui pose une question ouverte, et ses copies fictives."""

import json
from pathlib import Path
from typing import Any

from atelier.cellules import Role
from atelier.cours import Cours
from atelier.creation import creer
from atelier.distribution.edition import composer
from atelier.generation.ecriture import generer
from atelier.notation.decision.bareme import lire_bareme
from atelier.originaux.reference import reference
from atelier.socle.fichiers import ecrire_sans_risque

LECON, EXERCICE, QUESTION = "50", "reserver-une-salle", "ou-refuser"
OUVERTE = f"""
# %% [markdown] question="{QUESTION}" titre="Qui refuse ?" points=3
# Le refus pourrait être écrit dans la consigne. Pourquoi l'avoir mis dans l'outil ?

# %% [markdown] criteres=true
# - 2 : Le modèle peut ignorer une consigne, alors que le code s'exécute toujours.
# - 1 : Un outil se teste sans modèle.
# - -0,5 : Confond l'outil et l'agent.
"""


def creer_le_cours(dossier: Path, question: str = OUVERTE) -> Cours:
    """Celui d'« atelier creer », dont la leçon finit par cette question."""
    creer(dossier)
    [source] = Cours(dossier).sources.glob("*.py")
    source.write_text(source.read_text(encoding="utf-8") + question, encoding="utf-8")
    for fichier in generer(dossier):
        ecrire_sans_risque(fichier.chemin, fichier.contenu)
    return Cours(dossier)


def sujet(cours: Cours) -> bytes:
    """Le notebook de son édition d'examen."""
    edition = composer([LECON], True, lire_bareme(None, cours), cours)
    return edition.fichiers[f"lecons/{edition.lecons[0].nom}.ipynb"]


def remplir(sujet: bytes, code: str | None, redaction: str | None) -> dict[str, Any]:
    """`None` laisse une cellule telle qu'elle est."""
    notebook: dict[str, Any] = json.loads(sujet)
    textes = {Role.REPONSE.id(EXERCICE): code, Role.REDACTION.id(QUESTION): redaction}
    for cellule in notebook["cells"]:
        cellule["source"] = textes.get(cellule["id"]) or "".join(cellule["source"])
    return notebook


def solution(cours: Cours) -> str:
    return reference(LECON, cours).solution(EXERCICE)
