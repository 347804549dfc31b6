"""Tenir à jour, dans les pages d'un cours, ce qui est entre `<!-- nom -->` et `<!-- /nom -->`."""

import re
from collections.abc import Sequence

from atelier.cours.catalogue import numero_de
from atelier.generation import emploi_du_temps, prose
from atelier.generation.source import Source
from atelier.socle.francais import compter

PAGES = ("README.md", "docs/emplois-du-temps.md")
_ZONE = re.compile(
    r"(?P<debut><!-- (?P<nom>programme|comptes|emploi-du-temps|semaines)(?P<numeros>[ \d]*) -->)"
    r".*?(?P<fin><!-- /(?P=nom) -->)",
    re.DOTALL,
)


def completer(page: str, sources: Sequence[Source]) -> str:
    fin_de_ligne = "\r\n" if "\r\n" in page else "\n"

    def remplir(zone: re.Match[str]) -> str:
        texte = _contenu(zone["nom"], zone["numeros"].split(), sources)
        return zone["debut"] + texte.replace("\n", fin_de_ligne) + zone["fin"]

    return _ZONE.sub(remplir, page)


def _contenu(nom: str, numeros: Sequence[str], sources: Sequence[Source]) -> str:
    if nom == "programme":
        return f"\n\n{prose.carte(sources, 'lecons/')}\n\n"
    if nom == "comptes":
        exercices = sum(len(source.declares("exercice")) for source in sources)
        return f"{compter(len(sources), 'leçon')}, {compter(exercices, 'exercice')}"
    if nom == "semaines":
        nombre = int(numeros[0]) if numeros else 12
        return f"\n\n{emploi_du_temps.tableau_des_semaines(sources, nombre)}\n\n"
    connues = {source.numero: source for source in sources}
    voulues = [numero_de(numero) for numero in numeros] or list(connues)
    if absentes := [numero for numero in voulues if numero not in connues]:
        return f"\n\nCe parcours demande la leçon {absentes[0]}, que le cours n'a pas.\n\n"
    return f"\n\n{emploi_du_temps.tableau([connues[numero] for numero in voulues])}\n\n"
