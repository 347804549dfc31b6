"""Obtenir le verdict de chaque exercice d'une copie, quoi que fassent ses cellules.

Quand une opération tue le processus, la copie est rejouée sans elle : elle ne coûte que son exercice.
"""

import signal
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from atelier.exercices.verdict import Arret, Cause
from atelier.notation.copie import CopieEcartee
from atelier.notation.echec import Echec
from atelier.notation.noms import analyser_cellule
from atelier.notation.ouvrier import MEMOIRE_MO, Issue, Ouvrier
from atelier.notation.plan import Operation

ARRETS_MAX = 20
_SANS_FIN = Echec(
    Cause.DELAI, "votre code ne rend pas la main : une boucle ou une attente sans fin ?"
)
_ARRETS = {
    "temps": _SANS_FIN,
    "memoire": Echec(Cause.MEMOIRE, f"votre code épuise la mémoire : plus de {MEMOIRE_MO} Mo"),
    "processus": Echec(
        Cause.EXCEPTION, "votre code lance trop de processus ou de fils d'exécution"
    ),
    "sortie": Echec(
        Cause.EXCEPTION, "votre code affiche sans fin : plus d'un million de caractères"
    ),
}
_DELAIS = {128 + getattr(signal, nom) for nom in ("SIGPROF", "SIGALRM") if hasattr(signal, nom)}


@dataclass
class Jugement:
    """Pour chaque exercice : `part`, `bilan`, `echecs` et `resume`, comme dans `ExerciceRendu`."""

    verdicts: dict[str, dict[str, Any]] = field(default_factory=dict)
    signalements: list[str] = field(default_factory=list)


@dataclass
class _Controle:
    """Ce qu'a donné une validation."""

    part: float
    bilan: str
    echecs: list[Echec]


def obtenir(
    ouvrier: Ouvrier,
    operations: Sequence[Operation],
    elaguees: Sequence[Operation],
    reglages: Mapping[str, Any],
) -> Jugement:
    """`reglages` va tel quel à `interprete` : la graine, le délai et les cas secrets."""
    essai = _Essai(ouvrier, elaguees, reglages)
    jugement = essai.mener()
    absents = {echec.nom for echec in essai.echecs}
    doute = essai.lecon_en_cause or any(e.cause is Cause.RESSOURCE_ABSENTE for e in essai.echecs)
    retirees = [entiere for entiere, e in zip(operations, elaguees, strict=True) if entiere != e]
    # Ce qui manque à une réponse était peut-être dans une démonstration : on rejoue tout.
    if any(doute or absents & analyser_cellule(e.code).lies for e in retirees):
        return _Essai(ouvrier, operations, reglages).mener()
    return jugement


