"""Noter un lot de copies, de la collecte aux rapports."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path

from filelock import FileLock, Timeout

from atelier.cours import Cours, cours_courant
from atelier.notation import corrections, listes, sorties
from atelier.notation.collecte import Rendu, collecter
from atelier.notation.copie import Copie
from atelier.notation.equipe import Equipe, Suivi
from atelier.notation.identite import nommer
from atelier.notation.memoire import Memoire
from atelier.notation.options import Options
from atelier.notation.releve import Releve
from atelier.originaux.reference import References
from atelier.socle.emplacements import PAQUET
from atelier.socle.erreurs import ErreurAtelier


@dataclass
class Bilan:
    releve: Releve
    executees: int
    avis: list[str] = field(default_factory=list)


def noter(
    source: Path,
    sortie: Path,
    options: Options,
    suivi: Suivi = lambda *_: None,
    cours: Cours | None = None,
) -> Bilan:
    cours = cours or cours_courant()
    references = References(cours)
    classe = listes.lire_classe(options.classe) if options.classe else []
    bareme = listes.lire_bareme(options.bareme, cours)
    attendues = [cours.lecon(numero).numero for numero in options.lecons]
    _verifier_les_dossiers(source, sortie, cours)
    rendus, avis = _trier(collecter(source, sortie), source, cours)
    with _reserver(sortie):
        memoire = Memoire(sortie)
        retouches, remarques = corrections.reprendre(sortie, memoire, cours)
        equipe = Equipe(references, memoire, options)
        copies = [equipe.ajouter(rendu) for rendu in rendus]
        nommer(copies, source, cours)
        if classe:
            listes.rapprocher(copies, classe)
        executees = equipe.executer(suivi)
        if executees:  # L'enseignant a pu corriger pendant ce temps.
            retouches, _ = corrections.reprendre(sortie, memoire, cours)
        releve = Releve(
            cours, copies, [inscrit.nom for inscrit in classe], bareme, retouches, attendues
        )
        sorties.ecrire(releve, sortie, memoire)
    avis += remarques
    for nom in sorted({correction.etudiant for correction in releve.orphelines}):
        avis.append(f"corrections.csv cite « {nom} », qui n'a ni copie ni place dans la liste.")
    for lecon in releve.lecons:
        if any(c.lecon == lecon.numero and c.reponses for c in copies) and not all(
            references[lecon.numero].solution(exercice.id) for exercice in lecon.exercices
        ):
            avis.append(
                f"Leçon {lecon.numero} : sans ses solutions, les recopiages ne sont pas cherchés."
            )
    return Bilan(releve, executees, avis)


def _verifier_les_dossiers(source: Path, sortie: Path, cours: Cours) -> None:
    if sortie.resolve() == source.resolve():
        raise ErreurAtelier(
            "Les notes se mêleraient aux copies : donnez à --sortie un autre dossier."
        )
    for dossier in (source, sortie):
        for ouvert in (cours.donnees(), cours.code, PAQUET):
            if dossier.resolve().is_relative_to(ouvert.resolve()):
                raise ErreurAtelier(
                    f"Les copies peuvent lire {ouvert} : placez {dossier} ailleurs."
                )


def _trier(rendus: list[Rendu], source: Path, cours: Cours) -> tuple[list[Rendu], list[str]]:
    """Les copies. Un étudiant qui n'a rendu qu'un PDF en a une aussi, pour que cela se voie."""
    if source.is_file() and source.suffix.lower() != ".zip":
        return rendus, []
    copies = [rendu for rendu in rendus if rendu.est_une_copie]
    if not copies:
        raise ErreurAtelier(f"Aucun notebook (.ipynb) dans {source} : vérifiez ce chemin.")
    tous = [Copie(rendu.fichier, statut=rendu.refus) for rendu in rendus]
    nommer(tous, source, cours)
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
    if not ignores:
        return copies, []
    cites = ", ".join(ignores[:5]) + ("…" if len(ignores) > 5 else "")
    return copies, [f"Ignorés, car ce ne sont pas des notebooks : {cites}."]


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
