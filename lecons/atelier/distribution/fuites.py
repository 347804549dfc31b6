"""Chercher les solutions d'un examen dans des fichiers."""

import ast
import json
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from atelier import cellules
from atelier.cellules import Cellule, Role
from atelier.exercices.secrets import CasSecrets
from atelier.originaux.reference import Reference
from atelier.socle.fichiers import decoder

SEUIL = 0.8
LONGUEUR_MIN = 40  # en deçà, une solution est trop courte pour être reconnue


@dataclass(frozen=True)
class _Solution:
    """Ce qu'elle a en propre : ses lignes de code, et ses phrases, que recevrait un modèle."""

    exercice: str
    lignes: set[str]
    phrases: set[str]

    def dans_du_code(self, lignes: set[str]) -> bool:
        return _suffit(self.lignes & lignes, self.lignes)

    def dans_un_echange(self, texte: str) -> bool:
        compact = " ".join(texte.split())
        dites = {phrase for phrase in self.phrases if phrase in compact}
        return _suffit(dites, self.phrases) or self.dans_du_code(_lignes(texte))


def chercher(fichiers: Mapping[str, bytes], lecons: Sequence[Reference]) -> list[str]:
    """Une phrase par fichier, ou par cellule, où figure l'essentiel d'une solution."""
    solutions, fuites = list(_solutions(lecons)), []
    for nom, contenu in fichiers.items():
        for lieu, texte in _morceaux(nom, contenu):
            lignes = _lignes(texte)
            fuites += [(lieu, s.exercice) for s in solutions if s.dans_du_code(lignes)]
        for texte in map(_textes, _enregistrement(nom, contenu).get("echanges", [])):
            fuites += [(nom, s.exercice) for s in solutions if s.dans_un_echange(texte)]
    return [f"{lieu} contient la solution de « {nom} »" for lieu, nom in dict.fromkeys(fuites)]


def expurger(fichiers: Mapping[str, bytes], lecons: Sequence[Reference]) -> dict[str, bytes]:
    """Ceux des enregistrements où un corrigé a parlé au modèle, sans ces échanges-là.

    Seule la solution, au caractère près, aurait pu les rejouer.
    """
    solutions, expurges = list(_solutions(lecons)), {}
    for nom, contenu in fichiers.items():
        enregistrement = _enregistrement(nom, contenu)
        tous = enregistrement.get("echanges", [])
        gardes = [e for e in tous if not any(s.dans_un_echange(_textes(e)) for s in solutions)]
        if len(gardes) < len(tous):
            texte = json.dumps(enregistrement | {"echanges": gardes}, indent=1, ensure_ascii=False)
            expurges[nom] = texte.encode()
    return expurges


def chercher_les_secrets(
    fichiers: Mapping[str, bytes], secrets: Mapping[str, CasSecrets]
) -> list[str]:
    """Une phrase par fichier qui recopie des cas secrets, ou qui est un lien vers eux."""
    return [
        f"{nom} contient les cas secrets de « {exercice} »"
        for exercice, cas in secrets.items()
        for nom, contenu in fichiers.items()
        if cas.texte.strip() in decoder(contenu)
    ]


def cellules_de(nom: str, contenu: bytes) -> list[Cellule]:
    """Aucune si ce fichier n'est pas un notebook lisible."""
    with suppress(ValueError, KeyError, TypeError, AttributeError):
        return cellules.lire(contenu) if nom.endswith(".ipynb") else []
    return []


def _solutions(lecons: Sequence[Reference]) -> Iterator[_Solution]:
    for lecon in lecons:
        visibles = (c.texte for c in lecon.cellules if c.role not in (Role.INDICES, Role.SOLUTION))
        sujet = " ".join(" ".join(visibles).split())
        for exercice in lecon.lecon.exercices:
            code = lecon.solution(exercice.id)
            lignes = _lignes(code) - _lignes(lecon.depart(exercice.id))
            yield _Solution(exercice.id, lignes, {p for p in _phrases(code) if p not in sujet})


def _suffit(trouves: set[str], propres: set[str]) -> bool:
    return len(trouves) >= SEUIL * len(propres) and len("".join(propres)) >= LONGUEUR_MIN


def _morceaux(nom: str, contenu: bytes) -> Iterator[tuple[str, str]]:
    lues = cellules_de(nom, contenu)
    for rang, cellule in enumerate(lues, 1):
        yield f"{nom}, cellule {rang},", cellule.texte
    if not lues:
        yield nom, contenu.decode(errors="replace")


def _enregistrement(nom: str, contenu: bytes) -> dict[str, Any]:
    """Vide pour tout autre fichier."""
    with suppress(ValueError):
        lu = json.loads(contenu) if nom.endswith(".json") else None
        if isinstance(lu, dict) and isinstance(lu.get("echanges"), list):
            return lu
    return {}


def _textes(valeur: Any) -> str:
    if isinstance(valeur, dict):
        valeur = list(valeur.values())
    return "\n".join(map(_textes, valeur)) if isinstance(valeur, list) else str(valeur)


def _lignes(texte: str) -> set[str]:
    lignes = (ligne.strip() for ligne in texte.splitlines())
    return {x for x in lignes if len(x) > 10 and not x.startswith(("#", "import ", "from "))}


def _phrases(code: str) -> set[str]:
    try:
        arbre = ast.parse(code.partition("\n")[2] if code.startswith("%%") else code)
    except SyntaxError:
        return set()
    valeurs = (noeud.value for noeud in ast.walk(arbre) if isinstance(noeud, ast.Constant))
    lignes = (x for valeur in valeurs if isinstance(valeur, str) for x in valeur.splitlines())
    return {" ".join(ligne.split()) for ligne in lignes if len(ligne.strip()) > 20}
