"""Écrit le dossier que lit Sphinx : les pages gardent la place qu'elles ont dans le dépôt."""

import posixpath
import re
import shutil
from collections.abc import Mapping
from pathlib import Path
from urllib.parse import unquote

from atelier.socle.erreurs import ErreurAtelier

from .lecon import bloc

# Le code est reconnu d'abord, pour qu'un lien donné en exemple y reste tel quel.
CODE_OU_LIEN = re.compile(
    r"(?P<bloc>^[ ]*(?P<cloture>`{3,})[^\n]*\n.*?^[ ]*(?P=cloture)$)|`[^`\n]+`"
    r"|(?P<image>!?)\[(?P<texte>(?:`[^`\n]+`|[^\[\]`])*)\]\((?P<cible>[^()\s]+)\)",
    re.MULTILINE | re.DOTALL,
)
LANGAGES = {".py": "python", ".sql": "sql", ".json": "json", ".toml": "toml", ".yml": "yaml"}


def ecrire(racine: Path, lecons: Mapping[str, str], dossier: Path) -> None:
    """`lecons` donne la page de chaque leçon, par son nom et dans l'ordre de lecture."""
    accueil = (racine / "README.md").read_text(encoding="utf-8")
    manuel = sorted(
        (f"docs/{fichier.name}" for fichier in (racine / "docs").glob("*.md")),
        key=lambda page: (accueil.rfind(f"({page})") % (len(accueil) + 1), page),
    )
    pages = {f"lecons/{nom}.md": page for nom, page in lecons.items()}
    sommaire = _sommaire("Leçons", list(pages)) + _sommaire("Manuel", manuel)
    pages |= {page: (racine / page).read_text(encoding="utf-8") for page in manuel}
    pages["index.md"] = accueil + sommaire
    shutil.rmtree(dossier, ignore_errors=True)
    for nom, texte in pages.items():
        _poser(dossier / nom, _relier(nom, texte, racine, pages, dossier).encode())


def _sommaire(titre: str, pages: list[str]) -> str:
    return (
        "\n" + bloc("{toctree}", "\n".join([":hidden:", f":caption: {titre}", "", *pages])) + "\n"
    )


def _poser(fichier: Path, contenu: bytes) -> None:
    fichier.parent.mkdir(parents=True, exist_ok=True)
    fichier.write_bytes(contenu)


def _relier(nom: str, texte: str, racine: Path, pages: Mapping[str, str], dossier: Path) -> str:
    """Fait pointer vers une page du site chaque lien vers un fichier du dépôt."""

    def remplacer(lien: re.Match[str]) -> str:
        if not lien["cible"] or re.match(r"[a-z]+:", lien["cible"]):
            return lien[0]
        cible, _, ancre = unquote(lien["cible"]).partition("#")
        chemin = posixpath.normpath(posixpath.join(posixpath.dirname(nom), cible)) if cible else nom
        fichier = racine / chemin
        page = "index.md" if chemin == "README.md" else re.sub(r"\.ipynb$", ".md", chemin)
        if page not in pages:
            if not fichier.exists() or chemin.startswith(".."):
                raise ErreurAtelier(f"{nom} renvoie à {cible}, qui n'est pas dans le dépôt.")
            if lien["image"]:
                _poser(dossier / chemin, fichier.read_bytes())
                return lien[0]
            if fichier.is_dir() or fichier.suffix == ".ipynb":  # un corrigé, une leçon non demandée
                return lien["texte"]
            page, ancre = f"fichiers/{re.sub(r'[^A-Za-z0-9_]+', '-', chemin).strip('-')}.md", ""
            _poser(dossier / page, _page_de_fichier(chemin, fichier).encode())
        # JupyterLab garde la casse et la ponctuation d'un titre ; MyST suit GitHub.
        ancre = re.sub(r"[^\w-]", "", ancre.lower())
        adresse = posixpath.relpath(page, posixpath.dirname(nom) or ".")
        return f"[{lien['texte']}]({adresse}{'#' + ancre if ancre else ''})"

    return CODE_OU_LIEN.sub(remplacer, texte)


def _page_de_fichier(chemin: str, fichier: Path) -> str:
    code = bloc(LANGAGES.get(fichier.suffix, "text"), fichier.read_text(encoding="utf-8").rstrip())
    if chemin.startswith("solutions/"):
        titre = "Afficher ce fichier, qui peut contenir des solutions"
        code = f"<details>\n<summary>{titre}</summary>\n\n{code}\n\n</details>"
    return f"---\norphan: true\nnosearch: true\n---\n\n# `{chemin}`\n\n{code}\n"
