"""Compte les jours ouvrés entre deux dates comprises, en France métropolitaine."""

import contextlib
import json
import sys
from datetime import date, datetime, timedelta

FIXES = {
    (1, 1): "Jour de l'an",
    (5, 1): "Fête du Travail",
    (5, 8): "Victoire de 1945",
    (7, 14): "Fête nationale",
    (8, 15): "Assomption",
    (11, 1): "Toussaint",
    (11, 11): "Armistice de 1918",
    (12, 25): "Noël",
}
APRES_PAQUES = {1: "Lundi de Pâques", 39: "Ascension", 50: "Lundi de Pentecôte"}


def paques(annee: int) -> date:
    """Le dimanche de Pâques, par la méthode de Gauss ; vaut de 1900 à 2099."""
    lune = (19 * (annee % 19) + 24) % 30
    dimanche = (2 * (annee % 4) + 4 * (annee % 7) + 6 * lune + 5) % 7
    exception = dimanche == 6 and lune >= 28
    return date(annee, 3, 22) + timedelta(lune + dimanche - 7 * exception)


def ferie(jour: date) -> str | None:
    """Le nom de ce jour, s'il est férié."""
    return FIXES.get((jour.month, jour.day)) or APRES_PAQUES.get((jour - paques(jour.year)).days)


def lire_date(texte: str) -> date:
    """Une date écrite 2026-05-01 ou 01/05/2026."""
    for forme in ("%Y-%m-%d", "%d/%m/%Y"):
        with contextlib.suppress(ValueError):
            jour = datetime.strptime(texte.strip(), forme).date()
            if not 1982 <= jour.year <= 2099:
                sys.exit(f"{texte} : la liste des jours fériés ne vaut que de 1982 à 2099.")
            return jour
    sys.exit(f"La date « {texte} » n'existe pas ou est illisible : écrivez 01/05/2026.")


def main() -> None:
    """Affiche le compte en JSON, ou l'erreur sur la sortie d'erreur."""
    dates = [lire_date(texte) for texte in sys.argv[1:] if texte != "--"]
    if len(dates) != 2 or dates[0] > dates[1]:
        sys.exit("Donnez deux dates, le début puis la fin : 01/05/2026 31/05/2026.")
    jours = [dates[0] + timedelta(n) for n in range((dates[1] - dates[0]).days + 1)]
    compte = {
        "jours_ouvres": sum(jour.weekday() < 5 and not ferie(jour) for jour in jours),
        "feries": {jour.isoformat(): ferie(jour) for jour in jours if ferie(jour)},
    }
    periode = f"Du {dates[0]:%d/%m/%Y} au {dates[1]:%d/%m/%Y} inclus"
    feries = ", ".join(filter(None, map(ferie, jours))) or "aucun"
    compte["resume"] = (
        f"{periode}. Jours ouvrés : {compte['jours_ouvres']}. Jours fériés : {feries}."
    )
    print(json.dumps(compte, ensure_ascii=False))


if __name__ == "__main__":
    main()
