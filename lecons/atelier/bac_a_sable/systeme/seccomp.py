"""seccomp : un filtre d'appels système, pour ce que Landlock et bubblewrap laissent passer."""

import ctypes
import errno
import os
import struct

from . import Confinement
from .linux import syscall

# Les numéros sur x86_64, puis sur aarch64 ; None quand l'appel n'y existe pas.
# fmt: off
_NUMEROS: dict[str, tuple[int, int | None]] = {
    "open": (2, None), "ioctl": (16, 29), "shmget": (29, 194), "shmat": (30, 196),
    "shmctl": (31, 195), "socket": (41, 198), "sendto": (44, 206), "sendmsg": (46, 211),
    "socketpair": (53, 199), "clone": (56, 220), "kill": (62, 129), "semget": (64, 190),
    "semop": (65, 193), "semctl": (66, 191), "msgget": (68, 186), "msgsnd": (69, 189),
    "msgrcv": (70, 188), "msgctl": (71, 187), "fcntl": (72, 25), "truncate": (76, 45),
    "chmod": (90, None), "fchmod": (91, 52), "chown": (92, None), "fchown": (93, 55),
    "lchown": (94, None), "ptrace": (101, 117), "syslog": (103, 116), "setpgid": (109, 154),
    "setsid": (112, 157), "rt_sigqueueinfo": (129, 138), "utime": (132, None),
    "setpriority": (141, 140), "sched_setscheduler": (144, 119), "setxattr": (188, 5),
    "lsetxattr": (189, 6), "fsetxattr": (190, 7), "removexattr": (197, 14),
    "lremovexattr": (198, 15), "fremovexattr": (199, 16), "tkill": (200, 130),
    "semtimedop": (220, 192), "tgkill": (234, 131), "utimes": (235, None),
    "mq_open": (240, 180), "mq_unlink": (241, 181), "add_key": (248, 217),
    "request_key": (249, 218), "keyctl": (250, 219), "openat": (257, 56), "fchownat": (260, 54),
    "futimesat": (261, None), "fchmodat": (268, 53), "unshare": (272, 97),
    "utimensat": (280, 88), "rt_tgsigqueueinfo": (297, 240), "perf_event_open": (298, 241),
    "prlimit64": (302, 261), "sendmmsg": (307, 269), "setns": (308, 268),
    "sched_setattr": (314, 274), "seccomp": (317, 277), "memfd_create": (319, 279),
    "bpf": (321, 280), "userfaultfd": (323, 282), "pidfd_send_signal": (424, 424),
    "io_uring_setup": (425, 425), "clone3": (435, 435), "openat2": (437, 437),
    "memfd_secret": (447, 447),
}
# fmt: on
_DERNIER_CONNU = 450
_MACHINES = {"x86_64": (0, 0xC000003E), "aarch64": (1, 0xC00000B7)}

_CHARGER, _MASQUER, _SI_EGAL, _SI_PLUS, _RENDRE = 0x20, 0x54, 0x15, 0x25, 0x06
_PERMIS, _AU_GARDIEN, _SANS_EFFET = 0x7FFF0000, 0x7FC00000, 0x00050000
_REFUSE, _INCONNU = _SANS_EFFET | errno.EPERM, _SANS_EFFET | errno.ENOSYS

_AF_UNIX, _AF_INET, _AF_INET6, _AF_NETLINK = 1, 2, 10, 16
_SOCK_STREAM, _MSG_FASTOPEN, _CLONE_NEWUSER = 1, 0x20000000, 0x10000000
_TIOCSTI, _FS_IOC_SETFLAGS, _FS_IOC_FSSETXATTR = 0x5412, 0x40086602, 0x401C5820
_F_SETOWN, _F_SETOWN_EX, _FIOSETOWN, _SIOCSPGRP = 8, 15, 0x8901, 0x8902


def _machine() -> tuple[int, int]:
    nom = os.uname().machine
    if nom not in _MACHINES or ctypes.sizeof(ctypes.c_void_p) != 8:
        raise OSError(f"le filtre seccomp n'est écrit que pour x86_64 et aarch64, pas pour {nom}")
    return _MACHINES[nom]


def _instruction(code: int, valeur: int, si_oui: int = 0, si_non: int = 0) -> bytes:
    return struct.pack("=HBBI", code, si_oui, si_non, valeur)


