"""Obtenir les verdicts de toutes les copies : de la mémoire s'ils y sont, sinon des ouvriers."""

import json
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor, as_completed
from contextlib import contextmanager
from dataclasses import asdict, astuple, dataclass, field, replace
from importlib.metadata import version
from queue import SimpleQueue
from typing import Any

from atelier.cours import Cours
from atelier.exercices import secrets
from atelier.generation import controle
from atelier.notation import jugement, lecture, ouvrier, soupcons
from atelier.notation.collecte import Rendu
from atelier.notation.copie import Copie, CopieEcartee
from atelier.notation.elagage import elaguer
from atelier.notation.memoire import Memoire, resumer
from atelier.notation.options import Options
from atelier.notation.plan import Operation, planifier
from atelier.originaux.reference import References
from atelier.socle.emplacements import PAQUET
from atelier.socle.erreurs import ErreurAtelier
from atelier.socle.fichiers import lire_le_dossier

Suivi = Callable[[int, int, Copie], None]


@dataclass
class _Travail:
    operations: list[Operation]
    copies: list[Copie] = field(default_factory=list)  # celles qui ont exactement ce code


class Equipe:
    def __init__(self, references: References, memoire: Memoire, options: Options) -> None:
        self._references, self._memoire, self._options = references, memoire, options
        self._cours = references.cours
        self._graine = memoire.graine(options.graine)
        self._secrets = secrets.lire(self._cours)
        self._version = _version_du_cours(self._cours)
        self._travaux: dict[str, dict[str, _Travail]] = {}  # par leçon, puis par empreinte

    def ajouter(self, rendu: Rendu) -> Copie:
        """La copie que contient ce fichier. Ses verdicts y seront après `executer`."""
        copie, options = Copie(rendu.fichier), self._options
        try:
            cellules = lecture.lire(rendu.lire())
            copie.nom_ecrit = lecture.nom_ecrit(cellules)
            copie.lecon = lecture.reconnaitre(cellules, self._references)
            reference = self._references[copie.lecon]
            plan = planifier(cellules, reference)
        except (CopieEcartee, ErreurAtelier) as cause:
            copie.statut = str(cause)
            return copie
        for exercice in reference.lecon.exercices:
            secrets.exiger(self._cours, exercice, self._secrets)
        copie.reponses = plan.reponses
        copie.signalements = plan.signalements + soupcons.relever(plan, reference)
        copie.empreinte = resumer(json.dumps([astuple(o) for o in plan.operations]).encode())
        cles = [copie.empreinte, self._reglages(copie.lecon), options.elaguer, self._version]
        cle = resumer(json.dumps(cles).encode())
        if not options.refaire and (connu := self._memoire.jugement(cle)):
            _reporter(connu, copie)
        else:
            travaux = self._travaux.setdefault(copie.lecon, {})
            travaux.setdefault(cle, _Travail(plan.operations)).copies.append(copie)
        return copie

    def executer(self, suivi: Suivi) -> int:
        """Renvoie le nombre de copies qu'il a fallu jouer."""
        total = sum(len(t.copies) for travaux in self._travaux.values() for t in travaux.values())
        fork, faites = ouvrier.choisir_fork(self._options.fork) if total else "", 0
        for lecon, travaux in sorted(self._travaux.items()):
            preparation = ouvrier.preparer(self._cours, self._references[lecon], fork)
            with self._ouvriers(preparation, len(travaux)) as (fils, libres):
                taches = [fils.submit(self._jouer, libres, lecon, *t) for t in travaux.items()]
                for tache in as_completed(taches):
                    for copie in tache.result():
                        if not copie.reponses:  # la faute est peut-être dans le code du cours
                            controle.exiger(self._cours, [self._cours.lecon(lecon)])
                        faites += 1
                        suivi(faites, total, copie)
        return total

    def _reglages(self, lecon: str) -> dict[str, Any]:
        noms = [e.id for e in self._cours.lecon(lecon).exercices if e.id in self._secrets]
        cas = {nom: asdict(self._secrets[nom]) for nom in noms}
        return {"graine": self._graine, "delai": self._options.delai, "secrets": cas}

    @contextmanager
    def _ouvriers(
        self, preparation: ouvrier.Preparation, travaux: int
    ) -> Iterator[tuple[ThreadPoolExecutor, SimpleQueue[ouvrier.Ouvrier]]]:
        effectif = min(self._options.ouvriers or ouvrier.coeurs(), travaux)
        membres = [ouvrier.Ouvrier(preparation) for _ in range(effectif)]
        libres: SimpleQueue[ouvrier.Ouvrier] = SimpleQueue()
        for membre in membres:
            libres.put(membre)
        fils = ThreadPoolExecutor(effectif)
        try:
            yield fils, libres
        finally:
            fils.shutdown(wait=False, cancel_futures=True)
            for membre in membres:
                membre.fermer()
            fils.shutdown()

    def _jouer(
        self, libres: SimpleQueue[ouvrier.Ouvrier], lecon: str, cle: str, travail: _Travail
    ) -> list[Copie]:
        operations, reglages, membre = travail.operations, self._reglages(lecon), libres.get()
        try:
            elaguees, fiche = operations, self._cours.lecon(lecon)
            # Rien ne dit quels noms du notebook lisent des cas secrets.
            if self._options.elaguer and fiche.elagable and not reglages["secrets"]:
                elaguees = elaguer(operations, self._cours, fiche)
            obtenu = jugement.obtenir(membre, operations, elaguees, reglages)
        except (CopieEcartee, RecursionError) as cause:
            for copie in travail.copies:
                copie.statut, copie.reponses = str(cause), {}
        else:
            self._memoire.garder(cle, obtenu)
            for copie in travail.copies:
                _reporter(obtenu, copie)
        finally:
            libres.put(membre)
        return travail.copies


def _version_du_cours(cours: Cours) -> str:
    """Change avec une validation, le faux modèle, les données ou ADK : tout est alors à refaire."""
    dossiers = (PAQUET, cours.code, cours.donnees())
    contenus = [contenu for dossier in dossiers for _, contenu in lire_le_dossier(dossier)]
    return resumer(b"".join(contenus)) + version("google-adk")


def _reporter(obtenu: jugement.Jugement, copie: Copie) -> None:
    for nom, verdict in obtenu.verdicts.items():
        copie.reponses[nom] = replace(copie.reponses[nom], **verdict)
    copie.signalements += obtenu.signalements
