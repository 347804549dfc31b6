"""Reporter le travail d'un apprenant dans la nouvelle version d'un notebook.

Ce module sert aussi de pilote de fusion à git, qui sinon mélangerait des lignes de JSON :
`python -m atelier.installation.fusion %O %A %B`.
"""

import hashlib
import json
import sys
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from atelier.socle.fichiers import decoder, ecrire_sans_risque, en_octets

Cellule = dict[str, Any]
AVIS = (
    "*La cellule suivante est votre version d'une cellule que la mise à jour a changée ou "
    "retirée. Supprimez-la si elle ne vous sert plus.*"
)


class NotebookIllisible(ValueError):
    pass


@dataclass(frozen=True)
class Fusion:
    contenu: bytes
    a_revoir: list[str]
    """Les exercices auxquels l'apprenant a répondu, et dont l'énoncé ou le départ a changé."""


def fusionner(ancien: bytes, mien: bytes, nouveau: bytes) -> Fusion:
    """Le notebook `nouveau`, avec tout ce que l'apprenant a écrit dans `mien` depuis `ancien`."""
    base = {cellule.get("id"): cellule for cellule in _lire(ancien)["cells"]}
    travail, resultat = _lire(mien), _lire(nouveau)
    neuves = {cellule.get("id"): cellule for cellule in resultat["cells"]}
    if None in base or None in neuves:
        raise NotebookIllisible("cellules sans identifiant")
    # Après une mise à jour interrompue, `mien` a déjà des cellules neuves : pas de doublon.
    base |= {nom: cellule for nom, cellule in neuves.items() if nom not in base}

    def a_change(nom: str) -> bool:
        return nom in base and (nom not in neuves or _texte(base[nom]) != _texte(neuves[nom]))

    retouchees, a_revoir = {}, []
    ajouts: dict[str | None, list[Cellule]] = defaultdict(list)  # par cellule qui les précède
    ancre = None
    for nom, cellule in zip(_reconnaitre(travail["cells"], base), travail["cells"], strict=True):
        if nom is None:
            if _texte(cellule).strip():
                ajouts[ancre].append(cellule)
            continue
        if _texte(cellule) not in (_texte(base[nom]), _texte(neuves.get(nom, base[nom]))):
            exercice = nom.removeprefix("reponse-")
            if nom in neuves and (exercice != nom or not a_change(nom)):
                retouchees[nom] = cellule | {"id": nom, "metadata": neuves[nom]["metadata"]}
                if exercice != nom and (a_change(nom) or a_change(f"enonce-{exercice}")):
                    a_revoir.append(exercice)
            else:
                avis = {"cell_type": "markdown", "metadata": {}, "source": [AVIS]}
                ajouts[ancre] += [avis, cellule | {"metadata": {}}]
        ancre = nom if nom in neuves else ancre

    pris = {*base, *neuves}
    cellules = [_identifier(ajout, pris) for ajout in ajouts[None]]
    for nom, neuve in neuves.items():
        cellules += [retouchees.get(nom, neuve), *(_identifier(a, pris) for a in ajouts[nom])]
    resultat["cells"] = cellules
    for cle in ("kernelspec", "atelier_position"):  # le noyau choisi, et la place de l'apprenant
        if valeur := travail.get("metadata", {}).get(cle):
            resultat["metadata"][cle] = valeur
    return Fusion(en_octets(resultat), a_revoir)


def reponses(notebook: bytes) -> dict[str, str]:
    """Le texte de chaque cellule de réponse, par exercice."""
    return {
        cellule["id"].removeprefix("reponse-"): _texte(cellule).strip()
        for cellule in _lire(notebook)["cells"]
        if cellule.get("id", "").startswith("reponse-")
    }


def _lire(octets: bytes) -> dict[str, Any]:
    try:
        notebook = json.loads(decoder(octets))
        notebook["metadata"] = dict(notebook.get("metadata") or {})
        for cellule in notebook["cells"]:
            champs = (cellule["cell_type"], _texte(cellule), cellule.get("id", ""))
            if not all(isinstance(champ, str) for champ in champs):
                raise TypeError(cellule)
    except (ValueError, KeyError, TypeError, AttributeError) as erreur:
        raise NotebookIllisible(erreur) from erreur
    return notebook


def _texte(cellule: Cellule) -> str:
    return "".join(cellule["source"]).replace("\r\n", "\n")


def _reconnaitre(cellules: list[Cellule], base: dict[str, Cellule]) -> list[str | None]:
    """Pour chaque cellule, son identifiant dans `base` ; `None` si l'apprenant l'a ajoutée."""
    libres = dict(base)
    noms = [c["id"] if libres.pop(c.get("id", ""), None) else None for c in cellules]
    # Un couper-coller, ou un autre éditeur, change les identifiants : il reste le texte…
    for rang, cellule in enumerate(cellules):
        if noms[rang] is None:
            noms[rang] = next((n for n, c in libres.items() if _texte(c) == _texte(cellule)), None)
            libres.pop(noms[rang] or "", None)
    # … et, pour une réponse, sa place : c'est le dernier code écrit avant sa validation.
    for rang, nom in enumerate(noms):
        if nom and (reponse := nom.replace("validation-", "reponse-", 1)) in libres:
            for avant in reversed(range(rang)):
                if noms[avant]:
                    break
                if cellules[avant]["cell_type"] == "code" and _texte(cellules[avant]).strip():
                    noms[avant] = reponse
                    break
    return noms


def _identifier(cellule: Cellule, pris: set[str]) -> Cellule:
    nom = cellule.get("id", "")
    while not nom or nom in pris:
        nom = "a" + hashlib.sha256(ascii((nom, _texte(cellule))).encode()).hexdigest()[:8]
    pris.add(nom)
    return cellule | {"id": nom}


def _piloter_git(ancien: Path, mien: Path, nouveau: Path) -> None:
    try:
        fusion = fusionner(ancien.read_bytes(), mien.read_bytes(), nouveau.read_bytes())
    except NotebookIllisible:
        print("Un notebook illisible est laissé tel quel : voir « atelier reinitialiser ».")
    else:
        ecrire_sans_risque(mien, fusion.contenu)


if __name__ == "__main__":
    _piloter_git(*map(Path, sys.argv[1:]))
