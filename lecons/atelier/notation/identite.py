"""À qui est chaque copie."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path, PurePosixPath

from atelier.cours import Cours, cours_courant
from atelier.notation.collecte import sort_de_l_archive
from atelier.notation.copie import Copie

_MOODLE = re.compile(r"(.+?)_(\d+)_assignsubmission_")
_DOUBLE = re.compile(r"( ?\(\d+\)|-Copy\d+|( -)? copie|[-_ ]v\d+)+$", re.I)


def cle(nom: str) -> str:
    """La même pour « DUPONT Zoé » et « zoe.dupont »."""
    lettres = unicodedata.normalize("NFKD", nom.casefold().replace("œ", "oe").replace("æ", "ae"))
    mots = re.findall(r"[^\W_]+", "".join(c for c in lettres if not unicodedata.combining(c)))
    # Les nombres gardent leur ordre : « poste 1 2 » n'est pas « poste 2 1 ».
    return " ".join(sorted(mots, key=lambda mot: "" if mot.isdigit() else mot)) or nom.strip()


def nommer(copies: Sequence[Copie], source: Path, cours: Cours | None = None) -> None:
    """D'après Moodle, sinon le dossier, sinon le nom écrit dans la copie, sinon celui du fichier."""
    cours = cours or cours_courant()
    chemins = [[p for p in PurePosixPath(c.fichier).parts if p not in ("/", "..")] for c in copies]
    englobant = source.resolve().parent.name if source.suffix == ".ipynb" else source.resolve().stem
    sains = [ch for ch, c in zip(chemins, copies, strict=True) if not sort_de_l_archive(c.fichier)]
    while _est_un_emballage(sains, source):
        englobant = englobant if sains[0][0] == "lecons" else sains[0][0].removesuffix(".zip")
        for chemin in sains:
            del chemin[0]
    participants = defaultdict(set)
    for copie, chemin in zip(copies, chemins, strict=True):
        if moodle := next(filter(None, map(_MOODLE.match, chemin)), None):
            copie.etudiant = moodle[1]
            participants[cle(moodle[1])].add(moodle[2])
        elif len(chemin) > 1:
            copie.etudiant = chemin[0].removesuffix(".zip")
        else:
            copie.etudiant = copie.nom_ecrit or _sans_la_lecon("".join(chemin), cours) or englobant
    graphies: dict[str, str] = {}
    for copie in copies:
        moodle = _MOODLE.search(copie.fichier)
        if moodle and len(participants[cle(copie.etudiant)]) > 1:
            copie.etudiant += f" ({moodle[2]})"  # deux homonymes
        nom = " ".join(copie.etudiant.split()) or "sans nom"
        copie.etudiant = graphies.setdefault(cle(nom), nom)


def _est_un_emballage(chemins: list[list[str]], source: Path) -> bool:
    """Vrai si un même dossier contient toute la classe, et non les fichiers d'un seul étudiant."""
    if len(chemins) < 2 or any(len(c) < 2 or c[0] != chemins[0][0] for c in chemins):
        return False
    if _MOODLE.match(chemins[0][0]):
        return False
    if source.is_file() or chemins[0][0] == "lecons":
        return True
    return len(chemins) > 2 or all(len(chemin) > 2 for chemin in chemins)


def _sans_la_lecon(fichier: str, cours: Cours) -> str:
    """Vide si le fichier porte le seul nom d'une leçon."""
    entier = re.sub(r"(\.(ipynb|json|txt|zip))+$", "", fichier, flags=re.I)
    nom = _DOUBLE.sub("", entier)
    for lecon in cours.lecons:
        if entier == lecon.nom:
            return ""
        if lecon.nom in nom:
            nom = nom.replace(lecon.nom, "").strip("_-. ")
    # « 02_outils (1) » et « 02_outils (2) » sont deux anonymes, et non un doublon.
    return re.sub(r"[-_ ]le[cç]on[-_ ]?\d\d?$", "", nom, flags=re.I) or entier
