"""Vérifier que les nombres, les dates et les mots qu'écrit le modèle viennent d'un texte connu."""

import calendar
import re
from decimal import Decimal

from atelier.encadrement import lire_les_nombres

MOIS = "janv f[eé]v mars avr mai juin juil ao[uû]t sept oct nov d[eé]c"
EN_LETTRES = """aucune?|rien|pas|z[eé]ro une? deux trois quatre cinq six sept huit neuf dix onze
douze treize quatorze quinze seize"""
DIZAINES = {"vingt": 20, "trente": 30, "quarante": 40, "cinquante": 50, "soixante": 60, "cent": 100}
DATE = re.compile(r"\b(?:(\d{4})-(\d\d?)-(\d\d?)|(\d\d?)[/.-](\d\d?)[/.-](\d{4}))\b")


def nombres_de(texte: str) -> list[Decimal]:
    """Ceux qui sont en chiffres, puis ceux qui sont en lettres : « trois », « vingt-cinq »."""
    valeurs = {motif: rang for rang, motif in enumerate(EN_LETTRES.split())} | DIZAINES
    texte = re.sub(r"quatre-vingts?", "soixante-vingt", texte.lower()).replace(" et un", "-un")
    nombres = lire_les_nombres(texte)
    for mot in re.findall(r"[^\W\d]+(?:-\w+)*", texte):
        parts = [n for p in mot.split("-") for m, n in valeurs.items() if re.fullmatch(m, p)]
        nombres += [Decimal(sum(parts))] if parts else []
    return nombres


def nombres_inventes(reponse: str, sources: str) -> list[Decimal]:
    """Les nombres de la réponse qui ne sont pas dans les sources, même à l'arrondi près."""
    connus = {*nombres_de(sources), *map(Decimal, re.findall(r"\d+", sources))}
    connus |= {round(connu, n) for connu in connus if connu < 10**15 for n in (1, 2)}
    sans_numeros_de_liste = re.sub(r"(?m)^[ *#]*\d{1,2}[.)] ", "", reponse)
    return [nombre for nombre in lire_les_nombres(sans_numeros_de_liste) if nombre not in connus]


def est_tiree_de(reponse: str, sources: str) -> bool:
    """Vrai si au moins la moitié des mots longs de la réponse se retrouvent dans les sources."""
    sans_annonce = re.sub(r"^voici [^:\n]{,40}:", "", reponse.lower())
    debuts = re.findall(r"([^\W\d]{5})\w*", sans_annonce)
    return 2 * sum(debut in sources.lower() for debut in debuts) >= len(debuts)


def date_donnee(annee: int, mois: int, jour: int, propos: str) -> bool:
    """« En avril 2026 » donne aussi le premier et le dernier jour de ce mois."""
    nombres = {int(n) for n in re.findall(r"\d+", propos)}
    if not 1 <= mois <= 12 or not (annee in nombres or f"/{annee % 100:02}" in propos):
        return False
    bornes = {1, calendar.monthrange(annee, mois)[1]}
    if re.search(rf"(?i)\b{MOIS.split()[mois - 1]}", propos):
        return jour in nombres | bornes
    annee_entiere = (mois, jour) in {(1, 1), (12, 31)} and re.search(rf" {annee}\b", propos)
    return bool(
        annee_entiere or re.search(rf"\b0?{jour}[/.-]0?{mois}\b|-0?{mois}-0?{jour}\b", propos)
    )


def valeur_donnee(valeur: str, propos: str) -> bool:
    """Vrai si l'utilisateur a donné les dates de cet argument, et ses nombres ou de quoi les sommer."""
    if "\n" in valeur.strip():  # un texte collé se recopie tel quel
        return "".join(valeur.split()) in "".join(propos.split())
    for a, m, j, jour, mois, annee in DATE.findall(valeur):
        if not date_donnee(int(a or annee), int(m or mois), int(j or jour), propos):
            return False
    mois_en_lettres = MOIS.replace(" ", "|")
    sans_dates = re.sub(rf"(?i)\b\d\d?(er)? ({mois_en_lettres})\w*( \d{{4}})?", "", propos)
    quantites = nombres_de(DATE.sub("", sans_dates))
    quantites += [5 * n for n in quantites] if "semaine" in propos.lower() else []
    quantites += [Decimal("0.5"), *(n / 2 for n in quantites)] if "demi" in propos.lower() else []
    sommes: set[Decimal] = set()
    for quantite in quantites[-12:]:
        sommes |= {quantite, *(somme + quantite for somme in sommes)}
    return set(lire_les_nombres(DATE.sub("", valeur))) <= {*quantites, *sommes}
