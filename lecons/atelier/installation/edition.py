"""Ajouter une édition au dossier d'une précédente, en y gardant le travail et les leçons reçues."""

import json
import os
import zipfile
from collections.abc import Iterator
from contextlib import ExitStack
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from atelier import cellules
from atelier.cours import Cours
from atelier.cours.catalogue import numero_de
from atelier.installation.journal import Operation
from atelier.installation.mise_a_jour import mettre_a_jour
from atelier.installation.report import lire, meme_lecon
from atelier.originaux.origine import DATE, dans_une_edition, empreinte_notee
from atelier.socle.archive import Contenus
from atelier.socle.emplacements import INVENTAIRE
from atelier.socle.erreurs import ErreurAtelier
from atelier.socle.fichiers import somme_de_controle
from atelier.socle.livraison import extraire

_MOTEUR = "lecons/atelier/"
_HORS_EDITION = {".git", ".reprise", ".ipynb_checkpoints", "__pycache__", "mon_travail"}
_REDEMANDEZ = "reprenez le zip ou le dossier de votre enseignant, tel qu'il l'a remis"


@dataclass(frozen=True)
class _Edition:
    titre: str
    sommes: set[str]  # celles de tous les fichiers qu'elle a remis
    fichiers: Contenus  # ceux dont elle a encore le texte d'origine

    @cached_property
    def notebooks(self) -> list[str]:
        return sorted(nom for nom in self.fichiers if Path(nom).match("lecons/*.ipynb"))


def ajouter(cours: Path, source: Path) -> Iterator[str]:
    if not (cours / INVENTAIRE).exists():
        raise ErreurAtelier(
            f"{cours} n'est pas une édition : lancez cette commande dans le dossier de la première "
            "que vous avez reçue."
        )
    recue = _recevoir(source)
    return mettre_a_jour(cours, lambda: _prevoir(cours, recue))


def _recevoir(source: Path) -> _Edition:
    try:
        with ExitStack() as pile:
            dossier = (
                source if source.is_dir() else pile.enter_context(extraire(source.read_bytes()))
            )
            # Compresser, puis décompresser, ajoute chaque fois un dossier autour.
            inventaires = [f for n in range(3) for f in dossier.glob("*/" * n + INVENTAIRE)]
            if len(inventaires) != 1:
                combien = "plusieurs éditions" if inventaires else f"aucun fichier {INVENTAIRE}"
                raise ErreurAtelier(f"Nous trouvons {combien} dans {source} : {_REDEMANDEZ}.")
            edition = _lire(inventaires[0].parent)
    except OSError as erreur:
        raise ErreurAtelier(
            f"Impossible de lire {source} ({erreur.strerror}) : vérifiez ce chemin."
        ) from None
    except zipfile.BadZipFile:
        raise ErreurAtelier(f"{source} n'est pas un zip entier : {_REDEMANDEZ}.") from None
    if edition.sommes - set(map(somme_de_controle, edition.fichiers.values())):
        raise ErreurAtelier(f"Des fichiers de {source} manquent ou ont changé : {_REDEMANDEZ}.")
    return edition


def _lire(dossier: Path) -> _Edition:
    try:
        sommes = set(json.loads((dossier / INVENTAIRE).read_bytes()))
    except (ValueError, TypeError):
        raise ErreurAtelier(f"{dossier / INVENTAIRE} est abîmé : {_REDEMANDEZ}.") from None
    fichiers = {}
    for fichier in _parcourir(dossier):
        # Une leçon a pu être travaillée, ou copiée : c'est son original qui compte.
        une_lecon = fichier.match("lecons/*.ipynb")
        if not une_lecon and somme_de_controle(contenu := fichier.read_bytes()) in sommes:
            fichiers[fichier.relative_to(dossier).as_posix()] = contenu
    for original in dossier.glob(dans_une_edition("*")):
        if contenu := fichiers.get(dans_une_edition(original.name), b""):
            fichiers[f"lecons/{original.stem}.ipynb"] = contenu
    return _Edition(Cours(dossier).manifeste.titre, sommes, fichiers)


