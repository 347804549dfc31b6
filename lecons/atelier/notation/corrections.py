"""Les corrections faites à la main : relevées dans les notes, gardées dans `corrections.csv`."""

import json
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import astuple
from datetime import datetime
from pathlib import Path
from typing import Any

from atelier.cours import Cours
from atelier.notation import tableur
from atelier.notation.identite import cle
from atelier.notation.memoire import Memoire
from atelier.notation.releve import NOTE, Correction
from atelier.socle.erreurs import ErreurAtelier
from atelier.socle.fichiers import decoder, ecrire_sans_risque

ETUDIANT = "Étudiant"
_TETE = [ETUDIANT, "Colonne", "Valeur", "Empreinte", "Fichier"]
_CALCULEES = tuple(map(cle, (ETUDIANT, "Statut", "À regarder", "Corrigé à la main")))


def reprendre(sortie: Path, memoire: Memoire, cours: Cours) -> tuple[list[Correction], list[str]]:
    """Toutes les corrections, et les avis à donner à l'enseignant."""
    fichier = sortie / "corrections.csv"
    connues = {(cle(c.etudiant), c.colonne): c for c in _lire(fichier, cours)}
    nouvelles, avis = [], []
    for nom, relever in (("notes.json", _dans_le_json), ("notes.csv", _dans_le_csv)):
        notes = sortie / nom
        if not notes.exists() or memoire.a_ecrit(notes):
            continue
        abri = sortie / "sauvegardes" / f"{datetime.now():%Y-%m-%d_%H%M%S}_{nom}"
        if memoire.etat.get("tables"):
            nouvelles += list(relever(notes, memoire, cours))
        ecrire_sans_risque(abri, notes.read_bytes())
        avis.append(f"{nom} a été modifié à la main : il est sauvegardé dans {abri.parent}.")
    connues |= {(cle(c.etudiant), c.colonne): c for c in nouvelles}
    corrections = [correction for correction in connues.values() if correction.valeur]
    if nouvelles:
        lignes = map(astuple, corrections)
        ecrire_sans_risque(fichier, tableur.ecrire([_TETE, *lignes]))
        avis.append(f"Corrections reportées dans {fichier.name} : {len(nouvelles)}.")
    return corrections, avis


def _colonne(titre: str, cours: Cours) -> str:
    """« rejouer (/2) » désigne l'exercice `rejouer`."""
    if cle(titre) in (cle(NOTE), "note"):
        return NOTE
    with suppress(ErreurAtelier):
        return cours.exercice(titre.partition(" (")[0].lower()).id
    return titre


def _verifier(correction: Correction, lieu: str, cours: Cours) -> Correction:
    if correction.valeur and (correction.colonne == NOTE or correction.colonne in cours.exercices):
        valeur = tableur.lire_nombre(correction.valeur)
        if valeur is None or (correction.colonne == NOTE and valeur > 20):
            raise ErreurAtelier(
                f"{lieu} : « {correction.valeur} » ne convient pas pour {correction.colonne} "
                f"({correction.etudiant}). Écrivez un nombre positif, comme 1,5, et 20 au plus "
                "pour une note. Rien n'a été modifié."
            )
    return correction


def _lire(fichier: Path, cours: Cours) -> Iterator[Correction]:
    for rang, ligne in enumerate(tableur.lire(fichier) if fichier.exists() else [], 1):
        etudiant, colonne, *suite = [*ligne, *[""] * 5][:5]
        if colonne and cle(etudiant) != cle(ETUDIANT):
            correction = Correction(etudiant, _colonne(colonne, cours), *suite)
            yield _verifier(correction, f"{fichier.name}, ligne {rang}", cours)


def _egales(a: str, b: str) -> bool:
    nombre = tableur.lire_nombre(a)
    return a.split() == b.split() or (nombre is not None and nombre == tableur.lire_nombre(b))


def _dans_le_csv(fichier: Path, memoire: Memoire, cours: Cours) -> Iterator[Correction]:
    lignes = tableur.lire(fichier)
    tete = next((r for r, ligne in enumerate(lignes) if cle(ETUDIANT) in map(cle, ligne)), None)
    if tete is None:
        raise ErreurAtelier(
            f"{fichier} n'a plus de colonne « {ETUDIANT} » : rétablissez-la, ou renommez ce fichier."
        )
    colonnes = [_colonne(titre, cours) for titre in lignes[tete]]
    ecrite = memoire.etat["tables"]["notes.csv"]
    ecrites = [_colonne(titre, cours) for titre in ecrite[0]]
    avant = {cle(ligne[0]): dict(zip(ecrites, ligne, strict=True)) for ligne in ecrite[1:]}
    for rang, ligne in enumerate(lignes[tete + 1 :], tete + 2):
        valeurs = dict(zip(colonnes, ligne, strict=False))
        etudiant = next((v for colonne, v in valeurs.items() if cle(colonne) == cle(ETUDIANT)), "")
        lieu = f"{fichier.name}, ligne {rang}"
        if any(ligne[len(colonnes) :]):
            raise ErreurAtelier(f"{lieu} : une valeur n'a pas de colonne. Donnez-lui un titre.")
        for colonne, valeur in valeurs.items() if etudiant else ():
            if not colonne or cle(colonne) in _CALCULEES or colonne.startswith("Total"):
                continue
            if not _egales(valeur, avant.get(cle(etudiant), {}).get(colonne, "")):
                copie = memoire.etat["empreintes"].get(cle(etudiant), ())
                yield _verifier(Correction(etudiant, colonne, valeur, *copie), lieu, cours)


def _dans_le_json(fichier: Path, memoire: Memoire, cours: Cours) -> Iterator[Correction]:
    avant: dict[str, Any] = memoire.etat["tables"]["notes.json"]
    try:
        for copie in json.loads(decoder(fichier.read_bytes()))["copies"]:
            for nom, exercice in copie["exercices"].items():
                if exercice["points"] != avant.get(copie["fichier"], {}).get(nom):
                    empreinte = memoire.etat["empreintes"].get(cle(copie["etudiant"]), ())
                    valeur = str(exercice["points"]).replace(".", ",")
                    yield _verifier(
                        Correction(copie["etudiant"], nom, valeur, *empreinte), fichier.name, cours
                    )
    except (ValueError, KeyError, TypeError, AttributeError) as erreur:
        raise ErreurAtelier(
            f"{fichier} a été modifié et ne se lit plus ({erreur}) : réparez-le, ou supprimez-le."
        ) from None
