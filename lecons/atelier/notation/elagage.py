"""Retirer des cellules intactes de la leçon ce dont aucune réponse n'a besoin.

Les démonstrations coûtent bien plus que les validations. Une instruction de la leçon n'est gardée
que si elle règle le processus (import, variable d'environnement, fichier), ou si elle a pu donner
sa valeur à un nom que lit l'étudiant ou une validation. Le code de l'étudiant est toujours gardé.
"""

import ast
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

from atelier.cours import Cours, Lecon
from atelier.exercices import registre
from atelier.notation.noms import Usage, analyser, analyser_cellule, arbre, origine
from atelier.notation.plan import Operation

_SPECTACLES = {"barres", "bilan", "cascade", "courbe", "discuter", "lancer_pytest", "quiz"}
_AFFICHAGES = _SPECTACLES | {"display", "interroger", "pprint", "run_confined", "tableau"}
_INTROSPECTION = {"globals", "locals", "vars", "eval", "exec", "get_ipython"}
_LITTERAUX = (ast.Dict, ast.List, ast.Set, ast.Tuple, ast.DictComp, ast.ListComp, ast.SetComp)


@dataclass(frozen=True, eq=False)
class _Instruction:
    usage: Usage
    lignes: range = range(0)
    imposee: bool = False
    inerte: bool = False  # ce qu'elle définit ne change pas quand on s'en sert
    certaine: bool = True  # elle remplace à coup sûr l'ancienne valeur
    appels: frozenset[str] = frozenset()  # ce qu'elle appelle sans en garder le résultat
    precedentes: int = 0  # celles de sa cellule, dont elle dépend peut-être sans les nommer


def elaguer(operations: Sequence[Operation], cours: Cours, lecon: Lecon) -> list[Operation]:
    """Les mêmes opérations, où les lignes inutiles sont laissées en blanc."""
    validations = cours.fichier_du_module(registre.module_de(cours, lecon))
    groupes = [_instructions(operation, validations) for operation in operations]
    for operation, groupe in zip(operations, groupes, strict=True):
        usage = groupe[0].usage if groupe else Usage()
        if operation.genre == "etudiant" and (usage.lus | usage.differes) & _INTROSPECTION:
            return list(operations)
    gardees, rang, resultat = _utiles([i for groupe in groupes for i in groupe]), 0, []
    for operation, groupe in zip(operations, groupes, strict=True):
        lignes = {n for k, i in enumerate(groupe, rang) if k in gardees for n in i.lignes}
        rang += len(groupe)
        if operation.genre == "lecon":
            texte = (
                ligne if n in lignes else "" for n, ligne in enumerate(operation.code.split("\n"))
            )
            operation = replace(operation, code="\n".join(texte).rstrip())
        resultat.append(operation)
    return resultat


def _utiles(instructions: list[_Instruction]) -> set[int]:
    auteurs: dict[str, list[int]] = {}  # les instructions dont dépend la valeur actuelle d'un nom
    liens: dict[str, set[str]] = {}  # les noms que cette valeur peut lire, ou contenir
    ecrits: dict[str, set[str]] = {}  # ceux qu'elle modifie, si c'est une fonction
    inertes: set[str] = set()
    modules: set[str] = set()
    besoins, gardees = [], set()
    for rang, instruction in enumerate(instructions):
        usage = instruction.usage
        atteints = _fermer(usage.lus | (set() if instruction.inerte else usage.differes), liens)
        besoins.append({auteur for nom in atteints for auteur in auteurs.get(nom, ())})
        besoins[rang].update(range(rang - instruction.precedentes, rang))
        modifies = usage.modifies.union(*(ecrits.get(nom, ()) for nom in atteints))
        if instruction.inerte:
            modifies = set()
        if instruction.imposee or (modifies | instruction.appels) & modules or "open" in usage.lus:
            gardees.add(rang)
        for nom in (atteints - inertes | modifies) & (auteurs.keys() | modifies):
            auteurs.setdefault(nom, []).append(rang)
        for nom in usage.modifies & liens.keys() - modules if modifies else ():
            liens[nom] = liens[nom] | usage.lus | usage.differes
        for nom in usage.lies:
            anciens = [] if instruction.certaine else auteurs.get(nom, [])
            auteurs[nom], ecrits[nom] = [*anciens, rang], usage.modifies
            # L'ancienne valeur a pu passer dans la nouvelle, ou sous un autre nom.
            herites = liens.get(nom, set()) if nom in atteints or anciens else set()
            liens[nom] = usage.differes | atteints | herites
        inertes = inertes - usage.lies | (usage.lies if instruction.inerte else usage.importes)
        inertes.add("MODELE")
        modules = modules - usage.lies | usage.importes - _AFFICHAGES
    for rang in reversed(range(len(instructions))):
        if rang in gardees:
            gardees |= besoins[rang]
    return gardees


