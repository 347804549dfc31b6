"""Calcule un solde de congés, selon les règles simplifiées d'Atelier Nord."""

import argparse
import calendar
import json
import math
import re
import sys
from datetime import date
from decimal import Decimal


def lire_date(texte: str, option: str) -> date:
    """Une date écrite 2026-10-15 ou 15/10/2026."""
    if trouve := re.fullmatch(r"(\d{4})-(\d\d?)-(\d\d?)", texte.strip()):
        annee, mois, jour = map(int, trouve.groups())
    elif trouve := re.fullmatch(r"(\d\d?)[/.-](\d\d?)[/.-](\d{4})", texte.strip()):
        jour, mois, annee = map(int, trouve.groups())
    else:
        raise ValueError(f"{option} : « {texte} » est illisible. Écrivez 2026-10-15 ou 15/10/2026.")
    try:
        return date(annee, mois, jour)
    except ValueError:
        raise ValueError(
            f"{option} : la date {texte} n'existe pas. Vérifiez le jour et le mois."
        ) from None


def lire_jours(texte: str) -> Decimal:
    """Un nombre de jours écrit 3, 2.5 ou 2,5."""
    if not re.fullmatch(r"\d{1,3}([.,]\d+)?", texte.strip()):
        raise ValueError(f"--pris : « {texte} » n'est pas un nombre de jours. Écrivez 3 ou 2,5.")
    return Decimal(texte.strip().replace(",", "."))


def mois_complets(debut: date, fin: date) -> int:
    """Le nombre de dates anniversaires atteintes."""
    anniversaire = min(debut.day, calendar.monthrange(fin.year, fin.month)[1])
    return (fin.year - debut.year) * 12 + fin.month - debut.month - (fin.day < anniversaire)


def pour_json(jours: Decimal) -> float:
    """6 plutôt que 6.0."""
    return int(jours) if jours == int(jours) else float(jours)


def calculer(entree: date, pris: Decimal, jour: date) -> dict[str, object]:
    """Les jours acquis et le solde à cette date."""
    if jour < entree:
        raise ValueError(f"La date du calcul ({jour}) précède l'entrée ({entree}) : vérifiez-les.")
    debut = max(entree, date(jour.year - (jour.month < 6), 6, 1))
    mois = mois_complets(debut, jour)
    acquis = math.ceil(mois * 25 / 12)
    compte = f"{acquis - pris} jours : {acquis} acquis, {pris} pris".replace(".", ",")
    return {
        "date": jour.isoformat(),
        "debut_periode": debut.isoformat(),
        "mois": mois,
        "acquis": acquis,
        "pris": pour_json(pris),
        "solde": pour_json(acquis - pris),
        "resume": f"Au {jour:%d/%m/%Y}, votre solde est de {compte} (règles simplifiées).",
    }


def main() -> None:
    """Affiche le solde en JSON, ou l'erreur sur la sortie d'erreur."""
    lecteur = argparse.ArgumentParser(description=__doc__)
    lecteur.add_argument("--entree", help="date d'entrée dans l'entreprise")
    lecteur.add_argument("--pris", help="jours pris sur la période")
    lecteur.add_argument("--date", default=date.today().isoformat(), help="date du calcul")
    options = lecteur.parse_args()
    if options.entree is None or options.pris is None:
        sys.exit("Il faut --entree DATE et --pris N (0 si aucun jour n'a été pris).")
    try:
        entree, jour = lire_date(options.entree, "--entree"), lire_date(options.date, "--date")
        print(json.dumps(calculer(entree, lire_jours(options.pris), jour), ensure_ascii=False))
    except ValueError as erreur:
        sys.exit(str(erreur))


if __name__ == "__main__":
    main()
