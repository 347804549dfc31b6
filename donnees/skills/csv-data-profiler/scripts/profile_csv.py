"""Dresse le profil d'un fichier CSV."""

import argparse
import contextlib
import json
import re
import statistics
import sys
from collections import Counter
from datetime import datetime
from pathlib import Path
from typing import Any

from lecture_csv import decoder, lire_tableau, remarquer

MANQUANTES = {"", "-", "n/a", "#n/a", "nd", "nan", "null"}
FORMATS_DE_DATE = ("%Y-%m-%d", "%d/%m/%Y", "%d-%m-%Y", "%d.%m.%Y", "%Y/%m/%d", "%d/%m/%y")


def lire_nombre(texte: str, decimale: str) -> float | None:
    """Lit « 1 249,99 € » quand la décimale est la virgule, « 1,249.99 » quand c'est le point."""
    milliers = "." if decimale == "," else ","
    texte = texte.replace("−", "-").strip("€$% ")
    entiere = rf"\d{{0,15}}|[1-9]\d{{0,2}}([\s'’{milliers}]\d{{3}}){{1,4}}"
    if not re.fullmatch(rf"[+-]?(?=.?\d)({entiere})([{decimale}]\d+)?([eE][+-]?\d\d?)?", texte):
        return None
    return float(re.sub(rf"[\s'’{milliers}]", "", texte).replace(",", "."))


def lire_nombres(nom: str, textes: set[str]) -> dict[str, Any]:
    """Chaque texte qui est un nombre, selon la décimale qui convient le mieux à la colonne."""
    if any(re.fullmatch(r"0\d+", texte) for texte in textes):
        return {}
    virgule, point = (
        {texte: n for texte in textes if (n := lire_nombre(texte, decimale)) is not None}
        for decimale in ",."
    )
    if virgule.keys() == point.keys() and virgule != point:
        exemple = min(texte for texte in virgule if virgule[texte] != point[texte])
        remarquer(f"dans « {nom} », {exemple} est lu comme un nombre décimal, pas en milliers.")
        return virgule if "," in exemple else point
    return point | virgule if len(virgule) > len(point) else virgule | point


def lire_date(texte: str, formats: tuple[str, ...]) -> str | None:
    """La date en ISO 8601, avec son heure si elle en a une."""
    if trouve := re.fullmatch(r"([\d/.-]{6,10})(?:[ T](\d\d?:\d\d)(:\d\d)?)?", texte):
        complet = f"{trouve[1]} {trouve[2] or '0:00'}{trouve[3] or ':00'}"
        for forme in formats:
            with contextlib.suppress(ValueError):
                lue = datetime.strptime(complet, f"{forme} %H:%M:%S")
                return lue.isoformat().removesuffix("T00:00:00")
    return None


def lire_dates(nom: str, textes: set[str]) -> dict[str, Any]:
    """Chaque texte qui est une date : le jour d'abord, sauf si la colonne l'interdit."""
    francaises, americaines = (
        {texte: date for texte in textes if (date := lire_date(texte, formats))}
        for formats in (FORMATS_DE_DATE, ("%m/%d/%Y", "%m/%d/%y"))
    )
    if len(francaises) < len(americaines) == len(textes):
        remarquer(f"dans « {nom} », les dates sont lues à l'américaine (mois/jour/année).")
        return americaines
    return francaises


def profiler_colonne(nom: str, cellules: list[str]) -> tuple[dict[str, Any], list[Any]]:
    """Le profil d'une colonne, et ses valeurs une fois lues."""
    textes = [cellule for cellule in cellules if cellule.lower() not in MANQUANTES]
    genre, lues = "texte" if textes else "vide", {texte: texte for texte in textes}
    for candidat, lire in (("nombre", lire_nombres), ("date", lire_dates)):
        essai = lire(nom, set(textes))
        if textes and sum(texte in essai for texte in textes) >= 0.8 * len(textes):
            genre, lues = candidat, essai
            break
    valeurs: list[Any] = [lues[texte] for texte in textes if texte in lues]
    profil: dict[str, Any] = {"nom": nom, "type": genre}
    profil |= {"manquantes": len(cellules) - len(textes), "distinctes": len(set(valeurs))}
    if invalides := [texte for texte in textes if texte not in lues]:
        profil["invalides"] = {"nombre": len(invalides), "exemples": invalides[:3]}
    if genre in ("nombre", "date"):
        profil |= {"min": min(valeurs), "max": max(valeurs)}
    if genre == "nombre":
        profil["moyenne"] = float(f"{statistics.fmean(valeurs):.10g}")
        profil["mediane"] = float(f"{statistics.median(valeurs):.15g}")
    if genre == "texte":
        profil["frequentes"] = {texte[:80]: n for texte, n in Counter(valeurs).most_common(3)}
    return profil, [lues.get(c, "" if c.lower() in MANQUANTES else c) for c in cellules]


def profiler(noms: list[str], lignes: list[list[str]]) -> dict[str, Any]:
    """Le profil du tableau entier."""
    colonnes = [profiler_colonne(nom, [ligne[i] for ligne in lignes]) for i, nom in enumerate(noms)]
    uniques = set(zip(*(valeurs for _, valeurs in colonnes), strict=True))
    return {
        "lignes": len(lignes),
        "doublons": len(lignes) - len(uniques),
        "colonnes": [profil for profil, _ in colonnes],
    }


def main() -> None:
    """Affiche le profil en JSON, ou l'erreur sur la sortie d'erreur."""
    lecteur = argparse.ArgumentParser(description=__doc__)
    lecteur.add_argument("fichier", nargs="?", help="le fichier CSV")
    lecteur.add_argument("--texte", help="le contenu du tableau, à la place d'un fichier")
    lecteur.add_argument("--separateur", choices=list(";,|\t"), help="deviné par défaut")
    lecteur.add_argument("--entete", type=int, help="numéro de la ligne d'en-tête")
    options = lecteur.parse_args()
    if (options.fichier is None) == (options.texte is None):
        sys.exit("Donnez soit un fichier CSV, soit --texte CONTENU.")
    try:
        texte = options.texte
        if texte is None and "\n" in options.fichier.strip():  # un tableau collé, sans --texte
            texte = options.fichier
        elif texte is None:
            texte = decoder(Path(options.fichier).read_bytes())
        profil = profiler(*lire_tableau(texte, options.separateur, options.entete))
    except OSError:
        sys.exit(f"{options.fichier} est introuvable ou illisible : vérifiez son chemin.")
    except ValueError as erreur:
        sys.exit(str(erreur))
    sys.stdout.buffer.write(json.dumps(profil, ensure_ascii=False).encode() + b"\n")


if __name__ == "__main__":
    main()
