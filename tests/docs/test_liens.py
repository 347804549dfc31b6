"""Tout lien relatif du README, du manuel et des notebooks mène à un fichier, et à son ancre."""

import json
import re
from collections import Counter
from html.parser import HTMLParser
from pathlib import Path
from urllib.parse import unquote, urlsplit

import pytest
from markdown_it import MarkdownIt

RACINE = Path(__file__).parents[2]
MOTIFS = ["README.md", "docs/**/*.md", "lecons/*.ipynb", "solutions/*.ipynb"]
PAGES = [page for motif in MOTIFS for page in sorted(RACINE.glob(motif))]


class Page(HTMLParser):
    """Les liens et les ancres d'un fichier, une fois son Markdown mis en forme."""

    def __init__(self, fichier):
        super().__init__()
        self.liens, self.ancres, self.titres, self.dans_un_titre = [], set(), [], False
        texte = fichier.read_text(encoding="utf-8")
        notebook = fichier.suffix == ".ipynb"
        if notebook:
            cellules = [c for c in json.loads(texte)["cells"] if c["cell_type"] == "markdown"]
            texte = "\n\n".join("".join(cellule["source"]) for cellule in cellules)
        self.feed(MarkdownIt().enable("table").render(texte))
        vus = Counter()
        for titre in self.titres:
            # JupyterLab garde la casse et la ponctuation ; GitHub les retire, et numérote les doublons.
            ancre = (titre if notebook else re.sub(r"[^\w -]", "", titre.lower())).replace(" ", "-")
            self.ancres.add(f"{ancre}-{vus[ancre]}" if vus[ancre] and not notebook else ancre)
            vus[ancre] += 1

    def handle_starttag(self, balise, attributs):
        self.liens += [valeur for nom, valeur in attributs if nom in ("href", "src")]
        self.ancres |= {valeur for nom, valeur in attributs if nom in ("id", "name")}
        if re.fullmatch("h[1-6]", balise):
            self.titres.append("")
            self.dans_un_titre = True

    def handle_endtag(self, balise):
        if re.fullmatch("h[1-6]", balise):
            self.dans_un_titre = False

    def handle_data(self, texte):
        if self.dans_un_titre:
            self.titres[-1] += texte


def liens_morts(fichier):
    morts = []
    for lien in Page(fichier).liens:
        adresse = urlsplit(lien)
        if adresse.scheme or adresse.netloc:
            continue
        cible = fichier.parent / unquote(adresse.path) if adresse.path else fichier
        ancre = unquote(adresse.fragment) if cible.suffix in (".md", ".ipynb") else ""
        if not cible.exists() or (ancre and ancre not in Page(cible).ancres):
            morts.append(unquote(lien))
    return morts


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.relative_to(RACINE).as_posix())
def test_les_liens_aboutissent(page):
    assert liens_morts(page) == []


def test_un_lien_mort_est_repere(tmp_path):
    cellule = {"cell_type": "markdown", "source": ["## 1. L'état\n", "[x](page.md#absente)"]}
    notebook, page = tmp_path / "cahier.ipynb", tmp_path / "page.md"
    notebook.write_text(json.dumps({"cells": [cellule]}), encoding="utf-8")
    page.write_text(
        "# Ça coince, `ici`\n\n# Bis\n\n# Bis\n\n"
        "[a](#ça-coince-ici) [b](#bis-1) [c](cahier.ipynb#1.-L'état) [d](https://exemple.invalid)\n"
        '`[e](du-code.md)` [f](absent.md) [g](#bis-2) ![h](image.png) <a href="brut.md">i</a>',
        encoding="utf-8",
    )
    assert liens_morts(page) == ["absent.md", "#bis-2", "image.png", "brut.md"]
    assert liens_morts(notebook) == ["page.md#absente"]
