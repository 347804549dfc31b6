"""Lire et modifier un `.env` tel que les gens l'enregistrent, et dire ce qui cloche autour de lui."""

import io
import re
from pathlib import Path

from dotenv.parser import parse_stream

_AFFECTATION = re.compile(r"(?:export\s+|set\s+|\$env:)?([a-z_]\w*)\s*=\s*(.*)", re.I | re.A)
_GUILLEMETS = re.compile(r"[«“”‘’]\s*(.*?)\s*[»“”‘’](\s+#.*)?")
_INVISIBLES = {0xA0: " ", 0x202F: " ", 0x200B: None, 0xFEFF: None}
_AUTRES_NOMS = (".env.txt", ".env.rtf", ".env.env", "env", "env.txt", "lecons/.env")


def analyser(texte: str) -> tuple[dict[str, str], list[int]]:
    """Les réglages, et les numéros des lignes illisibles : chacune ne coûte qu'elle-même."""
    valeurs, illisibles = {}, []
    for numero, ligne in enumerate(texte.translate(_INVISIBLES).splitlines(), 1):
        ligne = ligne.strip()
        if not ligne or ligne.startswith("#"):
            continue
        affectation = _AFFECTATION.fullmatch(ligne)
        valeur = lire_valeur(affectation[2]) if affectation else None
        if affectation and valeur is not None:
            valeurs[affectation[1].upper()] = valeur
        else:
            illisibles.append(numero)
    return valeurs, illisibles


def modifier(texte: str, valeurs: dict[str, str]) -> str:
    """Change ces réglages là où ils sont écrits, ou les ajoute à la fin. Le reste ne bouge pas."""
    fin = "\r\n" if "\r\n" in texte else "\n"
    lignes, absents = [], dict(valeurs)
    for ligne in texte.splitlines(keepends=True):
        [contenu] = ligne.splitlines()
        affectation = _AFFECTATION.fullmatch(contenu.translate(_INVISIBLES).strip())
        if affectation and (nom := affectation[1].upper()) in valeurs:
            export = "export " if affectation[0].startswith("export") else ""
            ligne = f"{export}{nom}={valeurs[nom]}{fin}"
            absents.pop(nom, None)
        elif ligne == contenu:
            ligne += fin
        lignes.append(ligne)
    return "".join([*lignes, *(f"{nom}={valeur}{fin}" for nom, valeur in absents.items())])


def lire_valeur(texte: str) -> str | None:
    """Une valeur sans ses guillemets ni son commentaire ; `None` si un guillemet reste ouvert."""
    if typographique := _GUILLEMETS.fullmatch(texte):
        return typographique[1]
    if texte.startswith("#"):
        return ""
    if texte.startswith(("'", '"')):
        texte = texte.replace("\\", "\\\\")  # dans "C:\notes", \n n'est pas un saut de ligne
    return next(parse_stream(io.StringIO(f"X={texte}"))).value


def mal_nomme(dossier: Path) -> str:
    """Si `.env` manque et qu'un fichier voisin devait en tenir lieu : la cause et le remède."""
    if (dossier / ".env").is_file():
        return ""
    for nom in _AUTRES_NOMS:
        if (dossier / nom).is_file():
            cache = " (Windows et macOS cachent souvent l'extension)" if ".txt" in nom else ""
            return (
                f"Le fichier {nom} n'est pas lu{cache} : il doit s'appeler exactement .env "
                f"et se trouver dans {dossier}."
            )
    return ""
