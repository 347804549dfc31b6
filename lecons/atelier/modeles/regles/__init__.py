"""Les règles du faux modèle : un fichier par agent du cours, découvert tout seul.

Un fichier de règles définit :

- `AGENTS` et `OUTILS` : les noms d'agents et d'outils auxquels il se reconnaît ;
- `AIDE` : ce qu'il comprend, dit à l'utilisateur quand son message sort des règles ;
- `repondre(demande)` : la réponse, ou `None` si le message sort des règles.
"""

import pkgutil
from functools import cache
from importlib import import_module
from types import ModuleType

from atelier.modeles.demande import Appel, Demande, Reponse
from atelier.modeles.regles import _politesse

AVEU = "Je suis un faux modèle, et ce message sort de mes règles."


@cache
def _fichiers() -> list[ModuleType]:
    noms = sorted(m.name for m in pkgutil.iter_modules(__path__) if not m.name.startswith("_"))
    return [import_module(f"{__name__}.{nom}") for nom in noms]


def _concernes(demande: Demande) -> list[ModuleType]:
    """Les règles qui reconnaissent l'agent : d'abord par son nom, puis par ses outils."""

    def affinite(regles: ModuleType) -> tuple[bool, int]:
        return demande.agent in regles.AGENTS, len(demande.outils.keys() & set(regles.OUTILS))

    return sorted((r for r in _fichiers() if any(affinite(r))), key=affinite, reverse=True)


def repondre(demande: Demande) -> Reponse:
    concernes = _concernes(demande)
    for regles in [*concernes, _politesse]:
        reponse: Reponse | None = regles.repondre(demande)
        if reponse is None:
            continue
        if isinstance(reponse, str):
            return _politesse.signer(reponse, demande)
        for element in [reponse] if isinstance(reponse, Appel) else reponse:
            if isinstance(element, Appel) and element.nom not in demande.outils:
                return (
                    f"Il me faudrait l'outil {element.nom}, que l'agent ne me propose pas. "
                    "Je suis un faux modèle : sans lui, je ne sais pas répondre."
                )
        return reponse
    aides = [regles.AIDE for regles in concernes] or [_politesse.AIDE]
    return f"{AVEU} Je comprends : {' ; '.join(aides)}."
