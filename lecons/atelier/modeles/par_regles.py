"""Répondre par les règles d'un cours : un fichier de `lecons/cours/regles/` par agent.

Un fichier de règles définit :

- `AGENTS` et `OUTILS` : les noms d'agents et d'outils auxquels il se reconnaît ;
- `EXEMPLES` : des messages qu'il comprend, proposés en boutons et après un refus ; ou `AIDE`,
  une phrase qui dit ce qu'il comprend, et qui sert quand aucun exemple ne marche ;
- `repondre(demande)` : la réponse, ou `None` si le message sort des règles. Une
  `Lecture` l'aide à ne répondre qu'à un message compris en entier.

Il peut aussi définir `CITE_LA_CONSIGNE = True`, s'il ne lit la consigne que par `demande.suivre`,
ou en le signalant par `demande.noter` : la trace peut alors affirmer qu'aucune autre phrase n'a
compté.
"""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from types import ModuleType

from atelier.cours import Cours, Lecon, cours_courant
from atelier.cours.courant import lecon_courante
from atelier.cours.dossier import REPRIS
from atelier.modeles import politesse
from atelier.modeles.demande import Appel, Demande, Reponse, elements
from atelier.modeles.lecture import Incompris
from atelier.modeles.recommandation import PRENDRE_UN_VRAI_MODELE
from atelier.socle.erreurs import ErreurAtelier, FauteDuCours
from atelier.socle.francais import suggerer

AVEU = "Je suis un faux modèle, et ce message sort de mes règles."
_AUTRES_MODELES = (
    "Pour votre agent, dictez les réponses avec `ModeleScripte`, ou prenez un vrai modèle : "
    f"{PRENDRE_UN_VRAI_MODELE}."
)


def repondre(demande: Demande, noms: Sequence[str] | None = None) -> Reponse:
    """Par les règles nommées ; à défaut, par celles de la leçon ouverte."""
    concernes = reconnaitre(demande, noms)
    demande.suivies_seules = all(getattr(r, "CITE_LA_CONSIGNE", False) for r in concernes)
    incompris: dict[ModuleType, Incompris] = {}
    for regles in [*concernes, politesse]:
        try:
            reponse: Reponse | None = regles.repondre(demande)
        except Incompris as reste:
            incompris[regles] = reste
            continue
        if reponse is None:
            continue
        if isinstance(reponse, str):
            return politesse.signer(reponse, demande)
        for element in elements(reponse):
            if isinstance(element, Appel) and element.nom not in demande.outils:
                return (
                    f"Il me faudrait l'outil {element.nom}, que l'agent ne me propose pas. "
                    "Je suis un faux modèle : sans lui, je ne sais pas répondre."
                    + (f" {_AUTRES_MODELES}" if _outils_inconnus(concernes, demande) else "")
                )
        return reponse
    return _avouer(demande, concernes, incompris)


def _avouer(
    demande: Demande, concernes: list[ModuleType], incompris: dict[ModuleType, Incompris]
) -> str:
    """Deux lignes : ce qui a gêné, puis ce qui marche."""
    phrases = [AVEU]
    proches = sorted(incompris, key=lambda regles: len("".join(incompris[regles].passages)))
    if proches:
        phrases.append(str(incompris[proches[0]]))
    elif concernes and demande.message.strip():
        phrases.append(str(Incompris(" ".join(demande.message.split()))))
    parties = [partie for contenu in demande.requete.contents for partie in contenu.parts or []]
    if any(partie.inline_data or partie.file_data for partie in parties):
        phrases.append("Je n'ouvre aucun fichier joint : ni image, ni PDF, ni tableau.")
    if inconnus := _outils_inconnus(concernes, demande):
        phrases.append(
            f"Je n'ai aucune règle pour {', '.join(f'`{nom}`' for nom in inconnus)} : je reconnais "
            "un outil à son nom, sans lire sa docstring."
        )
    elif not concernes:
        phrases.append(f"Je n'ai aucune règle pour l'agent `{demande.agent}`.")
    if suite := "".join(reste.suite for reste in incompris.values()):
        return " ".join(phrases) + suite
    conseil = _conseiller(demande, sorted(concernes, key=lambda regles: regles not in proches))
    if inconnus or not concernes:
        conseil += f" {_AUTRES_MODELES}"
    else:
        conseil += f" Pour un vrai modèle, {PRENDRE_UN_VRAI_MODELE}."
    return f"{' '.join(phrases)}\n{conseil}"


