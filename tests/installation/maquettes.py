"""De petits notebooks, écrits comme des dictionnaires {identifiant: texte}."""

import json

import nbformat

from atelier.generation.notebook import empreinte

V1 = {
    "titre": "# Leçon",
    "demo": "x = 1",
    "enonce-a": "Écrivez a.",
    "reponse-a": "a = ...",
    "validation-a": 'valider("a")',
    "fin": "print(x)",
}
V2 = V1 | {"titre": "# Leçon revue", "reponse-b": "b = ...", "validation-b": 'valider("b")'}
TRAVAIL = V1 | {"reponse-a": "a = 'été'"}


def notebook(cellules, identifiants=True, issu_de=None):
    """`issu_de` : les cellules que le cours a publiées, dont le notebook garde l'empreinte."""
    liste = []
    for nom, texte in cellules.items():
        cellule = {"cell_type": "markdown", "metadata": {}, "source": texte.splitlines(True)}
        if not nom.startswith(("titre", "enonce")):
            cellule |= {"cell_type": "code", "execution_count": None, "outputs": []}
        liste.append(cellule | ({"id": nom} if identifiants else {}))
    contenu = {"cells": liste, "metadata": {}, "nbformat": 4, "nbformat_minor": 5}
    if issu_de:
        publiees = json.loads(notebook(issu_de))["cells"]
        contenu["metadata"] = {"atelier": {"empreinte": empreinte(publiees)}}
    return json.dumps(contenu, indent=1, sort_keys=True).encode()


def textes(octets):
    """Les cellules d'un notebook, dont on vérifie au passage qu'il est valide."""
    contenu = json.loads(octets)
    cellules = {cellule["id"]: "".join(cellule["source"]) for cellule in contenu["cells"]}
    assert len(cellules) == len(contenu["cells"])
    nbformat.validate(contenu)
    return cellules
