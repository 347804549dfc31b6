"""Noter un lot de copies, de la collecte aux rapports."""

import json
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from contextlib import contextmanager
from dataclasses import astuple, dataclass, field
from functools import cache
from importlib.metadata import version
from pathlib import Path
from queue import SimpleQueue

from filelock import FileLock, Timeout

from atelier.cours import donnees
from atelier.exercices import catalogue
from atelier.notation import corrections, lecture, listes, ouvrier, passage, sorties, soupcons
from atelier.notation.collecte import Rendu, collecter
from atelier.notation.copie import Copie, CopieEcartee
from atelier.notation.elagage import elaguer
from atelier.notation.identite import nommer
from atelier.notation.memoire import Memoire, resumer
from atelier.notation.plan import Etape, planifier
from atelier.notation.releve import Releve
from atelier.originaux.reference import reference as _reference
from atelier.socle.emplacements import PAQUET
from atelier.socle.erreurs import ErreurAtelier

reference = cache(_reference)
Suivi = Callable[[int, int, Copie], None]


@dataclass(frozen=True)
class Options:
    classe: Path | None = None
    bareme: Path | None = None
    lecons: Sequence[str] = ()
    graine: str | None = None
    delai: float = 5
    ouvriers: int = 0
    fork: bool = True
    elaguer: bool = True
    refaire: bool = False


@dataclass
class Bilan:
    releve: Releve
    executees: int
    avis: list[str] = field(default_factory=list)


@dataclass
class _Travail:
    etapes: list[Etape]
    copies: list[Copie] = field(default_factory=list)  # celles qui ont exactement ce code


def noter(source: Path, sortie: Path, options: Options, suivi: Suivi = lambda *_: None) -> Bilan:
    classe = listes.lire_classe(options.classe) if options.classe else []
    bareme = listes.lire_bareme(options.bareme)
    attendues = [catalogue.lecon(numero).numero for numero in options.lecons]
    _verifier_les_dossiers(source, sortie)
    rendus, avis = _trier(collecter(source, sortie), source)
    with _reserver(sortie):
        memoire = Memoire(sortie)
        retouches, remarques = corrections.reprendre(sortie, memoire)
        lot = _Lot(memoire, options)
        copies = [lot.ajouter(rendu) for rendu in rendus]
        nommer(copies, source)
        if classe:
            listes.rapprocher(copies, classe)
        executees = lot.executer(suivi)
        if executees:  # L'enseignant a pu corriger pendant ce temps.
            retouches, _ = corrections.reprendre(sortie, memoire)
        releve = Releve(copies, [inscrit.nom for inscrit in classe], bareme, retouches, attendues)
        sorties.ecrire(releve, sortie, memoire)
    avis += remarques
    for nom in sorted({correction.etudiant for correction in releve.orphelines}):
        avis.append(f"corrections.csv cite « {nom} », qui n'a ni copie ni place dans la liste.")
    for lecon in releve.lecons:
        if any(c.lecon == lecon.numero and c.reponses for c in copies) and not all(
            reference(lecon.numero).solution(exercice.id) for exercice in lecon.exercices
        ):
            avis.append(
                f"Leçon {lecon.numero} : sans ses solutions, les recopiages ne sont pas cherchés."
            )
    return Bilan(releve, executees, avis)


def _verifier_les_dossiers(source: Path, sortie: Path) -> None:
    if sortie.resolve() == source.resolve():
        raise ErreurAtelier(
            "Les notes se mêleraient aux copies : donnez à --sortie un autre dossier."
        )
    for dossier in (source, sortie):
        for ouvert in (donnees(), PAQUET):
            if dossier.resolve().is_relative_to(ouvert.resolve()):
                raise ErreurAtelier(
                    f"Les copies peuvent lire {ouvert} : placez {dossier} ailleurs."
                )


def _trier(rendus: list[Rendu], source: Path) -> tuple[list[Rendu], list[str]]:
    """Les copies. Un étudiant qui n'a rendu qu'un PDF en a une aussi, pour que cela se voie."""
    if source.is_file() and source.suffix.lower() != ".zip":
        return rendus, []
    copies = [rendu for rendu in rendus if rendu.est_une_copie]
    if not copies:
        raise ErreurAtelier(f"Aucun notebook (.ipynb) dans {source} : vérifiez ce chemin.")
    tous = [Copie(rendu.fichier, statut=rendu.refus) for rendu in rendus]
    nommer(tous, source)
    fichiers, ignores = {rendu.fichier for rendu in copies}, []
    servis = {copie.etudiant for copie in tous if copie.fichier in fichiers}
    for rendu, copie in zip(rendus, tous, strict=True):
        if copie.etudiant in servis:
            continue
        if (
            Path(rendu.fichier).name.startswith(copie.etudiant)
            and "_assignsub" not in rendu.fichier
        ):
            ignores.append(rendu.fichier)
        elif not rendu.fichier.startswith(("atelier/", "agents/", "sources/")):
            servis.add(copie.etudiant)
            copies.append(
                Rendu(rendu.fichier, rendu.ouvrir, refus="illisible : aucun notebook rendu")
            )
    cites = ", ".join(ignores[:5]) + "…" * (len(ignores) > 5)
    return copies, [f"Ignorés, car ce ne sont pas des notebooks : {cites}."] * bool(ignores)


