"""Écrire le dossier du bulletin."""

import json
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import jinja2

from atelier.bulletin import moodle, phrases
from atelier.bulletin.moyenne import Bulletin
from atelier.bulletin.semestre import Semestre
from atelier.notation.memoire import Memoire
from atelier.notation.rapports import pages, sorties
from atelier.notation.tableur.ecriture import en_csv
from atelier.notation.tableur.nombres import nombre
from atelier.socle.erreurs import ErreurAtelier

FORMAT = 1


def ecrire(semestre: Semestre, bulletins: Sequence[Bulletin], sortie: Path) -> list[str]:
    """Renvoie les avis à donner à l'enseignant."""
    if (sortie / "notes.json").exists():
        raise ErreurAtelier(f"{sortie} contient les notes d'un devoir : changez --sortie.")
    pour_moodle, avis = moodle.composer(bulletins)
    contenu = {"format": FORMAT, "etudiants": list(map(_fiche, bulletins))}
    modifiables = {
        "bulletin.csv": en_csv(_feuille(semestre, bulletins)),
        "bulletin.json": json.dumps(contenu, indent=1, ensure_ascii=False).encode(errors="replace"),
        "moodle.csv": pour_moodle,
    }
    try:
        textes = dict(_pages(semestre, bulletins))
        return avis + sorties.ecrire(sortie, modifiables, textes, Memoire(sortie))
    except OSError as erreur:
        raise ErreurAtelier(
            f"Impossible d'écrire dans {sortie} ({erreur}) : fermez ses tables dans votre tableur, "
            "ou choisissez un autre dossier."
        ) from erreur


def _fiche(bulletin: Bulletin) -> dict[str, Any]:
    etudiant = bulletin.etudiant
    devoirs = [
        {
            "titre": case.devoir.titre,
            "coefficient": case.devoir.coefficient,
            "etat": case.retenu.etat,
            "note": case.note,
            "rattrape": case.retenu is case.rattrapage,
        }
        for case in bulletin.cases
    ]
    identite = {"etudiant": etudiant.nom, "courriel": etudiant.courriel, "numero": etudiant.numero}
    return identite | {"note": bulletin.note, "devoirs": devoirs}


def _feuille(semestre: Semestre, bulletins: Sequence[Bulletin]) -> Iterator[list[str]]:
    titres = [f"{d.titre} (× {nombre(d.coefficient)})" for d in semestre.devoirs]
    yield ["Étudiant", "Note sur 20", *titres, "Remarques", "Courriel", "Numéro"]
    for bulletin in bulletins:
        etudiant = bulletin.etudiant
        yield [
            etudiant.nom,
            "" if bulletin.note is None else nombre(bulletin.note),
            *(phrases.en_clair(case.retenu) for case in bulletin.cases),
            phrases.remarques(bulletin),
            etudiant.courriel,
            etudiant.numero,
        ]


def _pages(semestre: Semestre, bulletins: Sequence[Bulletin]) -> Iterator[tuple[str, bytes]]:
    dossiers = [Path(__file__).with_name("gabarits"), Path(pages.__file__).with_name("gabarits")]
    gabarits = pages.environnement().overlay(loader=jinja2.FileSystemLoader(dossiers))
    gabarit = gabarits.get_template("bulletin.html")
    adresses = pages.adresses_des_pages(bulletin.etudiant.nom for bulletin in bulletins)
    for adresse, bulletin in zip(adresses, bulletins, strict=True):
        page = gabarit.render(semestre=semestre, bulletin=bulletin, phrases=phrases)
        yield adresse, page.encode(errors="replace")
