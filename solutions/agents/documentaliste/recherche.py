"""Découper des documents en passages, et les retrouver par leurs mots."""

import re
import sqlite3
import unicodedata
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from atelier import decoder


def lire_documents(dossier: Path) -> dict[str, str]:
    """Le texte de chaque fichier Markdown, quel que soit l'éditeur qui l'a enregistré."""
    textes = {f.stem: decoder(f.read_bytes()) for f in sorted(dossier.glob("*.md"))}
    if not textes:
        raise FileNotFoundError(f"Aucun fichier .md dans {dossier} : placez-y vos documents.")
    # Une espace insécable après un dièse empêcherait de reconnaître le titre.
    textes = {nom: re.sub("[\xa0\u202f]", " ", texte) for nom, texte in textes.items()}
    return {nom: "\n".join(texte.splitlines()) for nom, texte in textes.items()}


class Passage(NamedTuple):
    source: str  # « badge#2 » : le deuxième passage du document « badge »
    texte: str
    score: float = 0.0


def decouper(documents: dict[str, str], decoupage: Callable[[str], list[str]]) -> list[Passage]:
    return [
        Passage(f"{nom}#{numero}", morceau)
        for nom, texte in documents.items()
        for numero, morceau in enumerate(decoupage(texte), 1)
    ]


def par_section(texte: str) -> list[str]:
    """Un passage par section, précédé du titre du document."""
    tete, *sections = re.split(r"(?m)^## ", texte)
    tete = tete.strip()
    titre, _, introduction = tete.partition("\n") if tete.startswith("# ") else ("", "", tete)
    morceaux = [morceau.strip() for morceau in [introduction, *sections] if morceau.strip()]
    return [f"{titre[2:]} : {morceau}" if titre else morceau for morceau in morceaux]


MOTS_VIDES = """les des une mon mes son ses nos vos aux est sont ont elle ils elles que qui quoi quel
quelle quels quelles quand comment combien pour par sur dans avec chez pas puis peut faut doit
faire avoir"""


def en_requete(question: str) -> str:
    """Les mots utiles de la question, réduits à leur début et reliés par OR."""
    mots = re.findall(r"[^\W_]{3,}", unicodedata.normalize("NFC", question).lower())
    debuts = [mot.removesuffix("s")[:6] for mot in mots if mot not in MOTS_VIDES.split()]
    return " OR ".join(f'"{debut}"*' for debut in dict.fromkeys(debuts))


class Index:
    def __init__(self, passages: list[Passage]) -> None:
        self.base = sqlite3.connect(":memory:", check_same_thread=False)
        self.base.execute("CREATE VIRTUAL TABLE passages USING fts5(source UNINDEXED, texte)")
        self.base.executemany("INSERT INTO passages VALUES (?, ?)", [p[:2] for p in passages])

    def chercher(self, question: str, k: int = 3) -> list[Passage]:
        """Au plus k passages, du meilleur au moins bon."""
        # FTS5 donne un BM25 négatif : on change son signe, pour que le meilleur soit le plus grand.
        sql = """SELECT source, texte, round(-bm25(passages), 1) FROM passages
                 WHERE passages MATCH ? ORDER BY rank LIMIT ?"""
        requete = en_requete(question)
        return [Passage(*p) for p in self.base.execute(sql, (requete, k))] if requete else []
