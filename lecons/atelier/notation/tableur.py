"""Les fichiers CSV : écrits pour un tableur français, lus d'où qu'ils viennent."""

import csv
import io
import re
from collections.abc import Iterable, Sequence
from pathlib import Path

from atelier.socle.erreurs import ErreurAtelier
from atelier.socle.fichiers import decoder

# Un tableur y verrait une formule, ou un nombre dont il ôterait les zéros.
_A_PROTEGER = re.compile(r"\s*[=+\-@]|[\t\r']|0\d+$|\d+[-/:eE]\d+$")


def nombre(valeur: float) -> str:
    return f"{round(valeur, 2):g}".replace(".", ",")


def lire_nombre(texte: str) -> float | None:
    texte = re.sub(r"\s*(points?|pts?)$", "", texte.strip(), flags=re.I)
    return float(texte.replace(",", ".")) if re.fullmatch(r"\d+([.,]\d*)?|[.,]\d+", texte) else None


def ecrire(lignes: Iterable[Sequence[str]]) -> bytes:
    """Point-virgule et BOM : c'est à cela qu'un Excel français reconnaît colonnes et accents."""
    flux = io.StringIO()
    protegees = ([f"'{c}" if _A_PROTEGER.match(c) else c for c in ligne] for ligne in lignes)
    csv.writer(flux, delimiter=";").writerows(protegees)
    return flux.getvalue().encode("utf-8-sig", errors="replace")


def lire(fichier: Path) -> list[list[str]]:
    """Les lignes du fichier, vides comprises, quels que soient son séparateur et son encodage."""
    try:
        octets = fichier.read_bytes()
    except OSError as erreur:
        raise ErreurAtelier(
            f"Impossible de lire {fichier} ({erreur.strerror}) : vérifiez ce chemin."
        ) from None
    texte = decoder(octets)
    if octets.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")) or "\0" in texte:
        raise ErreurAtelier(f"{fichier.name} n'est pas un CSV : enregistrez-le sous « CSV UTF-8 ».")
    texte = re.sub(r"\A\"?sep=.\"?", "", texte, flags=re.I)
    try:
        lectures = [
            list(csv.reader(io.StringIO(texte, newline=None), delimiter=s, skipinitialspace=True))
            for s in ";\t,|"
        ]
    except csv.Error:
        raise ErreurAtelier(
            f"{fichier.name} est abîmé : il y manque sans doute un guillemet."
        ) from None
    # Le bon séparateur est celui qui coupe le plus de lignes ; à égalité, le premier.
    lignes = max(lectures, key=lambda lecture: sum(len(ligne) > 1 for ligne in lecture))
    return [[_liberer(cellule.strip()) for cellule in ligne] for ligne in lignes]


def _liberer(cellule: str) -> str:
    return cellule[1:] if cellule.startswith("'") and _A_PROTEGER.match(cellule[1:]) else cellule
