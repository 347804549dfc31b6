import socket
import sys

import pytest

from atelier.bac_a_sable.systeme import boucle_locale


@pytest.mark.skipif(sys.platform != "linux", reason="Landlock n'existe que sous Linux.")
@pytest.mark.parametrize("sans_netlink", [False, True])
def test_un_port_en_ecoute_est_vu_par_les_deux_voies(monkeypatch, sans_netlink):
    if sans_netlink:
        monkeypatch.setattr(boucle_locale, "_SOCK_DIAG", -1)
    with socket.create_server(("127.0.0.1", 0)) as serveur, socket.socket() as muette:
        muette.bind(("127.0.0.1", 0))
        ports = boucle_locale._ports_en_ecoute()
        assert serveur.getsockname()[1] in ports and muette.getsockname()[1] not in ports
