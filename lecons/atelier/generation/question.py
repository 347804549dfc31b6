"""Lire une question ouverte dans une source : son énoncé, puis ses critères."""

import re
from typing import Any

from atelier.generation.blocs import Bloc
from atelier.socle.erreurs import ErreurAtelier
from atelier.socle.francais import nombre

CRITERES_MAX = 26  # la notation désigne chacun par une lettre
_CRITERE = re.compile(r"([-+−]?\d+(?:[.,]\d+)?)(?: points?)?\s*:\s*(\S.*)")


def fiche(enonce: Bloc) -> dict[str, Any]:
    options, nom = enonce.options, enonce.options["question"]
    if "titre" not in options or not options.get("points"):
        raise ErreurAtelier(f"la question {nom} demande un titre, et des points")
    return {"id": nom, "titre": options["titre"], "points": options["points"]}


def lire_les_criteres(texte: str, points: float) -> list[dict[str, Any]]:
    """Des lignes `- 1,5 : texte`. Un critère négatif retire des points."""
    avant, *puces = re.split(r"^[-*] ", texte, flags=re.MULTILINE)
    criteres: list[dict[str, Any]] = []
    for puce in puces:
        if lu := _CRITERE.fullmatch(" ".join(puce.split())):
            valeur = float(lu[1].replace(",", ".").replace("−", "-"))
            criteres.append({"points": valeur, "texte": lu[2]})
    if avant.strip() or not puces or len(criteres) < len(puces):
        raise ErreurAtelier("chaque critère s'écrit « - 1,5 : ce que la réponse doit dire »")
    if len(criteres) > CRITERES_MAX:
        raise ErreurAtelier(f"une question a au plus {CRITERES_MAX} critères")
    total = sum(max(critere["points"], 0) for critere in criteres)
    if round(total, 2) < points:
        raise ErreurAtelier(
            f"ces critères donnent au plus {nombre(total)} sur {nombre(points)} : changez leurs "
            "points, ou ceux de la question"
        )
    return criteres
