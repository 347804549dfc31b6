"""Exécute une leçon sur le faux modèle, et garde ses sorties tant que rien de ce qu'elle lit ne change."""

import hashlib
import json
import os
import re
import sys
import tempfile
from pathlib import Path
from typing import Any

import nbformat
from jupyter_client.kernelspec import KernelSpecManager
from jupyter_client.manager import AsyncKernelManager
from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError, CellTimeoutError, DeadKernelError

from atelier.socle.erreurs import ErreurAtelier
from atelier.socle.fichiers import ecrire_sans_risque

Cellule = dict[str, Any]
# Le noyau ne reçoit rien d'autre : ni clé, ni projet, ni choix de modèle.
TRANSMISES = ("PATH", "HOME", "LANG", "LC_ALL", "SYSTEMROOT", "USERPROFILE", "ATELIER_BAC_A_SABLE")
LUS = ("lecons/atelier", "lecons/cours", "donnees", "solutions/agents")


def empreinte_du_cours(racine: Path) -> str:
    """Celle de tout ce dont une sortie peut dépendre, hors le code de sa leçon."""
    fichiers = [f for dossier in LUS for f in sorted((racine / dossier).rglob("*")) if f.is_file()]
    somme = hashlib.sha256(Path(__file__).read_bytes() + sys.version.encode())
    for fichier in [*racine.glob("requirements.txt"), *fichiers]:
        if not {"__pycache__", ".adk", ".ipynb_checkpoints"} & set(fichier.parts):
            somme.update(fichier.relative_to(racine).as_posix().encode() + fichier.read_bytes())
    return somme.hexdigest()


def executer(nom: str, notebook: bytes, racine: Path, cache: Path, empreinte: str) -> list[Cellule]:
    """Les cellules de la leçon, avec leurs sorties. Changer sa prose ne la réexécute pas."""
    cellules = nbformat.reads(notebook.decode(), 4).cells
    codes = [cellule for cellule in cellules if cellule.cell_type == "code"]
    cle = hashlib.sha256(json.dumps([empreinte, codes]).encode()).hexdigest()[:16]
    fichier = cache / f"{nom}-{cle}.json"
    if not fichier.is_file():
        print(f"Exécution de {nom}…", flush=True)
        sorties = _sorties(nom, codes, racine, cache)
        for perime in cache.glob(f"{nom}-*.json"):
            perime.unlink()
        ecrire_sans_risque(fichier, json.dumps(sorties).encode())
    for cellule, sorties in zip(codes, json.loads(fichier.read_bytes()), strict=True):
        cellule["outputs"] = sorties
    return cellules


def _sorties(nom: str, codes: list[Cellule], racine: Path, cache: Path) -> list[Any]:
    with tempfile.TemporaryDirectory(prefix="site-", ignore_cleanup_errors=True) as provisoire:
        dossier = Path(provisoire)
        environnement = {nom: os.environ[nom] for nom in TRANSMISES if nom in os.environ} | {
            "MODEL": "faux",
            "ATELIER_COURS": str(racine),
            "ATELIER_DOSSIER": str(dossier / "mon_travail"),
            "ATELIER_CACHE": str(cache),
            "ATELIER_BIGQUERY": "local",
            "ATELIER_SANS_ENV": "1",
            "ADK_DISABLE_LOAD_DOTENV": "1",
            "NO_GCE_CHECK": "true",
            "IPYTHONDIR": str(dossier / "ipython"),
            "TMPDIR": provisoire,
        }
        gestion = AsyncKernelManager(kernel_spec_manager=KernelSpecManager(kernel_dirs=[]))
        if os.name == "posix" and len(provisoire) < 80:  # sans port à disputer
            gestion.transport, gestion.ip = "ipc", str(dossier / "noyau")
        client = NotebookClient(
            nbformat.v4.new_notebook(cells=codes),
            km=gestion,
            timeout=600,
            startup_timeout=300,
            skip_cells_with_tag="",  # une cellule qui demande un vrai service dit qu'elle est sautée
            coalesce_streams=True,
            store_widget_state=False,
        )
        try:
            client.execute(cwd=str(racine / "lecons"), env=environnement, cleanup_kc=True)
        except (CellExecutionError, CellTimeoutError, DeadKernelError) as erreur:
            raise ErreurAtelier(
                f"{erreur}\nLa leçon {nom} ne s'exécute pas jusqu'au bout : "
                f"voyez « atelier verifier {nom[:2]} »."
            ) from None
    abreges = {dossier / "mon_travail": "…/mon_travail", dossier: "…/tmp"} | chemins_locaux(racine)
    return [abreger(cellule["outputs"], abreges) for cellule in codes]


def chemins_locaux(racine: Path) -> dict[Path, str]:
    """Les dossiers propres à cette machine, et ce que le site écrit à leur place."""
    chemins = {
        Path.home(): "~",
        Path(sys.base_prefix): "…/python",
        Path(sys.prefix): "…/.venv",
        racine: "…",
    }
    communs = (Path("/"), Path("/usr"), Path("/usr/local"))
    return {chemin: abrege for chemin, abrege in chemins.items() if chemin not in communs}


def motif_de(chemin: Path) -> str:
    """Ce dossier, et non un autre qui commence ou finit comme lui."""
    graphies = sorted({str(chemin), str(chemin.resolve())}, key=len, reverse=True)
    return rf"(?:(?<![\w.-])|(?<=\\n))(?:{'|'.join(map(re.escape, graphies))})(?![\w-])"


def abreger(valeur: Any, abreges: dict[Path, str]) -> Any:
    match valeur:
        case str():
            for chemin in sorted(abreges, key=lambda chemin: -len(str(chemin))):
                valeur = re.sub(motif_de(chemin), abreges[chemin], valeur)
        case list():
            return [abreger(element, abreges) for element in valeur]
        case dict():
            return {
                cle: element if cle == "image/png" else abreger(element, abreges)
                for cle, element in valeur.items()
            }
    return valeur
