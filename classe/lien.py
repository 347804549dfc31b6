"""Affiche le lien nbgitpuller qui donne le cours à un étudiant, et lui ouvre une leçon."""

import sys
from urllib.parse import quote, urlencode, urlsplit

DOSSIER = "atelier-adk"  # celui où la commande `atelier` cherche le cours, chez l'étudiant
USAGE = "Usage : lien.py https://hub.example.org DEPOT [02_outils_et_etat [BRANCHE]]"


def tirage(depot: str, lecon: str = "00_prise_en_main", branche: str = "main") -> str:
    """L'adresse, dans le serveur d'un étudiant, qui tire le dépôt puis ouvre la leçon."""
    notebook = quote(lecon.removesuffix(".ipynb") + ".ipynb")
    ouvrir = f"lab/tree/{DOSSIER}/lecons/{notebook}"
    parametres = {"repo": depot, "branch": branche, "targetPath": DOSSIER, "urlpath": ouvrir}
    return f"/git-pull?{urlencode(parametres)}"


def main(arguments: list[str]) -> None:
    if not 2 <= len(arguments) <= 4 or urlsplit(arguments[0]).scheme not in ("http", "https"):
        sys.exit(USAGE)
    if len(arguments) > 2 and ("_" not in arguments[2] or "/" in arguments[2]):
        sys.exit(f"Donnez le nom du notebook, sans son dossier, et non « {arguments[2]} ». {USAGE}")
    print(f"{arguments[0].rstrip('/')}/hub/user-redirect{tirage(*arguments[1:])}")


if __name__ == "__main__":
    main(sys.argv[1:])
