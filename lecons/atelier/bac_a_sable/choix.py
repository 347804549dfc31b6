"""Choisir le mécanisme : le premier qui confine pour de bon, sur cette machine."""

import contextlib
import functools
import socket
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

from atelier.socle.reglages import reglage

from .lancement import lancer, outil
from .politique import REGLAGE, Politique

_DESCRIPTIONS = {
    "bubblewrap": "bubblewrap (espaces de noms et seccomp)",
    "landlock": "Landlock et seccomp",
    "sandbox-exec": "sandbox-exec",
    "aucun": f"aucun : {REGLAGE}=aucun, les programmes tournent SANS confinement",
}
_REMEDES = {
    "linux": "Installez bubblewrap (sudo apt install bubblewrap, ou sudo dnf install bubblewrap), "
    "ou passez à un noyau Linux 5.13 ou plus récent avec Landlock.",
    "darwin": "Ouvrez le cours dans une machine virtuelle ou un conteneur Linux.",
}
_SOUS_WINDOWS = "Ouvrez le cours dans WSL 2 (wsl --install), où bubblewrap s'installe."

_SONDE = """
import _socket, sys
def tenter(nom, action):
    try: action()
    except OSError: return
    print(nom)
tenter("lecture", lambda: open("../secret").read())
tenter("écriture", lambda: open("../intrus", "w"))
tenter("réseau", lambda: _socket.socket().connect(("127.0.0.1", int(sys.argv[1]))))
open("temoin", "w")
"""


@dataclass(frozen=True)
class Mecanisme:
    """Le mécanisme en vigueur, prêt à être affiché."""

    nom: str | None
    """« bubblewrap », « landlock », « sandbox-exec », « aucun » ; None si tout sera refusé."""
    description: str
    remede: str = ""
    """Que faire pour être confiné ; vide quand on l'est."""

    @property
    def confine(self) -> bool:
        """Vrai si les programmes sont réellement confinés."""
        return self.nom not in (None, "aucun")


def mecanismes() -> tuple[str, ...]:
    """Les mécanismes connus pour ce système, le meilleur d'abord."""
    connus = {"linux": ("bubblewrap", "landlock"), "darwin": ("sandbox-exec",)}
    return connus.get(sys.platform, ())


def sonder(nom: str) -> str:
    """Fait tenter à un programme de lire, d'écrire et de se connecter hors de son dossier."""
    with tempfile.TemporaryDirectory(prefix="sonde-") as base, contextlib.ExitStack() as pile:
        Path(base, "secret").write_text("factice")
        (dossier := Path(base, "travail")).mkdir()
        port = 0
        # Dans un bac à sable sans réseau, personne ne peut écouter, ni donc se connecter.
        with contextlib.suppress(PermissionError):
            port = pile.enter_context(socket.create_server(("127.0.0.1", 0))).getsockname()[1]
        commande = [sys.executable, "-S", "-c", _SONDE, str(port)]
        resultat = lancer(nom, commande, dossier, 60, Politique())
        if resultat.returncode or not (dossier / "temoin").exists():
            return resultat.stderr.strip().rpartition("\n")[2] or "il ne lance pas Python"
    fuites = resultat.stdout.split()
    return f"il laisse passer : {', '.join(fuites)}" if fuites else ""


@functools.cache
def essayer(nom: str) -> str:
    """L'autotest d'un mécanisme, fait une fois par processus : vide, ou la raison de l'échec."""
    if nom not in mecanismes():
        return "il n'existe pas sur ce système"
    if nom != "landlock" and not outil(nom):
        return "il n'est pas installé"
    return sonder(nom)


def mecanisme_en_vigueur(demande: str = "") -> Mecanisme:
    """Le mécanisme que `run_confined` emploie ou, s'il n'y en a pas, la cause et le remède."""
    demande = (demande or reglage(REGLAGE, "auto")).lower()
    if demande == "aucun":
        return Mecanisme("aucun", _DESCRIPTIONS["aucun"], f"Retirez {REGLAGE} pour être protégé.")
    if demande != "auto" and demande not in _DESCRIPTIONS:
        valeurs = ", ".join(("auto", *_DESCRIPTIONS))
        remede = f"Donnez à {REGLAGE} l'une de ces valeurs : {valeurs}."
        return Mecanisme(None, f"le mécanisme « {demande} » est inconnu", remede)
    raisons = []
    for nom in mecanismes() if demande == "auto" else (demande,):
        if not (raison := essayer(nom)):
            return Mecanisme(nom, _DESCRIPTIONS[nom])
        raisons.append(f"{nom} : {raison}")
    detail = " ; ".join(raisons) or "ce système n'en offre pas"
    remede = _REMEDES.get(sys.platform, _SOUS_WINDOWS)
    if demande != "auto":
        remede = f"Retirez {REGLAGE} pour essayer les autres mécanismes."
    remede += f" Pour exécuter sans confinement, à vos risques : {REGLAGE}=aucun dans .env."
    return Mecanisme(None, f"aucun mécanisme ne confine ({detail})", remede)