class _Essai:
    def __init__(
        self, ouvrier: Ouvrier, operations: Sequence[Operation], reglages: Mapping[str, Any]
    ) -> None:
        self._ouvrier, self._operations, self._reglages = ouvrier, operations, reglages
        self._controles: dict[int, _Controle] = {}
        self._erreurs: dict[int, Echec] = {}
        self._graves: set[int] = set()
        self._mortelles: set[int] = set()
        self.echecs: list[Echec] = []  # tous ceux qui coûtent des points
        self.lecon_en_cause = False  # une cellule de la leçon a levé avant un exercice manqué

    def mener(self) -> Jugement:
        validations = [r for r, o in enumerate(self._operations) if o.genre == "validation"]
        for _ in range(ARRETS_MAX + 1):
            restantes = [r for r in validations if r not in self._controles]
            if not restantes:
                return self._conclure()
            operations = [
                (rang, operation.genre, operation.code or operation.exercice)
                for rang, operation in enumerate(self._operations[: restantes[-1] + 1])
                if rang in restantes or (operation.code and rang not in self._mortelles)
            ]
            self._depouiller(self._ouvrier.jouer({**self._reglages, "operations": operations}))
        raise CopieEcartee(f"interrompue : ses cellules ont arrêté Python {ARRETS_MAX} fois")

    def _depouiller(self, issue: Issue) -> None:
        rang, abandon = -1, None
        for ligne in issue.journal:
            if type(ligne.get("debut")) is int and 0 <= ligne["debut"] < len(self._operations):
                rang = ligne["debut"]
            elif "erreur" in ligne:
                self._erreurs[rang] = Echec.lire(ligne["erreur"])
                if ligne.get("grave"):
                    self._graves.add(rang)
            elif "abandon" in ligne:
                abandon = Echec.lire(ligne["abandon"])
            elif _est_un_verdict(ligne) and self._operations[rang].genre == "validation":
                echecs = [Echec.lire(echec) for echec in ligne["echecs"][:50]]
                bilan = str(ligne.get("bilan"))[:100]
                self._controles[rang] = _Controle(ligne["part"], bilan, echecs)
        if rang < 0 or issue.arret == "gardien":
            detail = issue.erreurs.strip().rpartition("\n")[2] or f"code {issue.code}"
            raise CopieEcartee(f"interrompue : l'exécution n'a laissé aucun résultat ({detail})")
        if rang in self._controles:
            return
        echec = abandon or _ARRETS.get(issue.arret) or _expliquer(issue.code)
        if self._operations[rang].genre == "validation":
            echecs = [echec.precede_de("Pendant la validation")]
            self._controles[rang] = _Controle(0, Arret.INTERROMPUE.value, echecs)
        else:
            self._erreurs[rang] = echec
            self._graves.add(rang)
            self._mortelles.add(rang)

    def _conclure(self) -> Jugement:
        jugement, debut = Jugement(), 0
        for fin, controle in sorted(self._controles.items()):
            nom = self._operations[fin].exercice
            reponses = {r for r in range(fin) if self._operations[r].exercice == nom}
            fautives = [r for r in sorted(self._erreurs) if r in reponses or debut <= r < fin]
            causes = [self._decrire(r) for r in fautives if self._operations[r].genre == "etudiant"]
            if reponses and reponses <= self._graves:
                controle = _Controle(0, "cellule de réponse interrompue", causes)
            elif controle.part < 1:
                controle.echecs = causes + controle.echecs
            elif reponses.intersection(fautives):
                avis = f"`{nom}` est réussi malgré une erreur. {causes[-1].texte}"
                jugement.signalements.append(avis)
            if any(echec.cause is Cause.DELAI for echec in controle.echecs):
                jugement.signalements.append(f"`{nom}` : un délai a été dépassé.")
            de_la_lecon = [r for r in fautives if self._operations[r].genre == "lecon"]
            if controle.part < 1 and de_la_lecon:
                jugement.signalements.append(self._decrire(de_la_lecon[0]).texte)
                self.lecon_en_cause = True
            self.echecs += controle.echecs
            jugement.verdicts[nom], debut = _rediger(controle), fin
        return jugement

    def _decrire(self, rang: int) -> Echec:
        operation = self._operations[rang]
        lieu = "de réponse" if operation.exercice else str(operation.rang)
        if operation.genre == "lecon":
            lieu += ", qui vient de la leçon"
        return self._erreurs[rang].precede_de(f"Dans la cellule {lieu}")


def _rediger(controle: _Controle) -> dict[str, Any]:
    resume = controle.echecs[0].resume if controle.echecs else ""
    if any(echec.cause is Cause.SANS_REPONSE for echec in controle.echecs):
        resume = "Pas de réponse."
    textes = [echec.texte for echec in controle.echecs]
    return {"part": controle.part, "bilan": controle.bilan, "echecs": textes, "resume": resume}


def _est_un_verdict(ligne: dict[str, Any]) -> bool:
    part = ligne.get("part")
    return (
        isinstance(part, int | float) and 0 <= part <= 1 and isinstance(ligne.get("echecs"), list)
    )


def _expliquer(code: int) -> Echec:
    if code in _DELAIS:
        return _SANS_FIN
    if code > 128:
        return Echec(Cause.EXCEPTION, f"votre code fait tomber Python (signal {code - 128})")
    texte = f"votre code quitte le programme brutalement (`os._exit`, code {code})"
    return Echec(Cause.EXCEPTION, texte)