@contextmanager
def _reserver(sortie: Path) -> Iterator[None]:
    try:
        (sortie / ".notation").mkdir(parents=True, exist_ok=True)
        with FileLock(sortie / ".notation" / "verrou", timeout=0):
            yield
    except Timeout:
        raise ErreurAtelier(f"Une autre notation écrit dans {sortie} : attendez sa fin.") from None
    except OSError as erreur:
        raise ErreurAtelier(
            f"Impossible d'écrire dans {sortie} ({erreur}). Fermez notes.csv s'il est ouvert, ou "
            "choisissez un autre dossier ; les copies déjà notées ne seront pas rejouées."
        ) from erreur


@cache
def _version_du_cours() -> str:
    """Change avec une validation, le faux modèle, les données ou ADK : tout est alors à refaire."""
    fichiers = [*PAQUET.rglob("*.py"), *donnees().rglob("*")]
    contenus = [f.read_bytes() for f in sorted(fichiers) if f.is_file() and f.suffix != ".pyc"]
    return resumer(b"".join(contenus)) + version("google-adk")


class _Lot:
    def __init__(self, memoire: Memoire, options: Options) -> None:
        self._memoire, self._options = memoire, options
        self._graine = memoire.graine(options.graine)
        self._travaux: dict[str, dict[str, _Travail]] = {}  # par leçon, puis par empreinte

    def ajouter(self, rendu: Rendu) -> Copie:
        copie, options = Copie(rendu.fichier), self._options
        try:
            cellules = lecture.lire(rendu.lire())
            copie.nom_ecrit = lecture.nom_ecrit(cellules)
            copie.lecon = lecture.reconnaitre(cellules)
            plan = planifier(cellules, reference(copie.lecon))
        except (CopieEcartee, ErreurAtelier) as cause:
            copie.statut = str(cause)
            return copie
        copie.reponses = plan.reponses
        copie.signalements = plan.signalements + soupcons.relever(plan, reference(copie.lecon))
        copie.empreinte = resumer(json.dumps([astuple(etape) for etape in plan.etapes]).encode())
        reglages = [copie.empreinte, self._graine, options.delai, options.elaguer]
        cle = resumer(json.dumps([*reglages, _version_du_cours()]).encode())
        if not options.refaire and (jugement := self._memoire.jugement(cle)):
            _reporter(jugement, copie)
        else:
            travaux = self._travaux.setdefault(copie.lecon, {})
            travaux.setdefault(cle, _Travail(plan.etapes)).copies.append(copie)
        return copie

    def executer(self, suivi: Suivi) -> int:
        total = sum(len(t.copies) for travaux in self._travaux.values() for t in travaux.values())
        fork, faites = ouvrier.choisir_fork(self._options.fork) if total else "", 0
        for lecon, travaux in sorted(self._travaux.items()):
            with self._equipe(ouvrier.installer(lecon, fork), len(travaux)) as (fils, libres):
                taches = [fils.submit(self._jouer, libres, lecon, *t) for t in travaux.items()]
                for tache in as_completed(taches):
                    for copie in tache.result():
                        faites += 1
                        suivi(faites, total, copie)
        return total

    @contextmanager
    def _equipe(
        self, poste: ouvrier.Poste, travaux: int
    ) -> Iterator[tuple[ThreadPoolExecutor, SimpleQueue[ouvrier.Ouvrier]]]:
        effectif = min(self._options.ouvriers or ouvrier.coeurs(), travaux)
        equipe = [ouvrier.Ouvrier(poste) for _ in range(effectif)]
        libres: SimpleQueue[ouvrier.Ouvrier] = SimpleQueue()
        for membre in equipe:
            libres.put(membre)
        fils = ThreadPoolExecutor(effectif)
        try:
            yield fils, libres
        finally:
            fils.shutdown(wait=False, cancel_futures=True)
            for membre in equipe:
                membre.fermer()
            fils.shutdown()

    def _jouer(
        self, libres: SimpleQueue[ouvrier.Ouvrier], lecon: str, cle: str, travail: _Travail
    ) -> list[Copie]:
        etapes, options, membre = travail.etapes, self._options, libres.get()
        try:
            elaguees = elaguer(etapes, lecon) if options.elaguer else etapes
            jugement = passage.juger(membre, etapes, elaguees, self._graine, options.delai)
        except (CopieEcartee, RecursionError) as cause:
            for copie in travail.copies:
                copie.statut, copie.reponses = str(cause), {}
        else:
            self._memoire.garder(cle, jugement)
            for copie in travail.copies:
                _reporter(jugement, copie)
        finally:
            libres.put(membre)
        return travail.copies


def _reporter(jugement: passage.Jugement, copie: Copie) -> None:
    for nom, verdict in jugement.verdicts.items():
        reponse = copie.reponses[nom]
        reponse.part, reponse.bilan, reponse.echecs = map(
            verdict.__getitem__, ("part", "bilan", "echecs")
        )
    copie.signalements += jugement.signalements
