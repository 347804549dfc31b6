"""Écrire le dossier des notes."""

import json
from pathlib import Path
from typing import Any

from atelier.notation import rapports, tableur
from atelier.notation.copie import Copie
from atelier.notation.corrections import ETUDIANT
from atelier.notation.identite import cle
from atelier.notation.memoire import Memoire, resumer
from atelier.notation.releve import COMMENTAIRE, NOTE, Ligne, Releve
from atelier.socle.fichiers import ecrire_sans_risque

FORMAT = 1


def ecrire(releve: Releve, sortie: Path, memoire: Memoire) -> None:
    table = _table(releve)
    copies = [_copie(releve, ligne, copie) for ligne in releve.lignes for copie in ligne.copies]
    notes = {
        "format": FORMAT,
        "graine": memoire.etat["graine"],
        "copies": copies,
        "absents": [ligne.etudiant for ligne in releve.lignes if not ligne.copies],
    }
    points = {c["fichier"]: {n: e["points"] for n, e in c["exercices"].items()} for c in copies}
    texte = json.dumps(notes, indent=1, ensure_ascii=False) + "\n"
    for nom, contenu, valeurs in (
        ("notes.csv", tableur.ecrire(table), table),
        ("notes.json", texte.encode(errors="replace"), points),
    ):
        # Annoncé avant d'être écrit : interrompus, nous ne le prendrions pas pour une correction.
        memoire.retenir(ecrits=[*memoire.etat.get("ecrits", []), resumer(contenu)])
        ecrire_sans_risque(sortie / nom, contenu)
        tables = {"notes.csv": table, "notes.json": points} | memoire.etat.get("tables", {})
        memoire.retenir(
            tables=tables | {nom: valeurs},
            empreintes={
                cle(lg.etudiant): (lg.empreinte, c.fichier)
                for lg in releve.lignes
                for c in lg.copies
            },
        )
    pages = dict(rapports.pages(releve, memoire.etat["graine"]))
    for nom, page in pages.items():
        ecrire_sans_risque(sortie / nom, page.encode(errors="replace"))
    for perimee in set(memoire.etat.get("pages", ())) - pages.keys():
        (sortie / perimee).unlink(missing_ok=True)
    memoire.retenir(pages=list(pages), ecrits=memoire.etat["ecrits"][-2:])


def _copie(releve: Releve, ligne: Ligne, copie: Copie) -> dict[str, Any]:
    exercices = {}
    for nom, points in releve.points(copie).items():
        message = copie.reponses[nom].message
        if nom in ligne.corriges and ligne.retenues.get(copie.lecon or "") is copie:
            points, message = ligne.points[nom], f"{message}\nPoints corrigés à la main."
        sur = releve.bareme[nom]
        exercices[nom] = {"points": _court(points), "sur": _court(sur), "message": message}
    return {
        "etudiant": ligne.etudiant,
        "fichier": copie.fichier,
        "lecon": copie.lecon,
        "statut": copie.statut,
        "exercices": exercices,
        "signalements": copie.signalements,
    }


def _court(valeur: float) -> float:
    return int(valeur) if valeur == int(valeur) else valeur


def _table(releve: Releve) -> list[list[str]]:
    libres = list(dict.fromkeys([COMMENTAIRE, *(c for lg in releve.lignes for c in lg.textes)]))
    tete = [ETUDIANT, NOTE, f"Total (/{tableur.nombre(releve.maximum)})"]
    tete += [f"{e.id} (/{tableur.nombre(releve.bareme[e.id])})" for e in releve.exercices]
    table = [[*tete, "Statut", "À regarder", "Corrigé à la main", *libres]]
    for ligne in releve.lignes:
        nombres = [ligne.note, ligne.total, *(ligne.points.get(e.id) for e in releve.exercices)]
        table.append(
            [
                ligne.etudiant,
                *("" if valeur is None else tableur.nombre(valeur) for valeur in nombres),
                ligne.statut,
                " ".join(" ".join(ligne.signalements).replace("`", "").split()),
                ", ".join(sorted(ligne.corriges)),
                *(ligne.textes.get(colonne, "") for colonne in libres),
            ]
        )
    return table
