"""`atelier noter` contre `nbgrader autograde`, sur les mêmes copies et les mêmes cœurs."""

import json
import os
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path

import psutil

from atelier.bac_a_sable import mecanisme_en_vigueur
from atelier.distribution.edition import composer
from atelier.notation.listes import lire_bareme
from atelier.notation.ouvrier import choisir_fork, coeurs
from bancs import _classe
from scripts import pair_nbgrader

LECON = "02"
CLASSE, AMPHI, ECHANTILLON = 100, 1000, 20


def _nous(dossier: Path, copies: dict[str, bytes]) -> tuple[float, dict[str, float], float]:
    """La durée de la commande entière, les points, et le pic de mémoire d'un ouvrier, en Mo."""
    (dossier / "copies").mkdir(parents=True)
    for etudiant, contenu in copies.items():
        (dossier / "copies" / f"{etudiant}.ipynb").write_bytes(contenu)
    commande = [sys.executable, "-m", "atelier", "noter", "copies", "--sortie", "notes"]
    debut, pic = time.perf_counter(), 0
    processus = psutil.Popen(commande, cwd=dossier, stdout=subprocess.DEVNULL)
    while processus.poll() is None:
        with suppress(psutil.Error):
            for ouvrier in processus.children():
                famille = [ouvrier, *ouvrier.children(recursive=True)]
                pic = max(pic, sum(membre.memory_info().rss for membre in famille))
            processus.wait(0.5)
    duree = time.perf_counter() - debut
    notes = json.loads((dossier / "notes" / "notes.json").read_bytes())["copies"]
    points = {c["etudiant"]: sum(e["points"] for e in c["exercices"].values()) for c in notes}
    return duree, points, pic / 2**20


def _nbgrader(
    dossier: Path, sujet: Path, copies: dict[str, bytes]
) -> tuple[float, dict[str, float]]:
    """nbgrader note une copie à la fois : il a donc droit à un processus par cœur, comme nous."""
    cours = [dossier / str(rang) for rang in range(coeurs())]
    parts = [dict(list(copies.items())[rang :: len(cours)]) for rang in range(len(cours))]
    with ThreadPoolExecutor(len(cours)) as fils:
        list(fils.map(pair_nbgrader.preparer, cours, [sujet] * len(cours), parts))
        debut = time.perf_counter()
        list(fils.map(pair_nbgrader.noter, cours))
        duree = time.perf_counter() - debut
        notes = list(fils.map(pair_nbgrader.notes, cours))
    return duree, {etudiant: note[0] for part in notes for etudiant, note in part.items()}


def _dire(phrase: str) -> None:
    print(phrase.replace(".", ","), flush=True)


def main() -> bool:
    pair_nbgrader.installer()
    edition = composer([LECON], True, lire_bareme(None))
    nom = f"{edition.lecons[0].nom}.ipynb"
    contenu = edition.fichiers[f"lecons/{nom}"]
    fictives = {f"e{r:04}": c for r, c in enumerate(_classe.copies(json.loads(contenu), AMPHI))}

    def premieres(nombre: int) -> dict[str, bytes]:
        return {etudiant: copie for etudiant, (copie, _) in list(fictives.items())[:nombre]}

    bac = choisir_fork(True) or mecanisme_en_vigueur().nom
    print(
        f"Leçon {LECON}, copies fictives toutes différentes, {coeurs()} cœurs, bac à sable : {bac}."
    )
    with tempfile.TemporaryDirectory() as provisoire:
        dossier = Path(provisoire)
        os.environ["ATELIER_DOSSIER"] = str(dossier / "travail")
        (dossier / nom).write_bytes(contenu)
        duree, points, pic = _nous(dossier / "classe", premieres(CLASSE))
        _dire(f"atelier noter, {CLASSE} copies : {duree:.1f} s")
        echantillon, les_siens = _nbgrader(
            dossier / "nbgrader", dossier / nom, premieres(ECHANTILLON)
        )
        pair = echantillon * CLASSE / ECHANTILLON
        _dire(
            f"nbgrader autograde, échantillon de {ECHANTILLON} copies : {echantillon:.1f} s, "
            f"soit {pair:.0f} s pour {CLASSE}"
        )
        longue, tous, pic_long = _nous(dossier / "amphi", premieres(AMPHI))
        _dire(f"atelier noter, {AMPHI} copies : {longue:.1f} s")
    accords = sum(points[etudiant] == note for etudiant, note in les_siens.items())
    justes = sum(tous[etudiant] == merites for etudiant, (_, merites) in fictives.items())
    pic = max(pic, pic_long)
    objectifs = {
        f"{pair / duree:.1f} fois plus vite que nbgrader (objectif : 15)": pair / duree >= 15,
        f"mêmes notes que nbgrader : {accords} sur {ECHANTILLON}": accords == ECHANTILLON,
        f"notes attendues : {justes} sur {AMPHI}": justes == AMPHI,
        f"{AMPHI} copies en {longue / duree:.1f} fois le temps de {CLASSE} (objectif : 11)": longue
        <= 11 * duree,
        f"{pic:.0f} Mo par ouvrier, pages partagées recomptées (objectif : 1000)": 0 < pic < 1000,
    }
    for phrase, atteint in objectifs.items():
        _dire(f"{'✓' if atteint else '✗'} {phrase}")
    return all(objectifs.values())
