"""Répondre par les règles d'un cours : un fichier de `lecons/cours/regles/` par agent.

Un fichier de règles définit :

- `AGENTS` et `OUTILS` : les noms d'agents et d'outils auxquels il se reconnaît ;
- `AIDE` : ce qu'il comprend, dit à l'utilisateur quand son message sort des règles ;
- `repondre(demande)` : la réponse, ou `None` si le message sort des règles.
"""

from collections.abc import Sequence
from types import ModuleType

from atelier.cours import Cours, Lecon, cours_courant
from atelier.cours.courant import lecon_courante
from atelier.cours.dossier import REPRIS
from atelier.modeles import politesse
from atelier.modeles.demande import Appel, Demande, Reponse
from atelier.socle.erreurs import ErreurAtelier, FauteDuCours
from atelier.socle.francais import suggerer

AVEU = "Je suis un faux modèle, et ce message sort de mes règles."


def repondre(demande: Demande, noms: Sequence[str] | None = None) -> Reponse:
    """Par les règles nommées ; à défaut, par celles de la leçon ouverte."""
    cours, lecon = cours_courant(), lecon_courante()
    if noms is None and lecon:
        noms = lecon.regles
    if noms is None:
        concernes = _sans_declaration(cours, demande)
    else:
        concernes = _concernes([charger(cours, nom, lecon) for nom in noms], demande)
    for regles in [*concernes, politesse]:
        reponse: Reponse | None = regles.repondre(demande)
        if reponse is None:
            continue
        if isinstance(reponse, str):
            return politesse.signer(reponse, demande)
        for element in [reponse] if isinstance(reponse, Appel) else reponse:
            if isinstance(element, Appel) and element.nom not in demande.outils:
                return (
                    f"Il me faudrait l'outil {element.nom}, que l'agent ne me propose pas. "
                    "Je suis un faux modèle : sans lui, je ne sais pas répondre."
                )
        return reponse
    aides = [regles.AIDE for regles in concernes] or [politesse.AIDE]
    return f"{AVEU} Je comprends : {' ; '.join(aides)}."


def charger(cours: Cours, nom: str, lecon: Lecon | None = None) -> ModuleType:
    """Le fichier de règles de ce nom. Une leçon reprise garde les siennes."""
    propres, reprises = _modules(cours, "regles"), _modules(cours, f"{REPRIS}.regles")
    connus = reprises if lecon and lecon.reprise else reprises | propres
    if nom not in connus:
        remede = suggerer(nom, connus, f"Créez lecons/cours/regles/{nom}.py.")
        raise ErreurAtelier(f"Le faux modèle n'a pas de règles « {nom} ». {remede}")
    return _importer(cours, connus[nom])


def _modules(cours: Cours, paquet: str) -> dict[str, str]:
    fichiers = sorted(cours.code.joinpath(*paquet.split(".")).glob("[!_.]*.py"))
    return {fichier.stem: f"{paquet}.{fichier.stem}" for fichier in fichiers}


def _importer(cours: Cours, module: str) -> ModuleType:
    regles, fichier = cours.importer(module), cours.fichier_du_module(module)
    for nom in ("AGENTS", "OUTILS", "AIDE", "repondre"):
        if not hasattr(regles, nom):
            raise FauteDuCours(fichier, None, f"ce fichier de règles doit définir `{nom}`")
    for nom in ("AGENTS", "OUTILS"):
        if isinstance(texte := getattr(regles, nom), str):
            raise FauteDuCours(fichier, None, f'`{nom}` est une liste : écrivez ["{texte}"]')
    return regles


def _outils_communs(regles: ModuleType, demande: Demande) -> int:
    return len(demande.outils.keys() & set(regles.OUTILS))


def _concernes(fichiers: Sequence[ModuleType], demande: Demande) -> list[ModuleType]:
    """Les règles qui reconnaissent l'agent : d'abord par son nom, puis par ses outils."""

    def affinite(regles: ModuleType) -> tuple[bool, int]:
        return demande.agent in regles.AGENTS, _outils_communs(regles, demande)

    return sorted((r for r in fichiers if any(affinite(r))), key=affinite, reverse=True)


def _sans_declaration(cours: Cours, demande: Demande) -> list[ModuleType]:
    """Hors d'une leçon, toutes les règles sont candidates, mais un nom d'agent ne prouve rien.

    Il faut un outil en commun ou, pour un agent qui n'en a aucun, que les règles aient une réponse.
    """
    modules = _modules(cours, f"{REPRIS}.regles") | _modules(cours, "regles")
    fichiers = [_importer(cours, module) for module in modules.values()]
    return [
        regles
        for regles in _concernes(fichiers, demande)
        if _outils_communs(regles, demande)
        or (not demande.outils and regles.repondre(demande) is not None)
    ]
