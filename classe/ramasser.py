"""Ramasse les notebooks d'une classe, un dossier par étudiant, pour `atelier noter`. En root."""

import grp
import os
import pwd
import subprocess
import sys
from pathlib import Path

from atelier.cli._analyseur import Analyseur

LECONS = Path("atelier-adk", "lecons")
OCTETS_MAX = 50 * 2**20


def etudiants(groupe: str) -> list[pwd.struct_passwd]:
    try:
        fiche = grp.getgrnam(groupe)
    except KeyError:
        sys.exit(f"Le groupe {groupe} n'existe pas : donnez celui de la classe avec --groupe.")
    return sorted(
        c for c in pwd.getpwall() if c.pw_name in fiche.gr_mem or c.pw_gid == fiche.gr_gid
    )


def lire(compte: pwd.struct_passwd, fichier: Path) -> bytes:
    """Lit avec les droits de l'étudiant : un lien vers la copie d'un autre ne donne rien."""
    droits = {"user": compte.pw_uid, "group": compte.pw_gid, "extra_groups": []}
    commande = ["head", "-c", str(OCTETS_MAX + 1), "--", str(fichier)]
    contenu = subprocess.run(commande, capture_output=True, check=True, timeout=60, **droits).stdout
    if len(contenu) > OCTETS_MAX:
        raise ValueError(f"il dépasse {OCTETS_MAX // 2**20} Mo")
    return contenu


def ramasser(compte: pwd.struct_passwd, numeros: list[str], sortie: Path) -> int:
    ramasses = 0
    for fichier in sorted(Path(compte.pw_dir, LECONS).glob("[0-9][0-9]_*.ipynb")):
        if numeros and fichier.name[:2] not in numeros:
            continue
        try:
            if fichier.is_symlink() or not fichier.is_file():
                raise ValueError("ce n'est pas un fichier ordinaire")
            contenu = lire(compte, fichier)
        except (ValueError, subprocess.SubprocessError) as erreur:
            cause = erreur if isinstance(erreur, ValueError) else "l'étudiant ne peut pas le lire"
            print(f"{compte.pw_name} : {fichier.name} n'est pas ramassé, {cause}.")
            continue
        (sortie / compte.pw_name).mkdir(exist_ok=True)
        (sortie / compte.pw_name / fichier.name).write_bytes(contenu)
        ramasses += 1
    return ramasses


def main() -> None:
    analyseur = Analyseur(prog="ramasser.py", description=__doc__)
    option = analyseur.add_argument
    option("lecons", nargs="*", type=int, metavar="LECON", help="numéros ; toutes par défaut")
    option("--sortie", type=Path, required=True, metavar="DOSSIER", help="un dossier neuf ou vide")
    option(
        "--groupe", default=os.environ.get("ATELIER_GROUPE", "atelier"), help="celui de la classe"
    )
    options = analyseur.parse_args()
    comptes, sortie = etudiants(options.groupe), options.sortie
    if os.geteuid() != 0:
        sys.exit("Les dossiers des étudiants sont privés : relancez cette commande avec sudo.")
    if sortie.exists() and (not sortie.is_dir() or any(sortie.iterdir())):
        sys.exit(f"{sortie} existe déjà : un ramassage n'en écrase pas un autre, changez --sortie.")
    sortie.mkdir(parents=True, exist_ok=True)
    sortie.chmod(0o700)
    for compte in comptes:
        nombre = ramasser(compte, [f"{numero:02}" for numero in options.lecons], sortie)
        print(f"{compte.pw_name} : {nombre or 'aucun'} notebook{'s' if nombre > 1 else ''}")
    print(f"Pour noter : atelier noter {sortie} --sortie DOSSIER")


if __name__ == "__main__":
    main()
