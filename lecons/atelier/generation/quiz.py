"""Lire une question de quiz dans une source."""

import random
import re
from typing import Any

from atelier.socle.erreurs import ErreurAtelier


def lire(identifiant: str, texte: str) -> dict[str, Any]:
    """Un énoncé, puis des `- [ ] choix` suivis de leur explication ; `- [x]` marque le bon."""
    enonce, *suite = re.split(r"^- \[([ x])\] ", texte, flags=re.MULTILINE)
    choix = []
    for marque, bloc in zip(suite[::2], suite[1::2], strict=True):
        proposition, _, explication = bloc.partition("\n")
        explication = " ".join(explication.split())
        choix.append({"texte": proposition, "juste": marque == "x", "explication": explication})
    if not 3 <= len(choix) <= 6 or suite[::2].count("x") != 1:
        raise ErreurAtelier(f"le quiz {identifiant} demande de 3 à 6 choix, dont un seul « [x] »")
    if not all(c["explication"] for c in choix):
        raise ErreurAtelier(
            f"chaque choix du quiz {identifiant} demande une explication, à la ligne"
        )
    # La place du bon choix ne dépend pas de l'auteur, et reste la même à chaque génération.
    alea = random.Random(identifiant)
    choix.sort(key=lambda _: alea.random())
    return {"id": identifiant, "enonce": " ".join(enonce.split()), "choix": choix}
