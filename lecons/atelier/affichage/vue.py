"""Les briques de l'affichage. Tout texte passe par `escape` : rien de ce qu'on lit n'est du HTML."""

import re
from collections.abc import Generator, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from html import escape
from pathlib import Path
from typing import Any

from atelier.socle.cles import masquer

LONGUEUR_VISIBLE = 400


@cache
def _style() -> str:
    return " ".join(Path(__file__).with_name("style.css").read_text(encoding="utf-8").split())


@dataclass(frozen=True, repr=False)
class Vue:
    """Un affichage sous deux formes : HTML pour JupyterLab, texte brut partout ailleurs."""

    html: str
    texte: str
    infos: dict[str, Any] = field(default_factory=dict)  # pour les tests, dans les métadonnées

    def page(self) -> str:
        return f"<style>{_style()}</style>{self.corps()}"

    def corps(self) -> str:
        """Sans la feuille de style : à chaque envoi, elle fait recalculer toute la page."""
        # Sans ces deux classes, MathJax prendrait pour une formule le texte entre deux « $ ».
        classes = "atelier mathjax_ignore tex2jax_ignore"
        return f'<div class="{classes}" lang="fr">{masquer(self.html)}</div>'

    def _repr_mimebundle_(self, **_: Any) -> tuple[dict[str, str], dict[str, Any]]:
        formes = {"text/html": self.page(), "text/plain": repr(self)}
        return formes, {"atelier": self.infos} if self.infos else {}

    def __await__(self) -> Generator[None, None, "Vue"]:
        """`await quiz(…)` vaut `quiz(…)` : on ne sait pas toujours ce qui s'attend."""
        yield from ()
        return self

    def __repr__(self) -> str:
        return masquer(self.texte)


def phrase(texte: str) -> str:
    """Du texte échappé, où seuls les `noms` entre accents graves passent en police de code."""
    morceaux = re.split(r"`([^`\n]+)`", texte)
    return "".join(
        f"<code>{escape(morceau)}</code>" if rang % 2 else _insecables(escape(morceau))
        for rang, morceau in enumerate(morceaux)
    )


def _insecables(texte: str) -> str:
    return re.sub(r" (?=[:;?!»])|(?<=«) ", "\N{NO-BREAK SPACE}", texte)


def code(texte: str) -> str:
    """Du code échappé ; replié s'il est long, mais toujours entier."""
    texte = masquer(texte)  # avant de le couper
    if len(texte) <= LONGUEUR_VISIBLE:
        return f"<code>{escape(texte)}</code>"
    debut = f"<code>{escape(texte[: LONGUEUR_VISIBLE // 2])}…</code>"
    return volet(f'{debut} <span class="discret">(tout voir)</span>', f"<pre>{escape(texte)}</pre>")


def volet(titre_html: str, contenu_html: str, classe: str = "", ouvert: bool = False) -> str:
    balise = f'<details class="{classe}"{" open" if ouvert else ""}>'
    return f"{balise}<summary>{titre_html}</summary><div>{contenu_html}</div></details>"


def encart(titre: str, texte: str = "", classe: str = "") -> Vue:
    """Un message mis en valeur ; `classe` vaut « reussite », « echec » ou rien."""
    html = f'<strong>{phrase(titre)}</strong><div class="texte">{phrase(texte)}</div>'
    return Vue(f'<div class="encart {classe}">{html}</div>', f"{titre}\n{texte}".rstrip())


def tableau(lignes: Iterable[Mapping[str, Any]], colonnes: Sequence[str] = ()) -> Vue:
    """Un tableau, à partir d'un dictionnaire par ligne."""
    lignes = list(lignes)
    colonnes = colonnes or list(dict.fromkeys(cle for ligne in lignes for cle in ligne))
    if not lignes:
        return Vue('<span class="discret">(aucune ligne)</span>', "(aucune ligne)")

    def cellule(valeur: Any) -> str:
        classe = "nombre" if type(valeur) in (int, float) else "texte"
        return f'<td class="{classe}">{escape(_ecrire(valeur))}</td>'

    valeurs = [[ligne.get(colonne) for colonne in colonnes] for ligne in lignes]
    tete = "".join(f'<th scope="col">{escape(str(colonne))}</th>' for colonne in colonnes)
    corps = "".join(f"<tr>{''.join(map(cellule, ligne))}</tr>" for ligne in valeurs)
    textes = [list(map(str, colonnes)), *(list(map(_ecrire, ligne)) for ligne in valeurs)]
    largeurs = [max(map(len, colonne)) for colonne in zip(*textes, strict=True)]
    texte = "\n".join("  ".join(map(str.ljust, ligne, largeurs)).rstrip() for ligne in textes)
    return Vue(f"<table><thead><tr>{tete}</tr></thead><tbody>{corps}</tbody></table>", texte)


def _ecrire(valeur: Any) -> str:
    if isinstance(valeur, bool):
        return "oui" if valeur else "non"
    if isinstance(valeur, float):
        return str(valeur).replace(".", ",")
    return "—" if valeur is None else str(valeur)
