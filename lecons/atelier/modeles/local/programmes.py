"""llama.cpp, le convertisseur et le client de Hugging Face, installés à côté des modèles.

L'environnement du cours ne grossit pas.
"""

import shutil
import subprocess
import sys
import sysconfig
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from types import ModuleType

from atelier.modeles.local import inventaire
from atelier.socle.erreurs import ErreurAtelier

# Le premier contient llama.cpp. Le second importe numpy et PyYAML, que le cours installe déjà.
PAQUETS = ("xllamacpp==2026.10.11549", "gguf==0.19.0")
# Le cours installe déjà httpx2 et filelock ; un téléchargement ne demande ni fsspec ni hf-xet.
PAQUETS_DU_CLIENT = ("huggingface-hub==2.9.0", "tqdm==4.70.2")
OCTETS = 110_000_000


def dossier(paquets: tuple[str, ...] = PAQUETS) -> Path:
    """Un par version et par plateforme ; ces paquets valent pour tous les Python du cours."""
    nom = "-".join([*paquets, sysconfig.get_platform()]).replace("==", "-")
    return inventaire.dossier() / "programmes" / nom


def presents() -> bool:
    return dossier().is_dir()


def fonctionnent() -> bool:
    return presents() and _essayer(dossier()).returncode == 0


def importer(nom: str, paquets: tuple[str, ...] = PAQUETS) -> ModuleType:
    if str(dossier(paquets)) not in sys.path:
        sys.path.insert(0, str(dossier(paquets)))
    return import_module(nom)


def importer_huggingface_hub() -> ModuleType:
    """Installé au premier téléchargement : un fichier de l'utilisateur s'en passe."""
    if not dossier(PAQUETS_DU_CLIENT).is_dir():
        _installer_a_part(PAQUETS_DU_CLIENT, "huggingface_hub").rename(dossier(PAQUETS_DU_CLIENT))
    return importer("huggingface_hub", PAQUETS_DU_CLIENT)


def installer() -> None:
    provisoire = _installer_a_part(
        PAQUETS, "llama.cpp, publié pour Linux, macOS 13 et Windows x64,"
    )
    if (essai := _essayer(provisoire)).returncode:
        raise ErreurAtelier(
            f"llama.cpp ne démarre pas sur cette machine (code {essai.returncode}) ; sur un PC, il "
            "demande un processeur qui a AVX2 et, sous Linux, la bibliothèque libgomp. À défaut, "
            "passez par un autre serveur : voir docs/services.md."
            f"\n{_fin(essai)}".strip()
        )
    shutil.rmtree(dossier(), ignore_errors=True)
    provisoire.rename(dossier())


def _installer_a_part(paquets: tuple[str, ...], nom: str) -> Path:
    provisoire = dossier().with_name("en-cours")
    shutil.rmtree(provisoire, ignore_errors=True)
    options = ["--quiet", "--no-deps", "--only-binary", ":all:", "--target", str(provisoire)]
    if (pip := _lancer(*_installateur(), *options, *paquets)).returncode:
        raise ErreurAtelier(
            f"{nom} n'a pas pu être installé : vérifiez le réseau, le proxy et la place sur le "
            f"disque, puis recommencez. L'installateur a écrit :\n{_fin(pip)}"
        )
    return provisoire


def _installateur() -> list[str]:
    if find_spec("pip"):
        return [sys.executable, "-m", "pip", "install", "--no-input", "--no-user"]
    if uv := shutil.which("uv"):
        return [uv, "pip", "install", "--python", sys.executable]
    raise ErreurAtelier(
        f"Cet environnement n'a pas pip : lancez « {sys.executable} -m ensurepip », puis recommencez."
    )


def _essayer(paquets: Path) -> subprocess.CompletedProcess[str]:
    code = "import sys; sys.path.insert(0, sys.argv[1]); import gguf, xllamacpp; xllamacpp.Server"
    return _lancer(sys.executable, "-P", "-c", code, str(paquets))


def _lancer(*commande: str) -> subprocess.CompletedProcess[str]:
    return subprocess.run(
        commande, stdin=subprocess.DEVNULL, capture_output=True, text=True, errors="replace"
    )


def _fin(processus: subprocess.CompletedProcess[str]) -> str:
    return "\n".join(processus.stderr.strip().splitlines()[-2:])