def _parcourir(dossier: Path) -> Iterator[Path]:
    for parent, dossiers, noms in os.walk(dossier):
        environnements = {d for d in dossiers if Path(parent, d, "pyvenv.cfg").exists()}
        dossiers[:] = sorted(set(dossiers) - _HORS_EDITION - environnements)
        yield from filter(Path.is_file, (Path(parent, nom) for nom in sorted(noms)))


def _prevoir(cours: Path, recue: _Edition) -> Operation:
    actuelle = _lire(cours)
    if actuelle.titre != recue.titre:
        raise ErreurAtelier(
            f"Cette édition est celle de « {recue.titre} », et ce dossier, celui de "
            f"« {actuelle.titre} » : ouvrez-la à part, comme le dit son README.md."
        )
    nouvelle, retires = dict(recue.fichiers), []
    if recue.fichiers.get(DATE, b"") < actuelle.fichiers.get(DATE, b""):
        nouvelle = _semaine_manquee(cours, actuelle, recue)
    else:
        renommes = [
            n for n in actuelle.notebooks if meme_lecon(n, recue.notebooks) not in (None, n)
        ]
        moteur = [nom for nom in actuelle.fichiers if nom.startswith(_MOTEUR)]
        retires = [*moteur, *renommes, *map(dans_une_edition, renommes)]
    ancienne = {n: actuelle.fichiers[n] for n in [*nouvelle, *retires] if n in actuelle.fichiers}
    for nom in nouvelle.keys() - ancienne.keys():
        if _deja_recu(lire(cours / nom), nouvelle[nom], actuelle):
            ancienne[nom] = nouvelle[nom]
    conclusion = list(_conclure(cours, actuelle, recue, nouvelle))
    remplaces = {somme_de_controle(contenu) for contenu in ancienne.values()}
    gardes = [contenu for nom, contenu in actuelle.fichiers.items() if nom not in ancienne]
    sommes = (actuelle.sommes - remplaces) | set(
        map(somme_de_controle, [*gardes, *nouvelle.values()])
    )
    ancienne[INVENTAIRE] = (cours / INVENTAIRE).read_bytes()
    nouvelle[INVENTAIRE] = json.dumps(sorted(sommes), indent=0).encode()
    return Operation(ancienne, nouvelle, conclusion=conclusion)


def _semaine_manquee(cours: Path, actuelle: _Edition, recue: _Edition) -> Contenus:
    """Plus ancienne que ce dossier, l'édition n'y apporte que ce qui manque, corrigés compris."""
    apportes = {
        nom
        for nom in recue.fichiers.keys() - actuelle.fichiers.keys()
        if not nom.startswith(_MOTEUR) and (nom in recue.notebooks or not (cours / nom).exists())
    }
    for nom in set(recue.notebooks) & set(actuelle.notebooks):
        if _a_ses_solutions(recue.fichiers[nom]) and not _a_ses_solutions(actuelle.fichiers[nom]):
            apportes |= {
                nom,
                dans_une_edition(nom),
                f"lecons/cours/catalogue/{numero_de(nom)}.json",
            }
    return {nom: contenu for nom, contenu in recue.fichiers.items() if nom in apportes}


def _a_ses_solutions(notebook: bytes) -> bool:
    return any(cellule.role is cellules.Role.SOLUTION for cellule in cellules.lire(notebook))


def _deja_recu(present: bytes | None, neuf: bytes, actuelle: _Edition) -> bool:
    """Vrai si le fichier modifié part de ce texte, même copié là à la main avant son édition."""
    if present is None:
        return False
    meme_notebook = empreinte_notee(neuf) and empreinte_notee(neuf) == empreinte_notee(present)
    return bool(meme_notebook) or somme_de_controle(neuf) in actuelle.sommes


def _conclure(cours: Path, actuelle: _Edition, recue: _Edition, ecrits: Contenus) -> Iterator[str]:
    for nom in recue.notebooks:
        if not meme_lecon(nom, actuelle.notebooks):
            yield f"Nouvelle leçon : {nom}."
    yield f"Cette édition est dans {cours}, avec votre travail."
    exigences = lire(cours / "requirements.txt")
    if ecrits.get("requirements.txt", exigences) != exigences:
        yield "Les dépendances ont changé : relancez la commande « pip install » du README.md."
