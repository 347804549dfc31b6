"""Les mécanismes qui sont des programmes : on leur confie la commande à lancer."""

import os

from . import Confinement


def bubblewrap(programme: str, confinement: Confinement) -> list[str]:
    """Un système de fichiers vide où seuls les chemins permis sont montés, sans réseau."""
    from . import seccomp

    filtre, entree = os.pipe()
    os.write(entree, seccomp.pour_bubblewrap(confinement).octets())
    os.close(entree)
    os.set_inheritable(filtre, True)

    commande = [programme, "--unshare-all", "--unshare-user", "--die-with-parent"]
    commande += ["--cap-drop", "ALL", "--seccomp", str(filtre), "--proc", "/proc", "--dev", "/dev"]
    commande += ["--bind", confinement.temporaire, "/dev/shm"]
    montages = dict.fromkeys(confinement.lecture, "--ro-bind")
    montages |= dict.fromkeys(confinement.ecriture, "--bind")
    for chemin in sorted(montages):  # Un dossier avant ce qu'il contient.
        commande += [montages[chemin], chemin, chemin]
    commande += ["--remount-ro", "/dev", "--remount-ro", "/"]
    return [*commande, "--chdir", confinement.dossier, "--"]


def sandbox_exec(programme: str, confinement: Confinement) -> list[str]:
    """Un profil de macOS qui refuse tout, sauf le confinement."""
    import json

    def sous(chemins: list[str]) -> str:
        reels = (json.dumps(os.path.realpath(chemin), ensure_ascii=False) for chemin in chemins)
        return " ".join(f"(subpath {chemin})" for chemin in reels)

    systeme = ["/System/Library", "/System/Volumes/Preboot", "/Library/Frameworks"]
    systeme += ["/opt/homebrew/Cellar", "/opt/homebrew/opt", "/usr/local/Cellar"]
    systeme += ["/private/var/db/dyld", "/private/var/db/timezone", "/dev/urandom", "/dev/random"]
    profil = [
        "(version 1) (deny default)",
        "(allow process-fork process-exec file-read-metadata)",
        '(allow sysctl-read (sysctl-name-prefix "hw.") (sysctl-name-prefix "kern.os")',
        '  (sysctl-name "kern.hostname" "kern.version"))',
        "(allow signal process-info* (target same-sandbox))",
        f'(allow file-read* file-map-executable (literal "/") {sous(confinement.lecture + systeme)})',
        f"(allow file-read* file-write* {sous([*confinement.ecriture, '/dev/null', '/dev/fd'])})",
    ]
    if confinement.boucle_locale:
        profil.append('(allow network-bind network-inbound (local ip "localhost:*"))')
        profil.append('(allow network-outbound (remote ip "localhost:*"))')
    return [programme, "-p", "\n".join(profil)]