def _conseiller(demande: Demande, concernes: list[ModuleType]) -> str:
    exemples = [exemple for regles in concernes for exemple in exemples_compris(regles, demande)]
    aides = [regles.AIDE for regles in concernes if hasattr(regles, "AIDE")]
    if aides and not exemples:
        return f"Je comprends : {' ; '.join(aides)}."
    return f"Essayez : « {' », « '.join((exemples or politesse.EXEMPLES)[:3])} »."


def exemples_compris(regles: ModuleType, demande: Demande) -> Iterator[str]:
    """Les exemples de ces règles auxquels elles savent répondre, avec les outils de cet agent."""
    for exemple in getattr(regles, "EXEMPLES", ()):
        with suppress(Incompris):
            essai = replace(demande, messages=[exemple], suivies=[])
            reponse = elements(regles.repondre(essai) or [])
            if reponse and all(e.nom in demande.outils for e in reponse if isinstance(e, Appel)):
                yield exemple


def _outils_inconnus(concernes: list[ModuleType], demande: Demande) -> list[str]:
    return [nom for nom in demande.outils if not any(nom in r.OUTILS for r in concernes)]


def reconnaitre(demande: Demande, noms: Sequence[str] | None = None) -> list[ModuleType]:
    """Les fichiers de règles qui valent pour cet agent, du plus proche au plus lointain."""
    cours, lecon = cours_courant(), lecon_courante()
    if noms is None and lecon:
        noms = lecon.regles
    if noms is None:
        return _sans_declaration(cours, demande)
    return _concernes([charger(cours, nom, lecon) for nom in noms], demande)


def charger(cours: Cours, nom: str, lecon: Lecon | None = None) -> ModuleType:
    """Le fichier de règles de ce nom. Une leçon reprise garde les siennes."""
    paquets = [f"{REPRIS}.regles"] if lecon and lecon.reprise else ["regles", f"{REPRIS}.regles"]
    for module in (f"{paquet}.{nom}" for paquet in paquets):
        if cours.fichier_du_module(module).is_file():
            return _importer(cours, module)
    connus = [connu for paquet in paquets for connu in _modules(cours, paquet)]
    remede = suggerer(nom, connus, f"Créez lecons/cours/regles/{nom}.py.")
    raise ErreurAtelier(f"Le faux modèle n'a pas de règles « {nom} ». {remede}")


def _modules(cours: Cours, paquet: str) -> dict[str, str]:
    fichiers = sorted(cours.code.joinpath(*paquet.split(".")).glob("[!_.]*.py"))
    return {fichier.stem: f"{paquet}.{fichier.stem}" for fichier in fichiers}


def _importer(cours: Cours, module: str) -> ModuleType:
    regles, fichier = cours.importer(module), cours.fichier_du_module(module)
    aide = "EXEMPLES" if hasattr(regles, "EXEMPLES") else "AIDE"
    for nom in ("AGENTS", "OUTILS", aide, "repondre"):
        if not hasattr(regles, nom):
            raise FauteDuCours(fichier, None, f"ce fichier de règles doit définir `{nom}`")
    for nom in ("AGENTS", "OUTILS", "EXEMPLES"):
        if isinstance(texte := getattr(regles, nom, ()), str):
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
    sans_outil = demande.outils.keys() <= {"transfer_to_agent"}  # celui-là vient d'ADK
    return [
        regles
        for regles in _concernes(fichiers, demande)
        if _outils_communs(regles, demande) or (sans_outil and _reagit(regles, demande))
    ]


def _reagit(regles: ModuleType, demande: Demande) -> bool:
    try:
        return regles.repondre(demande) is not None
    except Incompris:
        return True