def _fermer(noms: set[str], liens: dict[str, set[str]]) -> set[str]:
    atteints, suivants = set(noms), list(noms)
    while suivants:
        nouveaux = liens.get(suivants.pop(), set()) - atteints
        atteints |= nouveaux
        suivants += nouveaux
    return atteints


def _instructions(operation: Operation, validations: Path) -> list[_Instruction]:
    if operation.genre == "lecon":
        return _decouper(operation.code)
    if operation.genre == "validation":
        return [_Instruction(Usage(lus=_noms_cites(validations)), imposee=True)]
    return [_Instruction(analyser_cellule(operation.code), imposee=True)]


@cache
def _noms_cites(validations: Path) -> set[str]:
    """Une validation désigne par un texte chaque nom qu'elle prend dans le notebook."""
    fichiers = [*validations.parent.glob(validations.name), *validations.parent.glob("_*.py")]
    texte = "".join(fichier.read_text(encoding="utf-8") for fichier in fichiers)
    return set(
        re.findall(r"""(?:fonction|valeur|espace|espace\.get|\be,)[(\[ ]\s*"(\w+)\"""", texte)
    )


@cache
def _decouper(code: str) -> list[_Instruction]:
    if not (module := arbre(code)):
        return [_Instruction(analyser_cellule(code), range(code.count("\n") + 1), imposee=True)]
    instructions: list[_Instruction] = []
    for noeud in module.body:
        if _est_un_spectacle(noeud):
            continue
        usage = analyser(noeud)
        inerte = _est_inerte(noeud, usage)
        debut = min(n.lineno for n in [noeud, *getattr(noeud, "decorator_list", [])])
        definition = isinstance(noeud, ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef)
        appels = [] if definition else [n.value for n in ast.walk(noeud) if isinstance(n, ast.Expr)]
        instructions.append(
            _Instruction(
                usage,
                range(debut - 1, noeud.end_lineno or debut),
                imposee=isinstance(noeud, ast.Import | ast.ImportFrom) or "demarrer" in usage.lus,
                inerte=inerte,
                precedentes=len(instructions) if usage.lies - usage.importes and not inerte else 0,
                certaine=definition or not hasattr(noeud, "body"),
                appels=frozenset(origine(a) for a in appels if isinstance(a, ast.Call)),
            )
        )
    return instructions


def _est_un_spectacle(noeud: ast.stmt) -> bool:
    attend = any(isinstance(n, ast.Await) for n in ast.walk(noeud))
    return isinstance(noeud, ast.Expr) and origine(noeud.value) in _SPECTACLES and not attend


def _est_inerte(noeud: ast.stmt, usage: Usage) -> bool:
    if isinstance(noeud, ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef):
        # Un décorateur comme `@serveur.tool()` inscrit la fonction quelque part.
        return not any("." in ast.unparse(d) for d in noeud.decorator_list)
    if not isinstance(noeud, ast.Assign | ast.AnnAssign) or usage.modifies:
        return False
    constante = isinstance(noeud.value, _LITTERAUX) and all(map(str.isupper, usage.lies))
    remplie = constante and any(isinstance(n, ast.Constant) for n in ast.walk(noeud))
    return remplie or isinstance(noeud.value, ast.Constant | ast.JoinedStr)
