"""Où en est la séance ? Tout se relit dans l'historique : le tuteur y étiquette ses questions."""

import re
import unicodedata
from dataclasses import dataclass, field
from difflib import get_close_matches

from google.genai import types

from atelier.encadrement import texte_de

JUSTE = "C'est juste."
INVITATION = "Quel thème voulez-vous réviser ?"
ETIQUETTE = r"(?m)^(?:Question|Placement ([12])/2)[^:(\n]*(?:\(([^,)]*)(?:, ([^)]*))?\))? : (.+)$"


def normaliser(texte: str) -> str:
    """Sans majuscules, sans accents, sans espaces en trop."""
    lettres = unicodedata.normalize("NFKD", texte.casefold())
    return " ".join("".join(c for c in lettres if not unicodedata.combining(c)).split())


@dataclass
class Question:
    enonce: str
    theme: str = ""
    notion: str = ""
    placement: int = 0  # 1 ou 2 pour une question de placement

    def __str__(self) -> str:
        titre = f"Placement {self.placement}/2" if self.placement else "Question"
        notion = "" if normaliser(self.notion) == self.theme else self.notion
        sujets = [re.sub(r"[(),\n]", "", sujet) for sujet in (self.theme, notion) if sujet]
        if sujets:
            titre += f" ({', '.join(sujets)})"
        return f"{titre} : {self.enonce}"


@dataclass
class Seance:
    messages: list[str] = field(default_factory=list)  # ceux de l'élève, jusqu'à celui de ce tour
    repliques: list[str] = field(default_factory=list)  # celles du tuteur
    posees: list[Question] = field(default_factory=list)
    question: Question | None = None  # celle qui attend sa réponse
    ligne: str = ""  # cette question, telle que le tuteur l'a écrite
    premier_verdict: bool | None = None  # celui de la première question de placement


def relire(historique: list[types.Content]) -> Seance:
    seance = Seance()
    for contenu in historique:
        if texte := texte_de(contenu):
            (seance.messages if contenu.role == "user" else seance.repliques).append(texte)
    for replique in seance.repliques:
        for trouvee in re.finditer(ETIQUETTE, replique):
            rang, theme, notion, enonce = trouvee.groups("")
            if rang == "2" and seance.question and seance.question.placement == 1:
                seance.premier_verdict = replique.startswith(JUSTE)
            seance.ligne = trouvee[0]
            seance.question = Question(enonce, theme, notion, int(rang or 0))
            seance.posees.append(seance.question)
        if replique.endswith(INVITATION):
            seance.question, seance.ligne = None, ""
    if seance.repliques and not seance.posees and INVITATION not in "".join(seance.repliques):
        # Une séance commencée sans encadrement : sa dernière réplique tient lieu de question.
        seance.question = Question(" ".join(seance.repliques[-1].split()))
    return seance


def a_cite(theme: str, messages: list[str]) -> bool:
    """Vrai si un mot de ce thème est dans ces messages, même abrégé ou mal tapé."""
    mots = re.findall(r"\w+", normaliser(" ".join(messages)))
    ecrits = [mot for mot in mots if not mot.startswith("revis")]  # « réviser » n'est pas un thème
    return any(
        get_close_matches(mot, ecrits, cutoff=0.7)
        or any(mot.startswith(ecrit[:4]) for ecrit in ecrits if len(ecrit) >= 3)
        for mot in re.findall(r"\w{3,}|^\w+", normaliser(theme))
    )


def nommer(theme: str, progression: dict) -> str:
    """La clé de ce thème : « La fraction » retrouve la fiche « fractions »."""
    cle = re.sub(r"^(?:les? |la |l['’])|[(),]", "", normaliser(theme))
    return next((connu for connu in progression if connu.rstrip("s") == cle.rstrip("s")), cle)
