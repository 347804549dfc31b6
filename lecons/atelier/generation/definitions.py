"""Copier dans une cellule les définitions d'un agent terminé ou de ce qu'il emploie, d'après leur nom."""

import ast
import re
from pathlib import Path

from atelier.cours.code import decrire_la_syntaxe
from atelier.socle.emplacements import PAQUET
from atelier.socle.erreurs import ErreurAtelier, FauteDuCours
from atelier.socle.fichiers import decoder

_IMPORT = re.compile(
    r"^from ((solutions|atelier\.service|atelier\.encadrement)[\w.]*) import (\([^)]*\)|[^\n#]+).*$",
    re.MULTILINE,
)


def copier(cellule: str, racine: Path) -> str:
    """Remplace chaque `from solutions.… import a, b` par le texte de `a` et de `b`."""

    def remplacer(ligne: re.Match[str]) -> str:
        dossier = racine if ligne[2] == "solutions" else PAQUET.parent
        fichier = dossier.joinpath(*ligne[1].split(".")).with_suffix(".py")
        if not fichier.is_file():
            raise ErreurAtelier(f"le module {ligne[1]} n'existe pas")
        noms = re.findall(r"\w+|\*", ligne[3])
        if noms == ["*"]:
            # Un fichier entier va dans un projet d'`atelier nouveau`, qui a sa copie du service.
            return _lire(fichier).rstrip("\n").replace("from atelier.service.", "from .service.")
        connues = _definitions(fichier)
        if absents := [nom for nom in noms if nom not in connues]:
            raise ErreurAtelier(f"{ligne[1]} ne définit pas {', '.join(absents)}")
        morceaux = [connues[nom] for nom in noms]
        # Deux constantes se suivent ; une fonction ou une classe prend ses distances.
        copie = "".join(f"\n\n{m}\n\n\n" if _est_un_bloc(m) else f"{m}\n" for m in morceaux)
        return re.sub(r"\n{4,}", "\n\n\n", copie).strip("\n")

    return _IMPORT.sub(remplacer, cellule)


def _est_un_bloc(morceau: str) -> bool:
    return bool(re.search(r"^(async def|def|class) ", morceau, re.MULTILINE))


def _lire(fichier: Path) -> str:
    return decoder(fichier.read_bytes()).replace("\r\n", "\n")


def _definitions(fichier: Path, suivre: bool = True) -> dict[str, str]:
    """Celles du fichier, et celles des voisins dont il importe tout."""
    texte = _lire(fichier)
    try:
        module = ast.parse(texte)
    except SyntaxError as erreur:
        raise FauteDuCours(fichier, erreur.lineno, decrire_la_syntaxe(erreur)) from None
    lignes = texte.split("\n")
    trouvees: dict[str, str] = {}
    for noeud in module.body:
        if isinstance(noeud, ast.ImportFrom) and noeud.level == 1 and noeud.names[0].name == "*":
            voisin = fichier.with_name(f"{noeud.module}.py")
            if suivre and voisin.is_file():
                trouvees |= _definitions(voisin, suivre=False)
            continue
        if isinstance(noeud, ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef):
            noms, debut = [noeud.name], min(n.lineno for n in [noeud, *noeud.decorator_list])
        elif isinstance(noeud, ast.Assign | ast.AnnAssign):
            cibles = noeud.targets if isinstance(noeud, ast.Assign) else [noeud.target]
            noms = [n.id for cible in cibles for n in ast.walk(cible) if isinstance(n, ast.Name)]
            debut = noeud.lineno
        else:
            continue
        while debut > 1 and lignes[debut - 2].startswith("#"):
            debut -= 1
        morceau = "\n".join(lignes[debut - 1 : noeud.end_lineno])
        trouvees |= dict.fromkeys(noms, re.sub(r" +# type: ignore(\[.*?\])?", "", morceau))
    return trouvees
