"""`python autre_systeme.py win32 DOSSIER…` importe tous ces modules, privés de ce qui manque là-bas.

Seuls nos modules voient la différence : les bibliothèques installées sont celles de Linux.
"""

import builtins
import importlib
import sys
import traceback
import types
from pathlib import Path

SYSTEME, *DOSSIERS = sys.argv[1:]
LINUX = {
    "os": "O_PATH O_TMPFILE eventfd memfd_create pidfd_open pipe2 sched_getaffinity "
    "sched_setaffinity setns setresgid setresuid unshare waitid",
    "resource": "prlimit",
    "select": "epoll",
    "signal": "SIGPWR SIGRTMIN pidfd_send_signal sigtimedwait sigwaitinfo",
    "socket": "AF_NETLINK SOCK_CLOEXEC SO_PEERCRED",
}
UNIX = {
    "os": "O_CLOEXEC O_DIRECTORY O_NOFOLLOW O_NONBLOCK WNOHANG chown fork forkpty getegid geteuid "
    "getgid getloadavg getpgid getuid killpg mkfifo nice register_at_fork setpgid setsid sysconf "
    "uname wait wait4",
    "select": "POLLIN poll",
    "signal": "ITIMER_PROF ITIMER_REAL ITIMER_VIRTUAL SIGALRM SIGCHLD SIGHUP SIGKILL SIGPIPE SIGPROF "
    "SIGQUIT SIGSTOP SIGSYS SIGUSR1 SIGUSR2 SIGVTALRM SIGXCPU SIGXFSZ alarm pthread_kill setitimer",
    "socket": "AF_UNIX SCM_RIGHTS recv_fds send_fds",
}
WINDOWS = SYSTEME == "win32"
MODULES_UNIX = {"fcntl", "grp", "posix", "pty", "pwd", "readline", "resource", "termios", "tty"}


def _sans_libc(nom, *_, **__):
    raise OSError(f"ctypes.CDLL({nom!r}) n'existe pas sous {SYSTEME}")


def _appauvrir(module):
    nom, copie = module.__name__, types.ModuleType(module.__name__)
    absents = LINUX.get(nom, "").split() + UNIX.get(nom, "").split() * WINDOWS
    vars(copie).update({cle: valeur for cle, valeur in vars(module).items() if cle not in absents})
    remplaces = {
        "sys": {"platform": SYSTEME},
        "os": {"name": "nt" if WINDOWS else "posix"},
        "ctypes": {"CDLL": _sans_libc},
    }
    vars(copie).update(remplaces.get(nom, {}))
    return copie


def _importer(name, globals=None, locals=None, fromlist=(), level=0, vrai=builtins.__import__):
    notre = not level and str((globals or {}).get("__file__")).startswith(tuple(DOSSIERS))
    if notre and WINDOWS and name in MODULES_UNIX:
        raise ModuleNotFoundError(f"No module named {name!r}", name=name)
    module = vrai(name, globals, locals, fromlist, level)
    return _appauvrir(module) if notre and name in {*LINUX, *UNIX, "sys", "ctypes"} else module


builtins.__import__ = _importer
for dossier in map(Path, DOSSIERS):
    sys.path.insert(0, str(dossier.parent))
    for fichier in sorted(dossier.rglob("*.py")):
        parties = fichier.relative_to(dossier.parent).with_suffix("").parts
        if "gabarit_projet" in parties:  # il ne s'importe qu'une fois déposé dans un projet
            continue
        if parties[-1] not in ("__main__", "jupyter_server_config", "env"):  # on les exécute
            nom = ".".join(parties).removesuffix(".__init__")
            try:
                importlib.import_module(nom)
                print("importé", nom)
            except Exception:
                print("ÉCHEC", nom, traceback.format_exc(limit=-1).strip().replace("\n", " "))
