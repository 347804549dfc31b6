"""Tirer de la ligne de commande que documente un skill le formulaire à remplir par le modèle."""

import re
from typing import Any, NamedTuple

from .requetes import objet


class Champ(NamedTuple):
    nom: str
    option: str  # « --pris », ou rien pour un argument que sa place désigne
    forme: str  # « N », « DATE », « CATEGORIE=VALEUR »
    facultatif: bool
    repete: bool


# « FICHIER », « <fichier> », « --pris N », « [--date DATE] » ou « CATEGORIE=VALEUR … ».
CHAMP = re.compile(r" +(\[)?(?:(--?[\w-]+)[ =])?([A-ZÀ-Ý][A-ZÀ-Ý_=/\d-]*|<[^>]+>)( ?…| ?\.{3})?\]?")


def lire_les_usages(script: str, corps: str) -> list[list[Champ]]:
    """Les champs de chaque usage, comme `scripts/a.py --pris N`. Un exemple chiffré n'en est pas un."""
    usages = []
    for suite in re.findall(rf"{re.escape(script)}( [^`\n]+)", corps):
        if CHAMP.sub("", suite).strip():
            continue
        champs: list[Champ] = []
        for crochet, option, forme, points in CHAMP.findall(suite):
            nom = re.sub(r"\W+", "_", option or forme).strip("_").lower()
            if any(champ.nom == nom for champ in champs):
                nom += f"_{len(champs) + 1}"
            champs.append(Champ(nom, option, forme, bool(crochet), bool(points)))
        if champs and champs not in usages:
            usages.append(champs)
    return usages


def formulaire(usages: list[list[Champ]]) -> dict[str, Any]:
    """Le schéma JSON de `args`. Faute d'usage documenté, c'est la liste des arguments."""

    def schema(champ: Champ) -> dict[str, Any]:
        texte = {"type": "string", "description": champ.forme}
        return {"type": "array", "items": texte, "maxItems": 30} if champ.repete else texte

    schemas = [objet(**{champ.nom: schema(champ) for champ in usage}) for usage in usages]
    if not schemas:
        return {"type": "array", "items": {"type": "string"}, "maxItems": 30}
    return schemas[0] if len(schemas) == 1 else {"anyOf": schemas}


def en_arguments(usage: list[Champ], rempli: dict[str, Any]) -> list[str]:
    """La ligne de commande de ce formulaire. Lève `ValueError` s'il y manque une valeur."""
    if manques := [
        c.nom for c in usage if not c.facultatif and rempli.get(c.nom) in (None, "", [])
    ]:
        raise ValueError(", ".join(manques))
    arguments = []
    for champ in usage:
        valeur = rempli.get(champ.nom)
        if valeur not in (None, "", []):
            arguments += [champ.option] if champ.option else []
            arguments += map(str, valeur if isinstance(valeur, list) else [valeur])
    return arguments
