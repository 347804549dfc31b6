"""Tenir à jour, dans le README d'un cours, ce qui est entre `<!-- nom -->` et `<!-- /nom -->`."""

import re
from collections.abc import Sequence

from atelier.generation import prose
from atelier.generation.source import Source
from atelier.socle.francais import compter


def completer(readme: str, sources: Sequence[Source]) -> str:
    exercices = sum(len(source.declares("exercice")) for source in sources)
    fin_de_ligne = "\r\n" if "\r\n" in readme else "\n"
    zones = {
        "programme": f"\n\n{prose.carte(sources, 'lecons/')}\n\n".replace("\n", fin_de_ligne),
        "comptes": f"{compter(len(sources), 'leçon')}, {compter(exercices, 'exercice')}",
    }
    return re.sub(
        rf"<!-- ({'|'.join(zones)}) -->.*?<!-- /\1 -->",
        lambda zone: f"<!-- {zone[1]} -->{zones[zone[1]]}<!-- /{zone[1]} -->",
        readme,
        flags=re.DOTALL,
    )
