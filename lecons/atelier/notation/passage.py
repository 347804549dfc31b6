"""Obtenir le verdict de chaque exercice d'une copie, quoi que fassent ses cellules.

Quand une étape tue le processus, la copie est rejouée sans elle : elle ne coûte que son exercice.
"""

import re
import signal
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from atelier.notation.copie import CopieEcartee
from atelier.notation.noms import analyser_cellule
from atelier.notation.ouvrier import MEMOIRE_MO, Issue, Ouvrier
from atelier.notation.plan import Etape

ARRETS_MAX = 20
_SANS_FIN = "votre code ne rend pas la main : une boucle ou une attente sans fin ?"
_DE_LA_LECON = ", qui vient de la leçon"
_ARRETS = {
    "temps": _SANS_FIN,
    "memoire": f"votre code épuise la mémoire : plus de {MEMOIRE_MO} Mo",
    "processus": "votre code lance trop de processus ou de fils d'exécution",
    "sortie": "votre code affiche sans fin : plus d'un million de caractères",
}
_DELAIS = {128 + getattr(signal, nom) for nom in ("SIGPROF", "SIGALRM") if hasattr(signal, nom)}
_MANQUE = re.compile(r"FileNotFoundError|ModuleNotFoundError|Connect\w*Error|no such table")


@dataclass
class Jugement:
    """Pour chaque exercice : `part`, `bilan` et `echecs`."""

    verdicts: dict[str, dict[str, Any]] = field(default_factory=dict)
    signalements: list[str] = field(default_factory=list)


def juger(
    ouvrier: Ouvrier, etapes: Sequence[Etape], elaguees: Sequence[Etape], graine: str, delai: float
) -> Jugement:
    jugement = _Passage(ouvrier, elaguees, graine, delai).mener()
    echecs = "\n".join(e for verdict in jugement.verdicts.values() for e in verdict["echecs"])
    absents = set(re.findall(r"name '(\w+)' is not defined", echecs))
    retirees = [entiere for entiere, e in zip(etapes, elaguees, strict=True) if entiere != e]
    # Ce qui manque à une réponse était peut-être dans une démonstration : on rejoue tout.
    doute = _MANQUE.search(echecs) or any(_DE_LA_LECON in s for s in jugement.signalements)
    if any(doute or absents & analyser_cellule(e.code).lies for e in retirees):
        return _Passage(ouvrier, etapes, graine, delai).mener()
    return jugement


class _Passage:
    def __init__(
        self, ouvrier: Ouvrier, etapes: Sequence[Etape], graine: str, delai: float
    ) -> None:
        self._ouvrier, self._etapes = ouvrier, etapes
        self._reglages = {"graine": graine, "delai": delai}
        self._verdicts: dict[int, dict[str, Any]] = {}
        self._erreurs: dict[int, str] = {}
        self._graves: set[int] = set()
        self._mortelles: set[int] = set()

    def mener(self) -> Jugement:
        validations = [r for r, etape in enumerate(self._etapes) if etape.genre == "validation"]
        for _ in range(ARRETS_MAX + 1):
            restantes = [r for r in validations if r not in self._verdicts]
            if not restantes:
                return self._conclure()
            etapes = [
                (rang, etape.genre, etape.code or etape.exercice)
                for rang, etape in enumerate(self._etapes[: restantes[-1] + 1])
                if rang in restantes or (etape.code and rang not in self._mortelles)
            ]
            self._depouiller(self._ouvrier.jouer(self._reglages | {"etapes": etapes}))
        raise CopieEcartee(f"interrompue : ses cellules ont arrêté Python {ARRETS_MAX} fois")

    def _depouiller(self, issue: Issue) -> None:
        rang, cause = -1, ""
        for ligne in issue.journal:
            if type(ligne.get("debut")) is int and 0 <= ligne["debut"] < len(self._etapes):
                rang = ligne["debut"]
            elif "erreur" in ligne:
                self._erreurs[rang] = str(ligne["erreur"])[:1000]
                self._graves |= {rang} if ligne.get("grave") else set()
            elif "abandon" in ligne:
                cause = str(ligne["abandon"])[:1000]
            elif _est_un_verdict(ligne) and self._etapes[rang].genre == "validation":
                echecs = [str(echec)[:2000] for echec in ligne["echecs"][:50]]
                bilan = str(ligne.get("bilan"))[:100]
                self._verdicts[rang] = {"part": ligne["part"], "bilan": bilan, "echecs": echecs}
        if rang < 0 or issue.arret == "gardien":
            detail = issue.erreurs.strip().rpartition("\n")[2] or f"code {issue.code}"
            raise CopieEcartee(f"interrompue : l'exécution n'a laissé aucun résultat ({detail})")
        if rang in self._verdicts:
            return
        cause = cause or _ARRETS.get(issue.arret) or _expliquer(issue.code)
        if self._etapes[rang].genre == "validation":
            echec = f"Pendant la validation, {cause}"
            self._verdicts[rang] = {"part": 0, "bilan": "validation interrompue", "echecs": [echec]}
        else:
            self._erreurs[rang] = cause
            self._graves.add(rang)
            self._mortelles.add(rang)

    def _conclure(self) -> Jugement:
        jugement, debut = Jugement(), 0
        for fin, verdict in sorted(self._verdicts.items()):
            nom = self._etapes[fin].exercice
            reponses = {r for r in range(fin) if self._etapes[r].exercice == nom}
            fautives = [r for r in sorted(self._erreurs) if r in reponses or debut <= r < fin]
            causes = [self._decrire(r) for r in fautives if self._etapes[r].genre == "etudiant"]
            if reponses and reponses <= self._graves:
                verdict = {"part": 0, "bilan": "cellule de réponse interrompue", "echecs": causes}
            elif verdict["part"] < 1:
                verdict["echecs"] = causes + verdict["echecs"]
            elif reponses.intersection(fautives):
                jugement.signalements.append(f"`{nom}` est réussi malgré une erreur. {causes[-1]}")
            if any("ne rend pas la main" in echec for echec in verdict["echecs"]):
                jugement.signalements.append(f"`{nom}` : un délai a été dépassé.")
            if verdict["part"] < 1:
                de_la_lecon = [r for r in fautives if self._etapes[r].genre == "lecon"]
                jugement.signalements += map(self._decrire, de_la_lecon[:1])
            verdict["echecs"] = [
                e if e.endswith((".", "?")) else f"{e}." for e in verdict["echecs"]
            ]
            jugement.verdicts[nom], debut = verdict, fin
        return jugement

    def _decrire(self, rang: int) -> str:
        etape = self._etapes[rang]
        lieu = f"la cellule {etape.rang}{_DE_LA_LECON * (etape.genre == 'lecon')}"
        return f"Dans {'la cellule de réponse' if etape.exercice else lieu}, {self._erreurs[rang]}"


def _est_un_verdict(ligne: dict[str, Any]) -> bool:
    part = ligne.get("part")
    return (
        isinstance(part, int | float) and 0 <= part <= 1 and isinstance(ligne.get("echecs"), list)
    )


def _expliquer(code: int) -> str:
    if code in _DELAIS:
        return _SANS_FIN
    if code > 128:
        return f"votre code fait tomber Python (signal {code - 128})"
    return f"votre code quitte le programme brutalement (`os._exit`, code {code})"