class Filtre:
    """Une liste de règles en BPF. La première qui s'applique décide ; sinon l'appel passe."""

    def __init__(self) -> None:
        self._colonne, architecture = _machine()
        # Un appel d'une autre architecture, ou plus récent que ce filtre, n'existe pas.
        self._code = [
            _instruction(_CHARGER, 4),
            _instruction(_SI_EGAL, architecture, 1, 0),
            _instruction(_RENDRE, _INCONNU),
            _instruction(_CHARGER, 0),
            _instruction(_SI_PLUS, _DERNIER_CONNU, 0, 1),
            _instruction(_RENDRE, _INCONNU),
        ]

    def regle(
        self, appels: str, verdict: int, argument: int | None = None, vaut: int = 0, sur: int = -1
    ) -> None:
        """Le verdict de ces appels ; avec `argument`, seulement si `argument & sur == vaut`."""
        suite = [_instruction(_RENDRE, verdict)]
        if argument is not None:
            suite[:0] = [
                _instruction(_CHARGER, 16 + 8 * argument),
                _instruction(_MASQUER, sur & 0xFFFFFFFF),
                _instruction(_SI_EGAL, vaut & 0xFFFFFFFF, 0, 1),
            ]
        for appel in appels.split():
            numero = _NUMEROS[appel][self._colonne]
            if numero is not None:
                self._code += [_instruction(_CHARGER, 0)]
                self._code += [_instruction(_SI_EGAL, numero, 0, len(suite)), *suite]

    def octets(self) -> bytes:
        """Le programme, tel que le noyau et bubblewrap le lisent."""
        return b"".join([*self._code, _instruction(_RENDRE, _PERMIS)])

    def installer(self, avec_boucle_locale: bool) -> int:
        """Filtre ce processus. Avec une boucle locale, rend le descripteur où arrivent ses demandes."""
        code = self.octets()
        tampon = ctypes.create_string_buffer(code)
        programme = struct.pack("HP", len(code) // 8, ctypes.addressof(tampon))
        numero = _NUMEROS["seccomp"][self._colonne]
        assert numero is not None
        return syscall(numero, 1, 8 if avec_boucle_locale else 0, programme)


def _commun(confinement: Confinement) -> Filtre:
    filtre = Filtre()
    # Le trousseau du noyau garde des secrets ; io_uring et memfd contournent filtre et plafonds.
    filtre.regle("add_key request_key keyctl io_uring_setup memfd_create memfd_secret", _INCONNU)
    filtre.regle("bpf perf_event_open userfaultfd ptrace syslog", _REFUSE)
    filtre.regle("shmget shmat shmctl semget semop semtimedop semctl", _REFUSE)
    filtre.regle("msgget msgsnd msgrcv msgctl mq_open mq_unlink", _REFUSE)
    filtre.regle("ioctl", _REFUSE, 1, _TIOCSTI)
    if not (confinement.imbrication and confinement.mecanisme == "bubblewrap"):
        filtre.regle("unshare setns", _REFUSE)
        filtre.regle("clone", _REFUSE, 0, _CLONE_NEWUSER, _CLONE_NEWUSER)
        filtre.regle("clone3", _INCONNU)  # Ses options sont illisibles ici ; la libc prend clone.
    return filtre


def pour_bubblewrap(confinement: Confinement) -> Filtre:
    """Ne laisse que les familles de sockets qu'un espace de noms isole."""
    filtre = _commun(confinement)
    for famille in (_AF_UNIX, _AF_INET, _AF_INET6, _AF_NETLINK):
        filtre.regle("socket", _PERMIS, 0, famille)
    filtre.regle("socket", _REFUSE)
    return filtre


def pour_landlock(confinement: Confinement, abi: int) -> Filtre:
    """Ferme le réseau, et ce que cette version de Landlock ne sait pas fermer."""
    filtre = _commun(confinement)
    if confinement.boucle_locale:
        filtre.regle("socket", _AU_GARDIEN, 0, _AF_INET)
        # TCP Fast Open se connecte sans passer par connect, donc sans la règle des ports.
        filtre.regle("sendto sendmmsg", _REFUSE, 3, _MSG_FASTOPEN, _MSG_FASTOPEN)
        filtre.regle("sendmsg", _REFUSE, 2, _MSG_FASTOPEN, _MSG_FASTOPEN)
    filtre.regle("socketpair", _PERMIS, 1, _SOCK_STREAM, 0xF)  # asyncio en a besoin.
    filtre.regle("socket socketpair", _REFUSE)

    # Landlock ne protège ni les droits ni les dates. Les refuser casserait shutil.copy.
    filtre.regle("chmod fchmod fchmodat chown fchown lchown fchownat", _SANS_EFFET)
    filtre.regle("utime utimes futimesat utimensat", _SANS_EFFET)
    filtre.regle("setxattr lsetxattr fsetxattr removexattr lremovexattr fremovexattr", _REFUSE)
    for commande in (_FS_IOC_SETFLAGS, _FS_IOC_FSSETXATTR):
        filtre.regle("ioctl", _REFUSE, 1, commande)

    filtre.regle("prlimit64", _PERMIS, 0, 0)
    filtre.regle("prlimit64 setpriority sched_setscheduler sched_setattr", _REFUSE)
    if not confinement.imbrication:
        filtre.regle("setsid setpgid", _REFUSE)  # Un seul groupe : un seul signal l'arrête.
    if abi < 3:
        filtre.regle("truncate openat2", _INCONNU)
        filtre.regle("open", _REFUSE, 1, os.O_TRUNC, os.O_TRUNC | os.O_WRONLY | os.O_RDWR)
        filtre.regle("openat", _REFUSE, 2, os.O_TRUNC, os.O_TRUNC | os.O_WRONLY | os.O_RDWR)
    if abi < 6:
        _borner_les_signaux(filtre, confinement.imbrication)
    return filtre


def _borner_les_signaux(filtre: Filtre, imbrication: bool) -> None:
    for commande in (_F_SETOWN, _F_SETOWN_EX):
        filtre.regle("fcntl", _REFUSE, 1, commande)
    for commande in (_FIOSETOWN, _SIOCSPGRP):
        filtre.regle("ioctl", _REFUSE, 1, commande)
    filtre.regle("tgkill", _PERMIS, 0, os.getpid())
    filtre.regle("tkill tgkill rt_sigqueueinfo rt_tgsigqueueinfo pidfd_send_signal", _REFUSE)
    if imbrication:
        # Il doit pouvoir arrêter ses enfants, dont ce filtre ignore les numéros.
        for cible in (-1, os.getppid(), -os.getppid()):
            filtre.regle("kill", _REFUSE, 0, cible)
    else:
        for cible in (0, os.getpid(), -os.getpid()):
            filtre.regle("kill", _PERMIS, 0, cible)
        filtre.regle("kill", _REFUSE)
