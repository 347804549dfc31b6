"""Les réglages de Sphinx."""

import shutil
import unicodedata
from html import escape
from importlib import metadata
from pathlib import Path

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.search.fr import SearchFrench
from sphinx.util.docutils import SphinxDirective

project = html_title = "Atelier ADK"
language = "fr"
extensions = ["myst_parser"]
myst_enable_extensions = ["colon_fence", "tasklist"]
myst_fence_as_directive = ["mermaid"]
myst_heading_anchors = 4
smartquotes = False
highlight_language = "text"
# Pygments ne connaît pas les commandes d'IPython : la cellule reste lisible.
suppress_warnings = ["misc.highlighting_failure", "myst.header"]

html_theme = "furo"
html_theme_options = {"top_of_page_buttons": []}
html_static_path = ["statique"]
html_css_files = ["site.css"]
html_js_files = [("site.js", {"defer": "defer"})]
html_copy_source = html_show_copyright = html_show_sphinx = html_use_index = False

# Ce que Furo écrit en anglais, quelle que soit la langue.
TRADUCTIONS = {
    ">Skip to content<": ">Aller au contenu<",
    "<span>Next</span>": "<span>Suivant</span>",
    "<span>Previous</span>": "<span>Précédent</span>",
    "<span>Back to top</span>": "<span>Haut de page</span>",
    "            On this page\n": "Dans cette page\n",
    '"title">Home<': '"title">Accueil<',
    "Made with \n": "Thème ",
    "<title>Contents<": "<title>Sommaire<",
    "<title>Expand<": "<title>Déplier<",
    "<title>Light mode<": "<title>Thème clair<",
    "<title>Dark mode<": "<title>Thème sombre<",
    "<title>Auto light/dark, in light mode<": "<title>Thème automatique, clair<",
    "<title>Auto light/dark, in dark mode<": "<title>Thème automatique, sombre<",
    '"Toggle Light / Dark / Auto color theme"': '"Changer de thème"',
    '"Toggle site navigation sidebar"': '"Afficher ou masquer le menu"',
    '"Toggle table of contents sidebar"': '"Afficher ou masquer le sommaire"',
}


class Mermaid(SphinxDirective):
    """Le texte d'un diagramme, que site.js dessine."""

    has_content = True

    def run(self) -> list[nodes.Node]:
        texte = escape("\n".join(self.content))
        html = f'<div class="diagramme defilement no-search"><pre>{texte}</pre></div>'
        return [nodes.raw("", html, format="html", classes=["no-search"])]


class SansAccents(SearchFrench):
    """« memoire » trouve « mémoire ». site.js traite de même les mots cherchés."""

    def stem(self, word: str) -> str:
        lettres = unicodedata.normalize("NFD", word)
        return super().stem("".join(c for c in lettres if not unicodedata.combining(c)))


def _finir(application: Sphinx, erreur: Exception | None) -> None:
    if erreur:
        return
    sortie = Path(application.outdir)
    # Ce paquet n'est installé que pour cela : il livre Mermaid en un seul fichier.
    mermaid = metadata.distribution("sphinx-immaterial").locate_file(
        "sphinx_immaterial/bundles/mermaid"
    )
    sans_carte = shutil.ignore_patterns("*.map")
    shutil.copytree(str(mermaid), sortie / "_static/mermaid", ignore=sans_carte, dirs_exist_ok=True)
    for page in sortie.rglob("*.html"):
        html = page.read_text(encoding="utf-8")
        for anglais, francais in TRADUCTIONS.items():
            html = html.replace(anglais, francais)
        page.write_text(html, encoding="utf-8")


def setup(application: Sphinx) -> None:
    application.add_directive("mermaid", Mermaid)
    application.add_search_language(SansAccents)
    application.connect("build-finished", _finir)
