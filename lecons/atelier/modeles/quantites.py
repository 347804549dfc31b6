"""Les nombres et les dates d'un message : leur motif, pour une `Lecture`, et leur valeur."""

import re
from decimal import Decimal

_UNITES = "zero un deux trois quatre cinq six sept huit neuf dix onze douze treize quatorze quinze"
_LETTRES = {mot: n for n, mot in enumerate(_UNITES.split())}
_LETTRES |= {"une": 1, "seize": 16, "vingt": 20, "trente": 30, "quarante": 40, "cinquante": 50}
_MOIS = "janvier fevrier mars avril mai juin juillet aout septembre octobre novembre decembre"

ENTIER = rf"(?:\d{{1,3}}(?: \d{{3}}){{1,3}}|\d{{1,12}}|{'|'.join(_LETTRES)})"
# Deux décimales au plus : « 1.200 » peut se lire de deux façons.
NOMBRE = rf"(?:(?:\d{{1,3}}(?: \d{{3}}){{1,3}}|\d{{1,12}})[.,]\d\d?|{ENTIER})"
MOIS = f"(?:{_MOIS.replace(' ', '|')})"
DATE = rf"(?:\d{{4}}-\d\d?-\d\d?|\d\d?[/.-]\d\d?[/.-]\d{{4}}|\d\d?(?:er)? {MOIS} \d{{4}})"


def lire_nombre(texte: str) -> Decimal:
    """La valeur d'un `NOMBRE` : « 4 800 », « 12,50 » ou « trois »."""
    return Decimal(_LETTRES.get(texte, texte.replace(" ", "").replace(",", ".")))


def lire_mois(texte: str) -> int:
    return _MOIS.split().index(texte) + 1


def lire_date(texte: str) -> tuple[int, int, int]:
    """L'année, le mois et le jour d'une `DATE`, qui n'existe pas forcément."""
    jour, mois, annee = re.split(r"(?:er)? (?=\D)|[ /.-]", texte)
    if len(jour) == 4:
        jour, annee = annee, jour
    return int(annee), int(mois) if mois.isdigit() else lire_mois(mois), int(jour)
