"""Dans le noyau : juger une réponse, puis l'oublier, pour qu'aucune ne s'appuie sur la précédente."""

import json
from dataclasses import asdict, dataclass
from typing import Any

from atelier.cours import cours_courant
from atelier.exercices import juger, secrets

_avant: dict[str, Any] = {}


@dataclass(frozen=True)
class Issue:
    """Ce qu'il faut savoir d'un verdict, hors du noyau."""

    graine: str
    reussi: bool
    part: float
    cas: int
    cas_secrets: int
    message: str
    faute: str  # la ligne de la validation qui a levé, s'il y en a une


def retenir(espace: dict[str, Any]) -> None:
    _avant.clear()
    _avant.update(espace)


def conclure(exercice: str, espace: dict[str, Any], graines: list[str], en_secret: bool) -> str:
    """Une `Issue` par graine, en JSON. L'espace redevient celui qu'a vu `retenir`."""
    try:
        return json.dumps([asdict(_issue(exercice, espace, g, en_secret)) for g in graines])
    finally:
        for nom in espace.keys() - _avant.keys():
            del espace[nom]
        espace.update(_avant)


def _issue(exercice: str, espace: dict[str, Any], graine: str, en_secret: bool) -> Issue:
    cours = cours_courant()
    controle = secrets.lire(cours)[exercice].charger(cours) if en_secret else None
    verdict = juger(exercice, espace, graine, cours=cours, secrets=controle)
    return Issue(
        graine=graine,
        reussi=verdict.reussi,
        part=verdict.part,
        cas=len(verdict.cas),
        cas_secrets=sum(cas.secret for cas in verdict.cas),
        message="\n".join([verdict.titre, *verdict.explications]),
        faute=next((cas.faute for cas in verdict.cas if cas.faute), ""),
    )
