"""Rendre à une leçon son état d'origine."""

import json
from pathlib import Path

from atelier.installation import depot
from atelier.installation.edition import lire_l_origine
from atelier.installation.sauvegarde import Sauvegarde
from atelier.reglages import ErreurAtelier, ecrire_sans_risque


def trouver(cours: Path, demande: str) -> str:
    """Le nom d'une leçon, d'après le catalogue du dossier, qui peut être en avance sur pip."""
    fiches = sorted((cours / "lecons" / "atelier" / "catalogue").glob("*.json"))
    noms = {fiche.stem: json.loads(fiche.read_bytes())["nom"] for fiche in fiches}
    numero = Path(demande).stem.partition("_")[0]
    if not numero or numero.zfill(2) not in noms:
        raise ErreurAtelier(f"Leçon inconnue : « {demande} ». Il y a : {', '.join(noms)}.")
    return noms[numero.zfill(2)]


def reinitialiser(cours: Path, lecon: str) -> str:
    """Remplace le notebook de `lecon` (son nom, sans extension), après l'avoir sauvegardé."""
    nom = f"lecons/{lecon}.ipynb"
    fichier, intact = cours / nom, original(cours, nom)
    try:
        present = fichier.read_bytes() if fichier.exists() else None
        if present == intact:
            return f"{nom} est déjà dans son état d'origine."
        copie = None if present is None else Sauvegarde().garder(nom, present)
        ecrire_sans_risque(fichier, intact)
    except OSError as erreur:
        raise ErreurAtelier(
            f"{nom} est laissé tel quel ({erreur}) : vérifiez vos droits sur ce dossier."
        ) from erreur
    if copie is None:
        return f"{nom} est rétabli."
    return (
        f"{nom} est remis à neuf ; votre progression est conservée.\n"
        f"Votre version est sauvegardée : {copie}\n"
        "Si la leçon est ouverte dans JupyterLab, fermez-la sans l'enregistrer, puis rouvrez-la."
    )


def original(cours: Path, nom: str) -> bytes:
    if intact := lire_l_origine(cours)[1].get(nom):
        return intact
    if (cours / "solutions" / "sources" / f"{Path(nom).stem}.py").exists():
        from atelier.generation.ecriture import generer

        return next(f.contenu for f in generer(cours, [nom]) if f.chemin == cours / nom)
    if depot.est_un_clone(cours) and (intact := depot.original(cours, nom)):
        return intact
    raise ErreurAtelier(
        f"Ce dossier n'a pas de copie intacte de {nom} : renommez votre notebook, puis reprenez "
        "l'original dans l'archive que votre formateur a distribuée."
    )
