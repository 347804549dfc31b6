"""Joindre la boucle locale malgré un proxy."""

import os


def contourner_le_proxy() -> None:
    """Un proxy d'entreprise ne saurait pas joindre un port de cette machine."""
    from urllib.request import getproxies_environment

    # Seul dans l'environnement, no_proxy ferait oublier à Python le proxy de Windows ou de macOS.
    proxys = getproxies_environment()
    exclus = [hote.strip() for hote in proxys.get("no", "").split(",") if hote.strip()]
    if proxys.keys() & {"http", "all"} and "*" not in exclus:
        os.environ["no_proxy"] = ",".join(dict.fromkeys([*exclus, "127.0.0.1", "localhost"]))
