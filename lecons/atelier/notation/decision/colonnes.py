"""Les colonnes de `notes.csv` : les nôtres, et celles qu'ajoute l'enseignant."""

import re
from collections.abc import Collection, Sequence
from typing import Literal, NamedTuple

from atelier.cours import Cours
from atelier.notation.copie import Signalement
from atelier.notation.identite import cle
from atelier.notation.memoire import resumer
from atelier.notation.tableur.nombres import lire_nombre, nombre
from atelier.notation.tableur.textes import retrouver

# Ce que décide la page d'`atelier corriger`, et que seul `corrections.csv` montre.
GenreDeLaPage = Literal["criteres", "remarque", "signalement"]
_DE_LA_PAGE: dict[GenreDeLaPage, str] = {
    "criteres": " [critères]",
    "remarque": " [remarque]",
    "signalement": " [signalement réglé]",
}


class Colonne(NamedTuple):
    genre: Literal["note", "total", "exercice", "texte", "calculee"] | GenreDeLaPage
    nom: str  # une question ouverte a le genre d'un exercice

    @property
    def dans_la_feuille(self) -> bool:
        return self.genre not in _DE_LA_PAGE

    @property
    def nom_complet(self) -> str:
        return self.nom + next((fin for g, fin in _DE_LA_PAGE.items() if g == self.genre), "")

    @property
    def chiffree(self) -> bool:
        return self.genre in ("note", "total", "exercice")

    def titre(self, sur: float | None = None) -> str:
        avec_bareme = sur is not None and self.genre != "note"
        return f"{self.nom} (/{nombre(sur or 0)})" if avec_bareme else self.nom


NOTE, TOTAL = Colonne("note", "Note sur 20"), Colonne("total", "Total")
COMMENTAIRE = Colonne("texte", "Commentaire")
_CALCULEES = (
    "Étudiant",
    "Statut",
    "À regarder",
    "Corrigé à la main",
    "Courriel",
    "Numéro",
    "Numéro Moodle",
    "Groupe Moodle",
    "Repère",
)
CALCULEES = [Colonne("calculee", nom) for nom in _CALCULEES]
ETUDIANT, STATUT, A_REGARDER, CORRIGE, COURRIEL, NUMERO, MOODLE, GROUPE, REPERE = CALCULEES
_FIXES = {cle(colonne.nom): colonne for colonne in (NOTE, COMMENTAIRE, *CALCULEES)}
_BAREME = re.compile(r"\s*[(（]\s*/\s*([\d.,]+)\s*[)）]$")


def bareme(titre: str) -> float | None:
    """2, pour « rejouer (/2) »."""
    if cle(titre) == cle(NOTE.nom):
        return 20
    return lire_nombre(trouve[1]) if (trouve := _BAREME.search(titre)) else None


def reconnaitre(titre: str, cours: Cours) -> Colonne | None:
    """Celle de nos colonnes que ce titre peut désigner."""
    nom = _BAREME.sub("", titre)
    exercice = re.sub(r"[\s_]+", "-", nom.lower())
    if exercice in cours.exercices or exercice in cours.questions_ouvertes:
        return Colonne("exercice", exercice)
    return {"note": NOTE, "total": TOTAL}.get(cle(nom)) or _FIXES.get(cle(titre))


def de_la_page(titre: str) -> Colonne | None:
    """Celle dont c'est le `nom_complet`."""
    for genre, fin in _DE_LA_PAGE.items():
        if titre.endswith(fin):
            return Colonne(genre, titre.removesuffix(fin))
    return None


def du_signalement(texte: str) -> Colonne:
    """Celle où l'enseignant dit qu'il est réglé."""
    sujet = texte.sujet if isinstance(texte, Signalement) else texte
    return Colonne("signalement", "s" + resumer(sujet.encode(errors="replace"))[:8])


def ajoutee(titre: str) -> Colonne:
    """Une colonne de l'enseignant. Elle ne peut pas garder le titre d'une des nôtres."""
    return Colonne("texte", f"{titre} (2)" if cle(titre) in _FIXES else titre)


def lire(
    titres: Sequence[str], notres: Collection[str], siens: Collection[str], cours: Cours
) -> list[Colonne]:
    """`notres` et `siens` : les titres que nous avons déjà écrits, pour nos colonnes et les siennes."""
    exacts = {cle(titre) for titre in notres}
    lues: dict[int, Colonne] = {}
    # « Note » n'est la nôtre que si « Note sur 20 » n'est plus là.
    for rang, titre in sorted(enumerate(titres), key=lambda t: cle(t[1]) not in exacts):
        colonne = reconnaitre(titre, cours)
        if not colonne or colonne in lues.values() or titre in siens:
            continue
        if cle(titre) in exacts or colonne.chiffree:
            lues[rang] = colonne
    for rang, titre in enumerate(titres):
        colonne, doubles = (
            ajoutee(retrouver(titre, siens) or titre or f"Colonne {rang + 1}"),
            1,
        )
        while rang not in lues and colonne in lues.values():
            doubles += 1
            colonne = Colonne("texte", f"{titre} ({doubles})")
        lues.setdefault(rang, colonne)
    return [lues[rang] for rang in range(len(titres))]
