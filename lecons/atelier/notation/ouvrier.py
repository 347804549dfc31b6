"""Faire jouer des opérations dans le bac à sable, par un préchargeur ou, sans `fork`, par un Python neuf."""

import ast
import json
import os
import stat
import subprocess
import sys
import tempfile
from contextlib import suppress
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from atelier.bac_a_sable import (
    BacIndisponible,
    Politique,
    environnement_propre,
    essayer,
    mecanisme_en_vigueur,
    run_confined,
)
from atelier.bac_a_sable.politique import REGLAGE
from atelier.cours import Cours
from atelier.notation.noms import arbre
from atelier.originaux.reference import Reference
from atelier.socle.emplacements import PAQUET, installe_par_pip
from atelier.socle.reglages import reglage

MEMOIRE_MO = 900
DUREE_MAX = 900  # pour une copie qui aurait désarmé les délais de ses cellules
_JOURNAL_MAX = 2**22


@dataclass(frozen=True)
class Issue:
    journal: list[dict[str, Any]]
    code: int
    arret: str
    erreurs: str


@dataclass(frozen=True)
class Preparation:
    """Ce qu'il faut à un ouvrier pour jouer les copies d'une leçon."""

    lecon: str
    imports: list[str]
    politique: Politique
    fork: str  # le mécanisme du préchargeur ; vide pour la voie lente


def coeurs() -> int:
    """Huit au plus : chaque ouvrier peut demander près d'un gigaoctet."""
    permis = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return min(permis or 1, 8)


def choisir_fork(permis: bool) -> str:
    demande = reglage(REGLAGE, "auto").lower()
    permis = permis and hasattr(os, "fork")
    if permis and demande in ("auto", "landlock") and not essayer("landlock"):
        return "landlock"
    mecanisme = mecanisme_en_vigueur()
    if mecanisme.nom is None:
        raise BacIndisponible(f"Notation refusée : {mecanisme.description}. {mecanisme.remede}")
    return "aucun" if permis and mecanisme.nom == "aucun" else ""


def preparer(cours: Cours, reference: Reference, fork: str) -> Preparation:
    textes = [t for nom, t in reference.textes.items() if not nom.startswith("reponse-")]
    modules = filter(None, map(arbre, textes))
    noeuds = [n for m in modules for n in m.body if isinstance(n, ast.Import | ast.ImportFrom)]
    imports = list(dict.fromkeys(map(ast.unparse, noeuds)))
    dossiers = (cours.donnees(), cours.code, PAQUET.parent if installe_par_pip() else PAQUET)
    lecture = [str(dossier) for dossier in dossiers if dossier.is_dir()]
    environnement = {
        "MODEL": "faux",
        "MPLBACKEND": "agg",
        "PYTHONHASHSEED": "0",
        "PYTHONPATH": str(PAQUET.parent),
        "ATELIER_COURS": str(cours.racine),
        "ADK_DISABLE_LOAD_DOTENV": "1",
    }
    if any("bigquery_local" in texte for texte in textes):
        from atelier.bigquery_local import preparer_donnees

        boutique = preparer_donnees()
        lecture.append(str(boutique))
        environnement["ATELIER_CACHE"] = str(boutique.parent)
        imports.append("import atelier.bigquery_local.serveur")
    politique = Politique(
        lecture, environnement, MEMOIRE_MO, 128, boucle_locale=True, imbrication=True
    )
    return Preparation(reference.lecon.numero, imports, politique, fork)


class Ouvrier:
    """Joue une copie à la fois. Le préchargeur démarre à la première, et de nouveau s'il meurt."""

    def __init__(self, preparation: Preparation) -> None:
        self._preparation = preparation
        self._maison = tempfile.TemporaryDirectory(
            prefix="prechargeur-", ignore_cleanup_errors=True
        )
        self._prechargeur: subprocess.Popen[str] | None = None
        self._ferme = False

    def jouer(self, ordre: dict[str, Any]) -> Issue:
        if self._ferme:
            raise InterruptedError
        with tempfile.TemporaryDirectory(prefix="copie-", ignore_cleanup_errors=True) as dossier:
            Path(dossier, "ordre.json").write_text(json.dumps(ordre))
            fin = (
                self._par_le_prechargeur(dossier)
                if self._preparation.fork
                else self._a_neuf(dossier)
            )
            if self._ferme:
                raise InterruptedError
            return Issue(_lire_le_journal(Path(dossier, "journal.jsonl")), *fin)

    def fermer(self) -> None:
        """Arrête aussi la copie en cours : son gardien ne survit pas au préchargeur."""
        self._ferme = True
        if self._prechargeur:
            with suppress(OSError), self._prechargeur:
                self._prechargeur.kill()
        self._maison.cleanup()

    def _commande(self, dossier: str, **reglages: Any) -> list[str]:
        fichier = Path(dossier, "prechargeur.json")
        reglages |= {"lecon": self._preparation.lecon, "imports": self._preparation.imports}
        fichier.write_text(json.dumps(reglages))
        return [sys.executable, "-P", "-m", "atelier.notation.prechargeur", str(fichier)]

    def _a_neuf(self, dossier: str) -> tuple[int, str, str]:
        commande = self._commande(dossier)
        issue = run_confined(commande, dossier, DUREE_MAX, politique=self._preparation.politique)
        return issue.returncode, issue.arret, issue.stderr[-300:]

    def _par_le_prechargeur(self, dossier: str) -> tuple[int, str, str]:
        maison, politique = self._maison.name, self._preparation.politique
        journal = Path(maison, "erreurs.txt")
        if not self._prechargeur or self._prechargeur.poll() is not None:
            environnement = environnement_propre(maison) | dict(politique.environnement)
            environnement |= {REGLAGE: self._preparation.fork, "ATELIER_SANS_ENV": "1"}
            with journal.open("w") as erreurs:
                self._prechargeur = subprocess.Popen(
                    self._commande(maison, politique=asdict(politique)),
                    stdin=subprocess.PIPE,
                    stdout=subprocess.PIPE,
                    stderr=erreurs,
                    cwd=maison,
                    env=environnement,
                    text=True,
                    start_new_session=True,
                )
        assert self._prechargeur.stdin and self._prechargeur.stdout
        with suppress(OSError, ValueError):
            print(json.dumps([dossier, DUREE_MAX]), file=self._prechargeur.stdin, flush=True)
            code, arret, erreur = json.loads(self._prechargeur.stdout.readline())
            return code, arret, erreur
        self._prechargeur.kill()
        return self._prechargeur.wait(), "gardien", journal.read_text(errors="replace")[-300:]


def _lire_le_journal(fichier: Path) -> list[dict[str, Any]]:
    """La copie a pu mettre à sa place un lien, un tube ou n'importe quoi."""
    lignes = []
    with suppress(OSError, ValueError, RecursionError):
        if stat.S_ISREG(fichier.lstat().st_mode):
            with fichier.open("rb") as flux:
                for ligne in flux.read(_JOURNAL_MAX).splitlines():
                    lignes.append(json.loads(ligne))
    return [ligne for ligne in lignes if isinstance(ligne, dict)]
