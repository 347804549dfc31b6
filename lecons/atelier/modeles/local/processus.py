"""Le processus qui sert un modèle. Lancé par `serveur`, il n'importe rien d'`atelier`.

Il tient le verrou `vie` tant qu'il existe. Il publie son adresse et sa clé dans le fichier
`annonce`, que chaque client touche avant un appel, et s'arrête si ce fichier disparaît.
"""

import json
import os
import secrets
import sys
import time
import urllib.request
from contextlib import suppress
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout


def lancer_llama_cpp(ordre: dict[str, Any], cle: str) -> Any:
    sys.path.insert(0, ordre["programmes"])
    import xllamacpp

    reglages = xllamacpp.CommonParams()
    reglages.model.path = ordre["fichier"]
    reglages.hostnames, reglages.port = ["127.0.0.1"], 0
    reglages.api_keys = [cle]  # sans clé, toute page web ouverte sur la machine pourrait l'appeler
    reglages.cors_origins = "localhost"
    reglages.ui = False
    reglages.n_ctx = ordre["contexte"]
    reglages.n_parallel = 1
    # Il ne voit qu'un client est parti qu'entre deux lots. Plus petits, ils changeraient ses calculs.
    reglages.n_batch = 512
    reglages.cache_ram_mib = ordre["cache"]  # par défaut, les requêtes passées prendraient 8 Go
    reglages.cpuparams.n_threads = reglages.cpuparams_batch.n_threads = ordre["coeurs"]
    reglages.verbosity = 1
    if ordre["du_cours"]:
        reglages.sampling.temp = 0
        reglages.enable_reasoning = 0  # sauf si la requête le demande
        # llama.cpp réarrange les poids de 4 bits : projeté en mémoire, le fichier compterait double.
        reglages.load_mode = xllamacpp.llama_load_mode.LLAMA_LOAD_MODE_NONE
    return xllamacpp.Server(reglages)


def occupe(url: str, cle: str) -> bool:
    requete = urllib.request.Request(f"{url}/slots", headers={"Authorization": f"Bearer {cle}"})
    sans_proxy = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    try:
        with sans_proxy.open(requete, timeout=1) as reponse:
            return any(place["is_processing"] for place in json.load(reponse))
    except TimeoutError:
        return True  # pendant qu'il lit une longue requête, llama.cpp ne répond pas


def attendre_l_inactivite(ordre: dict[str, Any], url: str, cle: str) -> None:
    annonce = Path(ordre["annonce"])

    def delai_ecoule() -> bool:
        return time.time() - annonce.stat().st_mtime >= ordre["inactivite"]

    while True:
        time.sleep(0.1)
        if not delai_ecoule():
            continue
        if occupe(url, cle):
            os.utime(annonce)
        # Sous le verrou des clients : aucun ne reçoit l'adresse d'un serveur qui s'en va.
        with suppress(Timeout), FileLock(ordre["clients"], timeout=0):
            if delai_ecoule():
                annonce.unlink()
                return


def servir(ordre: dict[str, Any]) -> None:
    with FileLock(ordre["vie"]):
        cle = secrets.token_urlsafe(32)
        llama_cpp = lancer_llama_cpp(ordre, cle)
        url = llama_cpp.listening_address
        provisoire = Path(ordre["annonce"]).with_suffix(".tmp")
        provisoire.touch(mode=0o600)
        provisoire.write_text(json.dumps({"url": url, "cle": cle, "pid": os.getpid()}))
        provisoire.replace(ordre["annonce"])
        try:
            attendre_l_inactivite(ordre, url, cle)
        finally:
            os._exit(0)  # une sortie ordinaire attendrait la fin de la réponse en cours


if __name__ == "__main__":
    servir(json.loads(sys.argv[1]))
