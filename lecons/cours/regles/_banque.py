"""Ce que « sait » le faux tuteur : les questions de `donnees/questions.json`."""

import json
import re

from pydantic import ValidationError
from pydantic.dataclasses import dataclass

from atelier import ErreurAtelier, decoder, donnees
from atelier.modeles.demande import simplifier


@dataclass(frozen=True)
class Question:
    theme: str
    niveau: int
    notion: str
    enonce: str
    reponses: list[str]
    explication: str

    def accepte(self, message: str) -> bool:
        """Vrai si le message contient une réponse admise, sans la nier ni en tenter plusieurs."""
        # Un élève peut recopier l'expression de l'énoncé : ses chiffres ne sont pas sa réponse.
        texte = simplifier(message)
        for expression in re.findall(r"`([^`]+)`", self.enonce):
            texte = texte.replace(simplifier(expression), " ") if " " in expression else texte
        if re.search(r"\b(pas|ou)\b", texte):
            return False
        motifs = [re.escape(simplifier(reponse)) for reponse in self.reponses]
        return any(
            re.search(m if m == "@" else rf"(?<![\w-])(?<!\d[.,]){m}(?!\w|[.,]\d)", texte)
            for m in motifs
        )


def questions() -> list[Question]:
    """Relues à chaque appel : modifiez le fichier, et la conversation change."""
    fichier = donnees("questions.json")
    try:
        themes = json.loads(decoder(fichier.read_bytes()))["themes"]
        return [Question(theme=simplifier(t), **q) for t, liste in themes.items() for q in liste]
    except ValidationError as erreur:
        faute = erreur.errors()[0]
        raise ErreurAtelier(
            f"{fichier} : corrigez le champ « {faute['loc'][0]} » d'une question ({faute['input']!r})."
        ) from erreur
    except (OSError, ValueError, KeyError, TypeError, AttributeError) as erreur:
        raise ErreurAtelier(
            f"{fichier} est illisible ({erreur}). Il faut du JSON, avec sous « themes » des "
            "questions aux champs niveau, notion, enonce, reponses et explication."
        ) from erreur


def choisir(banque: list[Question], niveau: int, a_revoir: list[str], dits: list[str]) -> Question:
    """Une notion à revoir d'abord, puis le niveau demandé ; et, si possible, une question neuve."""
    notions = [simplifier(notion) for notion in a_revoir]

    def priorite(question: Question) -> tuple[bool, int, int]:
        derniere = max(
            (rang for rang, dit in enumerate(dits) if question.enonce in dit), default=-1
        )
        # Reposer aussitôt une question qu'on vient de corriger ne prouverait rien.
        fraiche = derniere >= 0 and derniere >= len(dits) - 3
        urgente = simplifier(question.notion) in notions and not fraiche
        return not urgente, abs(question.niveau - niveau), derniere

    return min(banque, key=priorite)
