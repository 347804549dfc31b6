"""Un JupyterHub pour une classe, sur un serveur Linux : un compte Unix par étudiant.

ATELIER_DEPOT   le dépôt git que tirent les étudiants (obligatoire)
ATELIER_GROUPE  le groupe Unix dont les membres peuvent se connecter (« atelier »)
ATELIER_LECON   le notebook qui s'ouvre à la connexion (la première leçon du dépôt)
ATELIER_PARE_FEU  « non » laisse chacun joindre les serveurs des autres : voir pare_feu.py
"""

import os
import pwd
import runpy
import shlex
import subprocess
import sys
from pathlib import Path
from typing import Any
from urllib.parse import unquote

from atelier.cli.ouvrir import AMORCE, CONFIGURATION
from atelier.cours import Cours, catalogue

c = get_config()  # noqa: F821
ICI, PREFIXE = Path(__file__).resolve().parent, Path(sys.prefix)
DEPOT = os.environ.get("ATELIER_DEPOT") or sys.exit(
    "Indiquez dans ATELIER_DEPOT le dépôt git du cours, par exemple /srv/atelier/cours.git."
)
LOCAL = unquote(DEPOT.removeprefix("file://")).rstrip("/")

# Le hub n'écoute qu'en local : placez devant lui un serveur qui parle HTTPS.
c.JupyterHub.bind_url = "http://127.0.0.1:8000"
c.ConfigurableHTTPProxy.command = [str(PREFIXE / "bin" / "configurable-http-proxy")]
c.JupyterHub.authenticator_class = "pam"
c.PAMAuthenticator.allowed_groups = {os.environ.get("ATELIER_GROUPE", "atelier")}
# Retirer un étudiant du groupe doit suffire à lui fermer le hub.
c.Authenticator.allow_existing_users = False


def fermer_aux_autres(serveur: Any) -> None:
    compte = pwd.getpwnam(serveur.user.name)
    # Debian crée des dossiers personnels que tous peuvent lire, copies et `.env` compris.
    Path(compte.pw_dir).chmod(0o700)
    if os.environ.get("ATELIER_PARE_FEU") != "non":
        runpy.run_path(str(ICI / "pare_feu.py"))["isoler"](compte.pw_uid)


def premiere_lecon() -> str:
    """Un dépôt distant ou nu ne se lit pas d'ici : c'est alors celle du cours livré."""
    lecons = catalogue.lire(Cours(Path(LOCAL)).code / "catalogue") if LOCAL.startswith("/") else []
    return lecons[0].nom if lecons else "00_prise_en_main"


def regler_git() -> Path:
    """Un « git pull » fusionne ligne à ligne : notre pilote le fait cellule par cellule."""
    fichier = ICI / "gitconfig"
    pilote = f"{shlex.quote(sys.executable)} -m atelier.installation.fusion %O %A %B"
    fichier.write_text("[include]\n\tpath = /etc/gitconfig\n", encoding="utf-8")
    reglages = [
        ("core.attributesFile", str(ICI / "gitattributes")),
        ("merge.atelier.driver", pilote),
    ]
    # Git se méfie d'un dépôt local qui appartient à un autre compte : celui-ci est au formateur.
    if LOCAL.startswith("/"):
        reglages += [("safe.directory", LOCAL), ("safe.directory", f"{LOCAL}/.git")]
    for cle, valeur in reglages:
        subprocess.run(["git", "config", "--file", fichier, "--add", cle, valeur], check=True)
    fichier.chmod(0o644)
    return fichier


c.Spawner.pre_spawn_hook = fermer_aux_autres
c.Spawner.cmd = [str(PREFIXE / "bin" / "jupyterhub-singleuser")]
c.Spawner.default_url = runpy.run_path(str(ICI / "lien.py"))["tirage"](
    DEPOT, os.environ.get("ATELIER_LECON") or premiere_lecon()
)
c.Spawner.http_timeout = c.Spawner.start_timeout = 180  # toute la classe arrive à la même minute
c.Spawner.environment = {
    "PATH": f"{PREFIXE / 'bin'}:/usr/local/bin:/usr/bin:/bin",
    "LANG": "C.UTF-8",
    "JUPYTER_CONFIG_PATH": f"{CONFIGURATION}:{ICI}",
    "PYTHONSTARTUP": str(AMORCE),
    "JUPYTER_PREFER_ENV_PATH": "1",
    "GIT_CONFIG_SYSTEM": str(regler_git()),
    "ATELIER_CACHE": str(PREFIXE / "cache"),
    "NO_GCE_CHECK": "true",
}

c.JupyterHub.services = [
    {
        "name": "veille",
        "command": [sys.executable, "-m", "jupyterhub_idle_culler", "--timeout=7200"],
    }
]
c.JupyterHub.load_roles = [
    {
        "name": "veille",
        "scopes": ["list:users", "read:users:activity", "read:servers", "delete:servers"],
        "services": ["veille"],
    }
]
