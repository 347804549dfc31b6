"""D'une leçon exécutée à sa page, en MyST."""

import re
from collections.abc import Sequence
from html import escape
from typing import Any

from markdown_it import MarkdownIt

from atelier.affichage import encart
from atelier.cellules import Cellule, Role

AVIS = (
    "Vous lisez une leçon déjà exécutée",
    "Ses sorties sont celles du faux modèle du cours, ou d'un enregistrement quand une cellule "
    "l'annonce ; les chemins de fichiers y sont abrégés. Les quiz fonctionnent ici. Pour modifier "
    "le code et faire corriger les exercices, installez le cours.",
)
BOITE = encart(
    "Ici, la leçon ouvre une boîte de discussion ou de réglage",
    "Elle a besoin de Python : ouvrez la leçon dans JupyterLab pour vous en servir.",
)
BILAN = encart("Votre score s'affiche ici dans JupyterLab", "Ce site ne corrige pas les exercices.")
WIDGET = "application/vnd.jupyter.widget-view+json"
ANSI = re.compile(r"\x1b\[[\d;]*[A-Za-z]")


def page(cellules: Sequence[dict[str, Any]]) -> str:
    titre, *suite = filter(None, map(_cellule, cellules))
    avis = f":::{{admonition}} {AVIS[0]}\n{AVIS[1]} [Voici comment.](../docs/installer.md)\n:::"
    vus: set[str] = set()

    def une_fois(style: re.Match[str]) -> str:  # chaque sortie apporte la même feuille de style
        deja = style[0] in vus
        vus.add(style[0])
        return "" if deja else style[0]

    texte = "\n\n".join([titre, avis, *suite]) + "\n"
    return re.sub(r'<style>[^<]*</style>(?=<div class="atelier)', une_fois, texte)


def bloc(langage: str, texte: str) -> str:
    """Un bloc de code que son contenu ne peut pas refermer."""
    cloture = "`" * max([3, *(len(suite) + 1 for suite in re.findall("`+", texte))])
    return f"{cloture}{langage}\n{texte}\n{cloture}"


def _hors_recherche(texte: str) -> str:
    return f"::::::{{container}} no-search\n{texte}\n::::::"


def _cellule(cellule: dict[str, Any]) -> str:
    role, source = Cellule.de(cellule).role, cellule["source"]
    if role is Role.CRITERES:
        return ""
    if role is Role.REDACTION:
        return "*Votre réponse s'écrit ici, dans JupyterLab.*"
    if cellule["cell_type"] == "markdown":
        return _hors_recherche(source) if role in (Role.INDICES, Role.SOLUTION) else source
    if role is Role.VALIDATION:
        return ""
    if role is Role.REPONSE:
        return bloc("{code-block} python", f":caption: À compléter dans JupyterLab\n\n{source}")
    if re.fullmatch(r'bilan\("\d+"\)', source):
        return _html(BILAN.page())
    sorties = "".join(map(_sortie, cellule["outputs"]))
    if role is Role.QUIZ:
        return _html(sorties)
    code, sorties = bloc("python", source), sorties and _html(sorties, "sortie")
    if cellule["metadata"].get("atelier", {}).get("devoile"):
        titre = "Cette cellule contient la solution d'un exercice"
        return _hors_recherche(_volet(titre, f"{code}\n\n{sorties}"))
    if cellule["metadata"].get("jupyter", {}).get("source_hidden"):
        code = _volet(source.partition("\n")[0].removeprefix("# "), code)
    return f"{code}\n\n{sorties}"


def _volet(titre: str, contenu: str) -> str:
    return f"<details>\n<summary>{escape(titre)}</summary>\n\n{contenu}\n\n</details>"


def _html(html: str, classe: str = "") -> str:
    # Une sortie peut contenir la réponse d'un quiz : la recherche n'en lit aucune.
    return bloc("{container} no-search " + classe, bloc("{raw} html", html))


def _sortie(sortie: dict[str, Any]) -> str:
    if sortie["output_type"] == "stream":
        return _texte(sortie["text"])
    if sortie["output_type"] == "error":
        return _texte(f"{sortie['ename']}: {sortie['evalue']}")
    formes = sortie["data"]
    if WIDGET in formes:
        return BOITE.page()
    if "text/html" in formes:
        return f'<div class="defilement">{formes["text/html"]}</div>'
    if "text/markdown" in formes:  # sans HTML : ce texte peut venir d'un modèle
        html = MarkdownIt("js-default").render(formes["text/markdown"])
        return f'<div class="defilement">{html}</div>'
    if "image/png" in formes:
        infos = sortie["metadata"].get("image/png", {})
        largeur = f' width="{int(infos["width"])}"' if "width" in infos else ""
        image = f'src="data:image/png;base64,{formes["image/png"].strip()}"{largeur}'
        return f'<div class="defilement"><img {image} alt="{escape(infos.get("alt", ""))}"></div>'
    return _texte(formes.get("text/plain", ""))


def _texte(texte: str) -> str:
    # Une barre de progression se récrit après chaque retour chariot.
    lignes = [ligne.rstrip("\r").rpartition("\r")[2] for ligne in ANSI.sub("", texte).split("\n")]
    visible = escape("\n".join(lignes).rstrip())
    return f'<pre class="texte-brut">{visible}</pre>' if visible else ""
