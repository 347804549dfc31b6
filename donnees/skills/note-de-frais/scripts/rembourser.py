"""Applique les plafonds à des dépenses écrites CATEGORIE=VALEUR, comme repas=31,50."""

import json
import re
import sys
from decimal import ROUND_HALF_UP, Decimal
from pathlib import Path

PLAFONDS = json.loads((Path(__file__).resolve().parents[1] / "assets/plafonds.json").read_bytes())


def rembourser(depense: str) -> tuple[str, Decimal, Decimal]:
    """La catégorie, le montant demandé et le montant remboursé."""
    categorie, _, valeur = depense.lower().replace("ô", "o").partition("=")
    categorie, valeur = categorie.strip(), re.sub(r"\s|€|km", "", valeur).replace(",", ".")
    if categorie not in PLAFONDS:
        raise ValueError(f"« {depense} » : catégorie inconnue. Choix : {', '.join(PLAFONDS)}.")
    if not re.fullmatch(r"\d{1,9}(\.\d\d?)?", valeur):
        raise ValueError(f"« {depense} » : valeur illisible. Écrivez {categorie}=31,50.")
    regle = PLAFONDS[categorie]
    demande = Decimal(valeur) * Decimal(regle.get("tarif", 1))
    demande = demande.quantize(Decimal("0.01"), ROUND_HALF_UP)
    return categorie, demande, min(demande, Decimal(regle.get("plafond", demande)))


def main() -> None:
    """Affiche le détail et les totaux en JSON, ou l'erreur sur la sortie d'erreur."""
    try:
        lignes = [rembourser(depense) for depense in sys.argv[1:] if depense != "--"]
    except ValueError as erreur:
        sys.exit(str(erreur))
    if not lignes:
        sys.exit("Donnez au moins une dépense, comme repas=31,50.")
    note = {
        "depenses": [{"categorie": c, "demande": d, "rembourse": r} for c, d, r in lignes],
        "rembourse": sum(rembourse for _, _, rembourse in lignes),
        "a_votre_charge": sum(demande - rembourse for _, demande, rembourse in lignes),
    }
    phrases = [
        f"Remboursement : {note['rembourse']:.2f} €",
        f"À votre charge : {note['a_votre_charge']:.2f} €",
        "Détail : " + " ; ".join(f"{c}, {r:.2f} € sur {d:.2f} €" for c, d, r in lignes),
    ]
    note["resume"] = " ".join(phrase.replace(".", ",") + "." for phrase in phrases)
    print(json.dumps(note, default=float, ensure_ascii=False))


if __name__ == "__main__":
    main()
