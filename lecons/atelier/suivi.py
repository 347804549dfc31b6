"""Où en est une classe, d'après le fichier de progression de chacun. Rien n'est écrit ici."""

import os
import stat
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path

from atelier.exercices import progression
from atelier.socle.erreurs import ErreurAtelier
from atelier.socle.francais import accorder, compter

OCTETS_MAX = 2**20
# Dans le dossier d'un étudiant : son ATELIER_DOSSIER, son édition, ou son dossier personnel.
_LIEUX = ("", "mon_travail/", "*/mon_travail/")


@dataclass(frozen=True)
class Essai:
    """Le dernier, pour un exercice."""

    exercice: str
    reussi: bool
    nombre: int
    date: datetime
    echec: str


@dataclass
class Etudiant:
    nom: str
    essais: list[Essai] = field(default_factory=list)  # du plus ancien au plus récent
    obstacle: str = ""


def lire_la_classe(dossier: Path) -> list[Etudiant]:
    try:
        dossiers = [d for d in sorted(dossier.iterdir()) if d.is_dir() and d.name[0] != "."]
    except OSError as erreur:
        raise ErreurAtelier(
            f"Impossible de lire {dossier} ({erreur.strerror}) : vérifiez ce chemin."
        ) from None
    if not dossiers:
        raise ErreurAtelier(f"{dossier} doit contenir un dossier par étudiant, comme /home.")
    return [_lire_un_etudiant(sien) for sien in dossiers]


def _lire_un_etudiant(dossier: Path) -> Etudiant:
    if not os.access(dossier, os.R_OK | os.X_OK):
        return Etudiant(dossier.name, obstacle="dossier fermé : il faut le droit de le lire")
    try:
        fichiers = [f for lieu in _LIEUX for f in dossier.glob(lieu + progression.FICHIER)]
        # Un lien ferait lire, avec les droits de l'enseignant, le fichier d'un autre.
        siens = [f for f in fichiers if f.resolve().is_relative_to(dossier.resolve())]
        essais = sorted((e for f in siens for e in _essais(f)), key=lambda essai: essai.date)
    except (OSError, ErreurAtelier, RecursionError, OverflowError, *progression.ABIME):
        return Etudiant(dossier.name, obstacle="progression illisible")
    derniers = {essai.exercice: essai for essai in essais}
    return Etudiant(dossier.name, [e for e in essais if derniers[e.exercice] is e])


def _essais(fichier: Path) -> Iterator[Essai]:
    etat = fichier.stat()
    if not stat.S_ISREG(etat.st_mode) or etat.st_size > OCTETS_MAX:
        raise ValueError(fichier)
    for nom, fiche in progression.analyser(fichier)["exercices"].items():
        date = datetime.fromisoformat(fiche["date"]).astimezone()
        yield Essai(nom, fiche["reussi"], fiche["essais"], date, str(fiche.get("echec", "")))


def decrire(classe: Sequence[Etudiant], maintenant: datetime) -> Iterator[str]:
    """Les lignes à afficher : les exercices d'abord, puis les étudiants."""
    yield from _exercices(classe)
    largeur = max(len(etudiant.nom) for etudiant in classe)
    for etudiant in classe:
        yield f"{etudiant.nom:{largeur}}  {etudiant.obstacle or _place(etudiant, maintenant)}"


def _exercices(classe: Sequence[Etudiant]) -> Iterator[str]:
    """Ceux où quelqu'un en est, en commençant par celui qui retient le plus de monde."""
    essais = defaultdict(list)
    for etudiant in classe:
        for essai in etudiant.essais:
            essais[essai.exercice].append(essai)
    derniers = [etudiant.essais[-1] for etudiant in classe if etudiant.essais]
    en_cours = Counter(essai.exercice for essai in derniers if not essai.reussi)
    for nom in sorted({essai.exercice for essai in derniers}, key=lambda n: (-en_cours[n], n)):
        reussis = sum(essai.reussi for essai in essais[nom])
        yield f"{nom} : {en_cours[nom]} en cours, réussi par {reussis} sur {len(classe)}"
        echecs = Counter(essai.echec for essai in essais[nom] if essai.echec and not essai.reussi)
        for echec, fois in echecs.most_common(1):
            yield f"  Échec le plus fréquent ({compter(fois, 'étudiant')}) : {echec}"
    if derniers:
        yield ""


def _place(etudiant: Etudiant, maintenant: datetime) -> str:
    if not etudiant.essais:
        return "aucun essai"
    dernier, reussis = etudiant.essais[-1], sum(essai.reussi for essai in etudiant.essais)
    minutes = max(0, int((maintenant - dernier.date).total_seconds() // 60))
    quand = f"il y a {minutes} min" if minutes < 120 else f"le {dernier.date:%d/%m à %H:%M}"
    return (
        f"{'✓' if dernier.reussi else '✗'} {dernier.exercice}, {compter(dernier.nombre, 'essai')}, "
        f"{quand} ; {compter(reussis, 'exercice')} {accorder(reussis, 'réussi')}"
    )
