"""Un noyau tué net ne laisse derrière lui ni port ouvert ni processus."""

import os
import signal
import socket
import time
from contextlib import suppress

import psutil
import pytest
from jupyter_client.manager import start_new_kernel

from tests import cahiers


def vivant(processus):
    with suppress(psutil.NoSuchProcess):
        return processus.is_running() and processus.status() != psutil.STATUS_ZOMBIE
    return False


@pytest.mark.parametrize(("numero", "enfants_attendus"), [("15", 1), ("16", 0)])
def test_rien_ne_survit_au_noyau(numero, enfants_attendus, tmp_path):
    gestion, client = start_new_kernel(cwd=str(tmp_path), startup_timeout=300)
    noyau, enfants = psutil.Process(gestion.provisioner.pid), []
    try:
        for cellule in cahiers.vierge(numero).cells:
            if cellule.cell_type == "code" and not cellule.id.startswith("validation-"):
                code = cellule.source
                if "par_stdio" in code:  # le noyau mourra avant d'avoir fermé
                    code = code.replace("await outils.close()", "")
                retour = client.execute_interactive(code, timeout=600, output_hook=lambda _: None)
                assert retour["content"]["status"] == "ok", retour["content"]
        sorties = client.execute_interactive("", user_expressions={"port": "en_ligne.port"})
        port = int(sorties["content"]["user_expressions"]["port"]["data"]["text/plain"])
        socket.create_connection(("127.0.0.1", port), timeout=60).close()
        enfants = noyau.children(recursive=True)
        assert len(enfants) == enfants_attendus

        os.kill(noyau.pid, signal.SIGKILL)
        gestion.provisioner.process.wait()
        with pytest.raises(ConnectionRefusedError):
            socket.create_connection(("127.0.0.1", port), timeout=60)
        limite = time.monotonic() + 120
        while any(map(vivant, enfants)) and time.monotonic() < limite:
            time.sleep(0.05)
        assert not any(map(vivant, enfants))
    finally:
        client.stop_channels()
        gestion.shutdown_kernel(now=True)
        for enfant in filter(vivant, enfants):
            enfant.kill()
