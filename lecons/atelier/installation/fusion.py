"""Reporter le travail d'un apprenant dans la nouvelle version d'un notebook.

Ce module sert aussi de pilote de fusion à git, qui sinon mélangerait des lignes de JSON :
`python -m atelier.installation.fusion %O %A %B`.
"""

import hashlib
import json
import sys
from collections import defaultdict
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from atelier.cellules import Cellule, Role, cellules
from atelier.generation.mentions import VOTRE_VERSION
from atelier.installation.migration import avec_les_imports_actuels
from atelier.socle.fichiers import decoder, ecrire_sans_risque, en_octets

Brute = dict[str, Any]  # une cellule au format de Jupyter, avec ses sorties


class NotebookIllisible(ValueError):
    pass


@dataclass(frozen=True)
class Fusion:
    contenu: bytes
    a_revoir: list[str]
    """Les exercices auxquels l'apprenant a répondu, et dont l'énoncé ou le départ a changé."""


def fusionner(ancien: bytes, mien: bytes, nouveau: bytes) -> Fusion:
    """Le notebook `nouveau`, avec tout ce que l'apprenant a écrit dans `mien` depuis `ancien`."""
    travail, resultat = _lire(mien), _lire(nouveau)
    brutes = {brute.get("id"): brute for brute in resultat["cells"]}
    neuves = {c.id: c.texte for c in _comparables(resultat)}
    # Après une mise à jour interrompue, `mien` a déjà des cellules neuves : pas de doublon.
    base = {c.id: c.texte for c in _comparables(_lire(ancien))}
    base |= {nom: texte for nom, texte in neuves.items() if nom not in base}
    if "" in base:
        raise NotebookIllisible("cellules sans identifiant")
    changees = {nom for nom, texte in base.items() if neuves.get(nom) != texte}

    a_revoir, ancre = [], ""
    ajouts: dict[str, list[Brute]] = defaultdict(list)  # par cellule qui les précède
    miennes = _reconnaitre(_comparables(travail), base)
    for cellule, brute in zip(miennes, travail["cells"], strict=True):
        nom, est_une_reponse = cellule.id, cellule.role is Role.REPONSE
        if not nom:
            if cellule.texte.strip():
                ajouts[ancre].append(brute)
        elif cellule.texte not in (base[nom], neuves.get(nom)):
            a_lui = cellule.role in (Role.REPONSE, Role.REDACTION)
            if nom in neuves and (a_lui or nom not in changees):
                brutes[nom] = brute | {"id": nom, "metadata": brutes[nom]["metadata"]}
                if est_une_reponse and changees & {nom, Role.ENONCE.id(cellule.sujet)}:
                    a_revoir.append(cellule.sujet)
            else:
                avis = {"cell_type": "markdown", "metadata": {}, "source": [VOTRE_VERSION]}
                ajouts[ancre] += [avis, brute | {"metadata": {}}]
        if nom in neuves:
            ancre = nom

    pris = set(base)
    resultat["cells"] = [_identifier(ajout, pris) for ajout in ajouts[""]]
    for nom in neuves:
        resultat["cells"] += [brutes[nom], *(_identifier(ajout, pris) for ajout in ajouts[nom])]
    for cle in ("kernelspec", "atelier_position"):  # le noyau choisi, et la place de l'apprenant
        if valeur := travail["metadata"].get(cle):
            resultat["metadata"][cle] = valeur
    return Fusion(en_octets(resultat), a_revoir)


def reponses(notebook: bytes) -> dict[str, str]:
    """Le texte de chaque cellule de réponse, par exercice."""
    lues = _comparables(_lire(notebook))
    return {c.sujet: c.texte.strip() for c in lues if c.role is Role.REPONSE}


def _lire(octets: bytes) -> dict[str, Any]:
    try:
        notebook = json.loads(decoder(octets))
        notebook["metadata"] = dict(notebook.get("metadata") or {})
        cellules(notebook)
    except (ValueError, KeyError, TypeError, AttributeError) as erreur:
        raise NotebookIllisible(erreur) from erreur
    return notebook


def _comparables(notebook: dict[str, Any]) -> list[Cellule]:
    """Ses cellules, sans les écarts qui ne viennent pas de l'apprenant."""
    return [
        replace(cellule, texte=avec_les_imports_actuels(cellule.texte.replace("\r\n", "\n")))
        for cellule in cellules(notebook)
    ]


def _reconnaitre(miennes: list[Cellule], base: dict[str, str]) -> list[Cellule]:
    """Chaque cellule sous son identifiant dans `base` ; sans identifiant, si elle est ajoutée."""
    libres = dict(base)
    noms = ["" if libres.pop(c.id, None) is None else c.id for c in miennes]
    # Un couper-coller, ou un autre éditeur, change les identifiants : il reste le texte…
    for rang, cellule in enumerate(miennes):
        if not noms[rang]:
            noms[rang] = next((nom for nom, texte in libres.items() if texte == cellule.texte), "")
            libres.pop(noms[rang], None)
    reconnues = [replace(c, id=nom) for c, nom in zip(miennes, noms, strict=True)]
    # … et, pour une réponse, sa place : c'est le dernier code écrit avant sa validation.
    dernier_code = None
    for rang, cellule in enumerate(reconnues):
        if cellule.id:
            reponse = Role.REPONSE.id(cellule.sujet)
            if cellule.role is Role.VALIDATION and reponse in libres and dernier_code is not None:
                reconnues[dernier_code] = replace(reconnues[dernier_code], id=reponse)
            dernier_code = None
        elif cellule.est_du_code and cellule.texte.strip():
            dernier_code = rang
    return reconnues


def _identifier(brute: Brute, pris: set[str]) -> Brute:
    cellule = Cellule.de(brute)
    nom = cellule.id
    # Pas `id_du_texte` : la cellule de l'apprenant passerait pour une cellule de la leçon.
    while not nom or nom in pris:
        nom = "a" + hashlib.sha256(ascii((nom, cellule.texte)).encode()).hexdigest()[:8]
    pris.add(nom)
    return brute | {"id": nom}


def _piloter_git(ancien: Path, mien: Path, nouveau: Path) -> None:
    try:
        fusion = fusionner(ancien.read_bytes(), mien.read_bytes(), nouveau.read_bytes())
    except NotebookIllisible:
        print("Un notebook illisible est laissé tel quel : voir « atelier reinitialiser ».")
    else:
        ecrire_sans_risque(mien, fusion.contenu)


if __name__ == "__main__":
    _piloter_git(*map(Path, sys.argv[1:]))
