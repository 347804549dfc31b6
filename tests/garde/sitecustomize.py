"""Chargé par chaque Python des tests : refuse et note toute adresse hors de la boucle locale."""

import sys


def _garder(evenement, arguments):
    if evenement in ("socket.connect", "socket.sendto", "socket.sendmsg"):
        hote = arguments[1][0] if isinstance(arguments[1], tuple) else None
    elif evenement in ("socket.getaddrinfo", "socket.gethostbyname"):
        hote = arguments[0]
    else:
        return
    import ipaddress
    import os

    hote = hote.decode() if isinstance(hote, bytes) else hote
    if not isinstance(hote, str) or hote in ("", "localhost"):
        return
    try:
        if ipaddress.ip_address(hote).is_loopback:
            return
    except ValueError:
        pass
    if journal := os.environ.get("GARDE_JOURNAL"):
        with open(journal, "a", encoding="utf-8") as fichier:
            print(evenement, hote, file=fichier)
    raise OSError(f"Les tests ne sortent pas de la machine : {hote} est refusé.")


sys.addaudithook(_garder)
sys.garde_reseau = True
