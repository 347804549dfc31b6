"""Les décisions de la page d'`atelier corriger`, écrites une à une, dès qu'elles sont prises.

Chaque notation les reporte dans `corrections.csv`, dont la colonne « Repère » nomme la dernière
reportée. Resté ouvert puis enregistré, ce fichier n'annule donc pas celles qu'il n'a jamais montrées.
"""

import json
import os
import secrets
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from atelier.notation.decision.colonnes import REPERE, Colonne
from atelier.notation.decision.corrections import Correction
from atelier.notation.decision.criteres import Critere
from atelier.notation.memoire import date_de

FICHIER = ".notation/decisions.jsonl"


@dataclass(frozen=True)
class Decision:
    corrections: Sequence[Correction] = ()
    criteres: dict[str, list[Critere]] = field(default_factory=dict)  # tous ceux d'une question
    feuille: int | None = None  # la date de `notes.csv` quand elle a été prise
    repere: str = field(default_factory=lambda: f"p{secrets.token_hex(5)}")


class Journal:
    def __init__(self, sortie: Path) -> None:
        self._fichier = sortie / FICHIER
        self._feuille = sortie / "notes.csv"
        self.decisions: list[Decision] = []
        with suppress(FileNotFoundError):
            for ligne in self._fichier.read_bytes().splitlines():
                with suppress(ValueError):  # coupée par un arrêt, avant que la page ne la confirme
                    self.decisions.append(_decision(json.loads(ligne)))

    @property
    def repere(self) -> str:
        return self.decisions[-1].repere if self.decisions else ""

    @property
    def criteres(self) -> dict[str, list[Critere]]:
        """Ils remplacent ceux du cours."""
        return {nom: siens for d in self.decisions for nom, siens in d.criteres.items()}

    def ajouter(
        self, corrections: Sequence[Correction], criteres: dict[str, list[Critere]]
    ) -> Decision:
        decision = Decision(corrections, criteres, date_de(self._feuille))
        with self._fichier.open("ab") as flux:
            flux.write(b"\n" + json.dumps(asdict(decision)).encode())  # même après une ligne coupée
            flux.flush()
            os.fsync(flux.fileno())
        self.decisions.append(decision)
        return decision

    def ordonner(
        self, lues: Sequence[Correction], saisies: Sequence[Correction], derniere_reportee: str
    ) -> list[Correction]:
        """Celles de `corrections.csv`, de la page et de `notes.csv`, la plus récente en dernier."""
        rangs = {decision.repere: rang for rang, decision in enumerate(self.decisions, 1)}
        reperes = [lue.ajouts.get(REPERE.nom, "") for lue in lues] or [derniere_reportee]
        nouvelles = self.decisions[max(rangs.get(repere, 0) for repere in reperes) :]
        date = date_de(self._feuille)
        avant = [c for d in nouvelles if d.feuille != date for c in d.corrections]
        apres = [c for d in nouvelles if d.feuille == date for c in d.corrections]
        return [*lues, *avant, *saisies, *apres]


def _decision(lue: dict[str, Any]) -> Decision:
    corrections = [
        Correction(**c | {"colonne": Colonne(*c["colonne"])}) for c in lue["corrections"]
    ]
    criteres = {nom: [Critere(**c) for c in siens] for nom, siens in lue["criteres"].items()}
    return Decision(corrections, criteres, lue["feuille"], lue["repere"])
