"""Produire un tableau, dont un tableur n'exécute aucune cellule."""

import asyncio
import csv
import io
import re
from weakref import WeakValueDictionary

from google.adk.tools import ToolContext

from atelier.service.fichiers import PieceRefusee, piece_jointe, verifier_le_nom
from atelier.service.noms import nom_libre

CONSIGNE = "Quand on te demande un tableau, appelle produire_un_tableau."
FORMULE = re.compile(r"\s*[=+\-@]\s*\S")
# Un montant peut commencer par un signe. Passé six chiffres, un « + » annonce un téléphone.
NOMBRE = re.compile(
    r"(-?(0|[1-9][0-9]*(\s[0-9]{3})*)|\+[0-9]{1,3}(\s?[0-9]{3})?)([,.][0-9]+)?\s?[€%]?"
)
# Lu comme un nombre, un code perdrait ses zéros de tête, ou ses chiffres après le quinzième.
CODE = re.compile(r"0[0-9]+|[0-9]{16,}")

_verrous: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()


def proteger(cellule: str) -> str:
    formule = FORMULE.match(cellule) and not NOMBRE.fullmatch(cellule)
    return f"'{cellule}" if formule or CODE.fullmatch(cellule) else cellule


def ecrire_le_csv(lignes: list[list[str]]) -> bytes:
    flux = io.StringIO()
    stylo = csv.writer(flux, delimiter=";", quoting=csv.QUOTE_ALL)
    stylo.writerows([proteger(cellule) for cellule in ligne] for ligne in lignes)
    return flux.getvalue().encode("utf-8-sig")


async def produire_un_tableau(nom: str, lignes: list[list[str]], tool_context: ToolContext) -> dict:
    """Enregistre un tableau que le conseiller ouvrira dans un tableur.

    nom : comme bilan.csv. lignes : les titres des colonnes, puis une liste de cellules par ligne.
    """
    if not isinstance(nom, str) or not nom.lower().endswith(".csv"):
        return {"erreur": "Le nom du tableau doit finir par .csv."}
    if not (lignes and isinstance(lignes, list) and all(isinstance(x, list) for x in lignes)):
        return {"erreur": "lignes est une liste de lignes, et chaque ligne une liste de textes."}
    octets = ecrire_le_csv([[*map(_en_cellule, ligne)] for ligne in lignes])
    # ADK mène de front les appels d'une même réponse : ils choisiraient tous le même nom.
    async with _verrous.setdefault(tool_context.invocation_id, asyncio.Lock()):
        try:
            nom = nom_libre(verifier_le_nom(nom), await tool_context.list_artifacts())
            version = await tool_context.save_artifact(nom, piece_jointe(nom, octets))
        except PieceRefusee as refus:
            return {"erreur": str(refus)}
    return {"fichier": nom, "version": version}


def _en_cellule(valeur: object) -> str:
    """Un modèle envoie aussi des nombres et des `null`, malgré le schéma."""
    if isinstance(valeur, float):
        return str(valeur).removesuffix(".0").replace(".", ",")
    return "" if valeur is None else str(valeur)
