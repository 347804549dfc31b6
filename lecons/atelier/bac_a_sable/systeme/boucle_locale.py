"""Une boucle locale à soi, sous Landlock.

Landlock filtre des ports, pas des adresses. C'est donc le gardien qui fabrique chaque socket
du programme : il l'attache à l'interface `lo`, d'où rien ne sort de la machine, et lui fait
choisir ses ports dans une plage réservée, la seule que Landlock autorise.
"""

import contextlib
import errno
import os
import socket
import struct
import sys

if sys.platform != "win32":
    import fcntl

_RECEVOIR, _REPONDRE, _DONNER = 0xC0502100, 0xC0182101, 0x40182103
_DONNER_ET_REPONDRE = 2
_IP_LOCAL_PORT_RANGE = 51
_LARGEUR = 256
_SOCK_DIAG, _PAR_FAMILLE, _TOUT_LISTER, _TERMINE, _EN_ECOUTE = 4, 20, 0x301, 3, 1 << 10


def _demander_au_noyau(famille: int) -> set[int]:
    """Les ports en écoute, par sock_diag : /proc parcourt toutes les connexions, en 15 ms."""
    demande = struct.pack("=IHH8xBB2xI48x", 72, _PAR_FAMILLE, _TOUT_LISTER, famille, 6, _EN_ECOUTE)
    ports: set[int] = set()
    with socket.socket(socket.AF_NETLINK, socket.SOCK_DGRAM, _SOCK_DIAG) as prise:
        prise.send(demande)
        while True:
            reponse = prise.recv(65536)
            while reponse:
                taille, genre, erreur = struct.unpack_from("=IH10xi", reponse)
                if genre == _TERMINE and not erreur:
                    return ports
                if genre != _PAR_FAMILLE:
                    raise OSError("ce noyau ne liste pas ses sockets")
                ports.add(int.from_bytes(reponse[20:22], "big"))
                reponse = reponse[(taille + 3) & ~3 :]


def _ports_en_ecoute() -> set[int]:
    with contextlib.suppress(OSError):
        return _demander_au_noyau(socket.AF_INET) | _demander_au_noyau(socket.AF_INET6)
    ports = set()
    for table in ("/proc/net/tcp", "/proc/net/tcp6"):
        with contextlib.suppress(OSError), open(table) as lignes:
            for champs in map(str.split, lignes):
                if champs[3] == "0A":
                    ports.add(int(champs[1].rpartition(":")[2], 16))
    return ports


class BoucleLocale:
    """Créé avant le `fork` : l'enfant appelle `deposer`, le gardien `ouvrir` puis `servir`."""

    def __init__(self) -> None:
        self._cote_gardien, self._cote_enfant = socket.socketpair()
        self._verrou = socket.socket(socket.AF_UNIX)
        self.plage = self._reserver()

    def _reserver(self) -> range:
        with open("/proc/sys/net/ipv4/ip_local_port_range") as fichier:
            bas, haut = map(int, fichier.read().split())
        occupes = _ports_en_ecoute()
        debuts = range(bas, haut - _LARGEUR, _LARGEUR)
        # Ne pas toujours partir de la première : ses ports sortent à peine de TIME_WAIT.
        for rang in range(len(debuts)):
            debut = debuts[(os.getpid() + rang) % len(debuts)]
            plage = range(debut, debut + _LARGEUR)
            if occupes.isdisjoint(plage):
                with contextlib.suppress(OSError):
                    self._verrou.bind(f"\0atelier-ports-{debut}")
                    return plage
        raise OSError("aucune plage de ports n'est libre pour la boucle locale")

    def deposer(self, descripteur: int) -> None:
        """Remet au gardien le descripteur du filtre, et n'en garde rien."""
        socket.send_fds(self._cote_enfant, [b"."], [descripteur])
        os.close(descripteur)
        for prise in (self._cote_enfant, self._cote_gardien, self._verrou):
            prise.close()

    def ouvrir(self) -> list[int]:
        """Le descripteur à surveiller ; rien si l'enfant a échoué avant de le déposer."""
        self._cote_enfant.close()
        return socket.recv_fds(self._cote_gardien, 1, 1)[1]

    def servir(self, descripteur: int) -> None:
        """Répond à un appel de `socket(AF_INET, …)`."""
        demande = bytearray(80)
        with contextlib.suppress(OSError):  # Le demandeur a pu mourir entre-temps.
            fcntl.ioctl(descripteur, _RECEVOIR, demande)
            numero, genre, protocole = struct.unpack("=Q32xQQ24x", demande)
            try:
                with self._fabriquer(genre, protocole) as prise:
                    options = os.O_CLOEXEC if genre & socket.SOCK_CLOEXEC else 0
                    don = (numero, _DONNER_ET_REPONDRE, prise.fileno(), 0, options)
                    fcntl.ioctl(descripteur, _DONNER, struct.pack("=QIIII", *don))
            except OSError as erreur:
                refus = struct.pack("=QqiI", numero, 0, -(erreur.errno or errno.EPERM), 0)
                fcntl.ioctl(descripteur, _REPONDRE, refus)

    def _fabriquer(self, genre: int, protocole: int) -> socket.socket:
        if genre & 0xF != socket.SOCK_STREAM or protocole not in (0, socket.IPPROTO_TCP):
            raise OSError(errno.EPERM, "TCP seulement")
        prise = socket.socket(socket.AF_INET, socket.SOCK_STREAM)
        prise.setblocking(not genre & socket.SOCK_NONBLOCK)
        prise.setsockopt(socket.SOL_SOCKET, socket.SO_BINDTODEVICE, b"lo")
        # Absente avant Linux 6.3, où Landlock ne filtre de toute façon pas les ports.
        with contextlib.suppress(OSError):
            bornes = struct.pack("=I", self.plage[-1] << 16 | self.plage[0])
            prise.setsockopt(socket.IPPROTO_IP, _IP_LOCAL_PORT_RANGE, bornes)
        return prise
