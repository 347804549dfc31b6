"""Le temps d'`atelier bulletin` croît comme la classe, et pas plus vite."""

import contextlib
import io
import json
import random
import tempfile
import time
from pathlib import Path

from atelier.cli import main as atelier

EFFECTIFS = (60, 600, 6000)
DEVOIRS, REPETITIONS = 12, 3
RAPPORT_MAX = 1.5  # du coût d'un étudiant, d'un effectif au suivant


def _fiche(rang: int, devoir: int, alea: random.Random) -> dict[str, object]:
    """Un étudiant sur dix a un homonyme. Un devoir sur trois ne connaît les autres que de nom."""
    homonyme = rang % 20 < 2
    nom, courriel = f"Camille Fictif{rang - rang % 20 * homonyme}", f"e{rang}@example.org"
    return {
        "etudiant": f"{nom} ({courriel})" if homonyme else nom,
        "courriel": courriel if homonyme or devoir % 3 else "",
        "numero": "",
        "note": alea.randint(0, 40) / 2,
    }


def _semestre(dossier: Path, effectif: int) -> Path:
    alea, tables = random.Random(0), []
    for devoir in range(DEVOIRS):
        fiches = [_fiche(rang, devoir, alea) for rang in range(effectif)]
        (dossier / f"tp{devoir}").mkdir()
        notes = {"format": 1, "absents": [], "copies": [], "etudiants": fiches}
        (dossier / f"tp{devoir}" / "notes.json").write_text(json.dumps(notes), encoding="utf-8")
        tables.append(f'[[devoir]]\nnotes = "tp{devoir}"\n')
    (dossier / "semestre.toml").write_text("".join(tables), encoding="utf-8")
    return dossier / "semestre.toml"


def _chronometrer(fichier: Path, sortie: Path, effectif: int) -> float:
    debut = time.process_time()
    with contextlib.redirect_stdout(io.StringIO()) as dit:
        atelier(["bulletin", str(fichier), "--sortie", str(sortie)])
    assert f"notés : {effectif} sur {effectif}." in dit.getvalue(), dit.getvalue()
    return time.process_time() - debut


def main() -> bool:
    print(f"{DEVOIRS} devoirs fictifs ; secondes de processeur, au mieux de {REPETITIONS} essais :")
    couts = []
    for effectif in EFFECTIFS:
        with tempfile.TemporaryDirectory() as provisoire:
            fichier = _semestre(Path(provisoire), effectif)
            sorties = (Path(provisoire, f"bulletin{n}") for n in range(REPETITIONS))
            duree = min(_chronometrer(fichier, sortie, effectif) for sortie in sorties)
        couts.append(duree / effectif)
        ligne = f"  {effectif:5} étudiants {duree:6.2f} s, soit {1000 * couts[-1]:.2f} ms chacun"
        print(ligne.replace(".", ","))
    return all(apres < RAPPORT_MAX * avant for avant, apres in zip(couts, couts[1:], strict=False))
