"""Les mécanismes qui sont des programmes : on leur confie la commande à lancer."""

import os

from . import Consigne


def bubblewrap(programme: str, consigne: Consigne) -> list[str]:
    """Un système de fichiers vide où seuls les chemins permis sont montés, sans réseau."""
    from . import seccomp

    filtre, entree = os.pipe()
    os.write(entree, seccomp.pour_bubblewrap(consigne).octets())
    os.close(entree)
    os.set_inheritable(filtre, True)

    commande = [programme, "--unshare-all", "--unshare-user", "--die-with-parent"]
    commande += ["--cap-drop", "ALL", "--seccomp", str(filtre), "--proc", "/proc", "--dev", "/dev"]
    commande += ["--bind", consigne.temporaire, "/dev/shm"]
    montages = dict.fromkeys(consigne.lecture, "--ro-bind")
    montages |= dict.fromkeys(consigne.ecriture, "--bind")
    for chemin in sorted(montages):  # Un dossier avant ce qu'il contient.
        commande += [montages[chemin], chemin, chemin]
    commande += ["--remount-ro", "/dev", "--remount-ro", "/"]
    return [*commande, "--chdir", consigne.dossier, "--"]


def sandbox_exec(programme: str, consigne: Consigne) -> list[str]:
    """Un profil de macOS qui refuse tout, sauf la consigne."""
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
        f'(allow file-read* file-map-executable (literal "/") {sous(consigne.lecture + systeme)})',
        f"(allow file-read* file-write* {sous([*consigne.ecriture, '/dev/null', '/dev/fd'])})",
    ]
    if consigne.boucle_locale:
        profil.append('(allow network-bind network-inbound (local ip "localhost:*"))')
        profil.append('(allow network-outbound (remote ip "localhost:*"))')
    return [programme, "-p", "\n".join(profil)]
