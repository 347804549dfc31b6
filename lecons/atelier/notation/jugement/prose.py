"""Le texte qu'un étudiant a écrit : ses réponses aux questions ouvertes, et tout le reste."""

import json
import re
from collections.abc import Sequence
from contextlib import suppress

from atelier.cellules import Cellule, Role, id_du_texte
from atelier.cours import QuestionOuverte
from atelier.generation import mentions
from atelier.notation.copie import Redaction
from atelier.notation.jugement.lecture import normaliser
from atelier.originaux.reference import Reference
from atelier.socle.fichiers import decoder

TEXTE_MAX = 50_000  # caractères montrés d'une réponse ou d'une cellule
_COUPE = "\n[…] La suite, trop longue, est dans le notebook."
_MOTS_D_UNE_CITATION = 4  # une ligne plus courte peut ressembler par hasard à une ligne de la leçon
_PAS_DE_LA_PROSE = (Role.REPONSE, Role.INDICES, Role.SOLUTION, Role.CRITERES)
_A_REDIGER = re.compile(rf"\*?{re.escape(mentions.A_REDIGER.strip('*'))}\*?")


class Prose:
    """Sépare, dans les copies d'une leçon, le texte de l'étudiant de celui qu'il a reçu."""

    def __init__(self, reference: Reference) -> None:
        self._reference, self._questions = reference, reference.lecon.questions
        textes = [c.texte for c in reference.cellules if not c.est_du_code]
        self._lignes = {_mots(lg) for t in (*textes, *mentions.PHRASES) for lg in t.split("\n")}
        self._intactes = set(map(normaliser, reference.textes.values()))

    def lire(
        self, cellules: Sequence[Cellule], octets: bytes
    ) -> tuple[dict[str, Redaction], list[str]]:
        """Une réponse va de l'énoncé de sa question à la cellule suivante de la leçon."""
        reponses: dict[str, list[str]] = {}
        ailleurs: list[str] = []
        textes = ailleurs
        for cellule in cellules:
            # Une cellule intacte d'une autre édition : son identifiant vient de son texte.
            if cellule.id == id_du_texte(cellule.texte.replace("\N{NO-BREAK SPACE}", " ")):
                textes = ailleurs
                continue
            recue, question = self._est_recue(cellule), self._question_de(cellule)
            if question:
                textes = reponses.setdefault(question, [])
            elif recue and not _A_REDIGER.search(cellule.texte):
                textes = ailleurs
            if question and cellule.role is Role.REDACTION:
                textes.append(_A_REDIGER.sub("", cellule.texte))
            elif not cellule.est_du_code and cellule.role not in _PAS_DE_LA_PROSE:
                textes.append(self._ajouts(cellule.texte) if recue else cellule.texte)
        redactions = {}
        for q in self._questions:
            texte = "\n\n".join(filter(None, map(str.strip, reponses.get(q.id, ()))))
            posee = q.id in reponses or _etait_posee(q, cellules, octets)
            redactions[q.id] = Redaction(_couper(texte), posee)
        return redactions, [_couper(texte.strip()) for texte in ailleurs if texte.strip()]

    def _question_de(self, cellule: Cellule) -> str:
        """Celle dont cette cellule est l'énoncé ou la réponse ; sans identifiant, d'après son titre."""
        for question in self._questions:
            if cellule.id in (Role.QUESTION.id(question.id), Role.REDACTION.id(question.id)):
                return question.id
            if _mots(cellule.texte.partition("\n")[0]) == _mots(
                mentions.titre_de_question(question.titre)
            ):
                return question.id
        return ""

    def _est_recue(self, cellule: Cellule) -> bool:
        """Vrai pour une cellule de la leçon, même retouchée."""
        if cellule.id in self._reference.textes or cellule.texte in self._intactes:
            return True
        lignes = () if cellule.est_du_code else map(_mots, cellule.texte.split("\n"))
        return cellule.texte.startswith(mentions.DEBUTS) or any(
            len(ligne) >= _MOTS_D_UNE_CITATION and ligne in self._lignes for ligne in lignes
        )

    def _ajouts(self, texte: str) -> str:
        """Les lignes d'une cellule de la leçon que celle-ci n'a pas."""
        if texte in self._intactes:
            return ""
        siennes = [
            ligne
            for ligne in _A_REDIGER.sub("", texte).split("\n")
            if not ligne or not (_mots(ligne) in self._lignes or ligne.startswith(mentions.DEBUTS))
        ]
        return re.sub(r"\n{3,}", "\n\n", "\n".join(siennes))


def _etait_posee(
    question: QuestionOuverte, cellules: Sequence[Cellule], octets: bytes
) -> bool | None:
    """Pour une copie qui n'en a ni l'énoncé ni la réponse : ôtés, ou jamais reçus ?"""
    annonce = _mots(mentions.annonce_de_question(question.titre))
    if any(
        annonce == _mots(lg) for c in cellules if not c.est_du_code for lg in c.texte.split("\n")
    ):
        return True
    with suppress(KeyError, TypeError, AttributeError):
        return question.id in json.loads(decoder(octets))["metadata"]["atelier"].get(
            "questions", ()
        )
    return None


def _mots(ligne: str) -> tuple[str, ...]:
    """Les mêmes quand une édition ôte un lien, ou qu'un éditeur change les espaces."""
    return tuple(re.findall(r"\w+", re.sub(r"\]\(\d\d_[\w-]+\.ipynb\)", "", ligne)))


def _couper(texte: str) -> str:
    return texte[:TEXTE_MAX] + _COUPE if len(texte) > TEXTE_MAX else texte
