"""Retrouve l'en-tête et les lignes d'un CSV, quelle que soit la façon dont il a été enregistré."""

import codecs
import csv
import io
import re
import sys
import unicodedata
from collections import Counter

Ligne = tuple[int, list[str]]  # Son numéro dans le fichier, et ses cellules.


def remarquer(message: str) -> None:
    """Les remarques vont sur la sortie d'erreur : le profil ne dépend que des données."""
    print(f"Remarque : {message}", file=sys.stderr)


def decoder(octets: bytes) -> str:
    """Le texte d'un fichier en UTF-8, en UTF-16 ou en Windows-1252."""
    if octets.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return octets.decode("utf-16")
    if octets.startswith((b"PK\x03\x04", b"%PDF")) or b"\0" in octets:
        raise ValueError("Ce fichier n'est pas du texte : enregistrez-le au format CSV.")
    try:
        return octets.decode("utf-8-sig")
    except UnicodeDecodeError:
        return octets.decode("cp1252", errors="replace")


def _decouper(texte: str, separateur: str) -> list[Ligne]:
    flux = io.StringIO(texte, newline=None)
    lecteur = csv.reader(flux, delimiter=separateur, skipinitialspace=True)
    lignes = [(lecteur.line_num, [cellule.strip() for cellule in ligne]) for ligne in lecteur]
    return [(numero, cellules) for numero, cellules in lignes if any(cellules)]


def _remplies(ligne: Ligne) -> int:
    return sum(map(bool, ligne[1]))


def _choisir_separateur(texte: str) -> str:
    """Celui qui découpe le plus de lignes, puis le plus régulièrement. La virgule en dernier."""

    def score(separateur: str) -> tuple[int, int]:
        lignes = [cellules for _, cellules in _decouper(texte[:100_000], separateur)]
        coupees = [cellules for cellules in lignes if len(cellules) > 1]
        if not coupees or len(lignes[-1]) == 1 and len(coupees) * 2 <= len(lignes):
            return 0, 0
        # Une seule colonne de nombres à virgule : « 12,5 » n'est pas un en-tête.
        if separateur == "," and re.fullmatch(r"-?[\d\s]+,\d+\s*[€%]?", ",".join(coupees[0])):
            return 0, 0
        return len(coupees), max(Counter(map(len, coupees)).values())

    return max(";\t|,", key=score)


def _trouver_entete(lignes: list[Ligne]) -> int:
    """Le rang de la première ligne aussi remplie qu'une ligne de données ordinaire."""
    effectifs = Counter(nombre for nombre in map(_remplies, lignes) if nombre > 1)
    if not effectifs:  # Une seule colonne : un titre s'y reconnaît à la ligne vide qui le suit.
        return int(
            len(lignes) > 2 and lignes[1][0] - lignes[0][0] > 1 == lignes[2][0] - lignes[1][0]
        )
    ordinaire = max(effectifs, key=lambda nombre: (effectifs[nombre], nombre))

    def convient(ligne: Ligne) -> bool:
        if _remplies(ligne) >= ordinaire:
            return True
        # Des colonnes peuvent être sans nom ; « Exporté le ; 15/10/2026 » reste un titre.
        sans_valeur = not any(cellule[:1].isdigit() for cellule in ligne[1])
        return sans_valeur and _remplies(ligne) > max(ordinaire / 2, 1 + bool(ligne[1][0]))

    return next(rang for rang, ligne in enumerate(lignes) if convient(ligne))


def lire_tableau(
    texte: str, separateur: str | None = None, entete: int | None = None
) -> tuple[list[str], list[list[str]]]:
    """Les noms des colonnes, et les lignes de données, toutes de la même longueur."""
    csv.field_size_limit(2**31 - 1)
    texte = unicodedata.normalize("NFC", texte).lstrip("\ufeff").rstrip("\x1a")
    texte = re.sub("[\xa0\u202f]", " ", texte)
    texte = re.sub(r"(?m)^```\w*", "", texte)  # Un tableau collé dans une conversation.
    if annonce := re.match(r"sep=(.)(?=[\r\n])", texte):
        separateur, texte = separateur or annonce[1], texte[annonce.end() :]
    lignes = _decouper(texte, separateur or _choisir_separateur(texte))
    lignes = [ligne for ligne in lignes if ligne[0] >= (entete or 0)]
    if not lignes:
        raise ValueError("Aucune ligne à lire : il faut au moins un en-tête.")
    if not entete and (rang := _trouver_entete(lignes)):
        remarquer(f"l'en-tête est à la ligne {lignes[rang][0]} ; ce qui précède est ignoré.")
        lignes = lignes[rang:]
    (_, noms), *donnees = lignes
    if donnees and _est_un_total(donnees[-1], len(noms)):
        remarquer(f"la ligne {donnees.pop()[0]} est un total : elle est ignorée.")
    for numero, cellules in donnees:
        if any(cellules[len(noms) :]):
            raise ValueError(
                f"La ligne {numero} a {len(cellules)} cellules pour {len(noms)} colonnes : mettez "
                "entre guillemets la valeur qui contient le séparateur, ou précisez --entete."
            )
    tableau = [cellules + [""] * (len(noms) - len(cellules)) for _, cellules in donnees]
    utiles = [i for i, nom in enumerate(noms) if nom or any(ligne[i] for ligne in tableau)]
    noms = [noms[i] or f"colonne {i + 1}" for i in utiles]
    return noms, [[ligne[i] for i in utiles] for ligne in tableau]


def _est_un_total(ligne: Ligne, largeur: int) -> bool:
    premiere, *suite = filter(None, ligne[1])
    intitule = re.fullmatch(r"(total|totaux)( général)?\s*:?", premiere, re.IGNORECASE)
    return largeur > 1 and bool(intitule) and not any(c[0].isalpha() for c in suite)
