"""llama.cpp et le convertisseur, installés à côté des modèles : l'environnement ne grossit pas."""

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
OCTETS = 110_000_000


def dossier() -> Path:
    """Un par version et par plateforme ; ces paquets valent pour tous les Python du cours."""
    nom = "-".join([*PAQUETS, sysconfig.get_platform()]).replace("==", "-")
    return inventaire.dossier() / "programmes" / nom


def presents() -> bool:
    return dossier().is_dir()


def fonctionnent() -> bool:
    return presents() and _essayer(dossier()).returncode == 0


def importer(nom: str) -> ModuleType:
    if str(dossier()) not in sys.path:
        sys.path.insert(0, str(dossier()))
    return import_module(nom)


def installer() -> None:
    provisoire = dossier().with_name("en-cours")
    shutil.rmtree(provisoire, ignore_errors=True)
    options = ["--quiet", "--no-deps", "--only-binary", ":all:", "--target", str(provisoire)]
    if (pip := _lancer(*_installateur(), *options, *PAQUETS)).returncode:
        raise ErreurAtelier(
            "llama.cpp n'a pas pu être installé : vérifiez le réseau, le proxy et la place sur le "
            "disque, puis relancez la commande. Il existe pour Linux, macOS 13 et Windows x64. "
            f"L'installateur a écrit :\n{_fin(pip)}"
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
