"""Relit le site construit : ses liens, ses ancres, et ce qu'il ne doit pas contenir."""

import re
from collections.abc import Iterator
from pathlib import Path
from urllib.parse import unquote, urlsplit

from bs4 import BeautifulSoup

from .execution import chemins_locaux, motif_de


def defauts(site: Path, racine: Path) -> list[str]:
    """Les liens vers d'autres sites ne sont pas suivis."""
    site = site.resolve()
    pages = {page: BeautifulSoup(page.read_bytes(), "html.parser") for page in site.rglob("*.html")}
    ancres = {page: {e["id"] for e in html.select("[id]")} for page, html in pages.items()}
    trouves = [
        f"{page.relative_to(site).as_posix()} : {defaut}"
        for page, html in sorted(pages.items())
        for defaut in _liens_fautifs(page, html, site, ancres)
    ]
    # /root est le même partout, et le manuel peut le citer.
    locaux = re.compile("|".join(map(motif_de, chemins_locaux(racine).keys() - {Path("/root")})))
    for fichier in [*pages, *site.glob("*.js")]:
        texte = re.sub(r"base64,[\w+/=]+", "", fichier.read_text(encoding="utf-8"))
        if chemin := locaux.search(texte):
            nom = fichier.relative_to(site).as_posix()
            trouves.append(f"{nom} : montre {chemin[0]}, un chemin de cette machine")
    return trouves


def _liens_fautifs(
    page: Path, html: BeautifulSoup, site: Path, ancres: dict[Path, set]
) -> Iterator[str]:
    for element in html.select("[href], [src]"):
        adresse = str(element.get("href") or element.get("src") or "")
        url = urlsplit(adresse)
        if url.scheme or url.netloc:
            if element.name != "a" and url.scheme != "data":
                yield f"charge {adresse} depuis un autre site"
            continue
        cible = (page.parent / unquote(url.path)).resolve() if url.path else page
        if url.path.startswith("/") or not cible.is_relative_to(site):
            yield f"{adresse} sort du dossier du site"
        elif not cible.is_file():
            yield f"{adresse} ne mène à rien"
        elif url.fragment and unquote(url.fragment) not in ancres.get(cible, ()):
            yield f"{adresse} vise une ancre absente"
