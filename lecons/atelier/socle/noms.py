"""Ce qu'un morceau de code fait des noms du notebook, lu sans l'exécuter."""

import ast
import re
import warnings
from dataclasses import dataclass, field
from functools import lru_cache

_FONCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.Lambda)
_COMPREHENSIONS = (ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp)
_MAGIE = re.compile(r"^([ \t]*)((?:\w+ *= *)?)[%!].*$", re.M)


@dataclass
class Usage:
    lies: set[str] = field(default_factory=set)  # reçoivent une valeur
    importes: set[str] = field(default_factory=set)
    lus: set[str] = field(default_factory=set)  # y compris dans le corps d'une fonction


@lru_cache(maxsize=512)
def arbre(code: str) -> ast.Module | None:
    """Rien si ce n'est pas du Python pur : erreur de syntaxe, ou commande d'IPython."""
    try:
        with warnings.catch_warnings(action="ignore"):
            return ast.parse(code)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return None


def analyser(noeud: ast.AST) -> Usage:
    usage = Usage()
    _visiter(noeud, usage)
    return usage


@lru_cache(maxsize=4096)
def analyser_cellule(code: str) -> Usage:
    """Dans le doute, tout mot de la cellule compte pour un nom qu'elle lit."""
    if code.startswith("%%writefile"):
        return Usage(lus=set(re.findall(r"\w+", code.partition("\n")[0])))
    pur = arbre(code)
    if module := pur or arbre(_MAGIE.sub(r"\1\2...", code)):
        try:
            usage = analyser(module)
        except RecursionError:
            module = pur = None
    if not module:
        definis = re.findall(r"^(?:(?:async +)?def +|class +|(?=\w+ *=))(\w+)", code, re.M)
        usage = Usage(lies=set(definis))
    if not pur:
        usage.lus.update(re.findall(r"\w+", code))
    return usage


def _visiter(noeud: ast.AST, usage: Usage) -> None:
    enfants = list(ast.iter_child_nodes(noeud))
    if isinstance(noeud, ast.Name):
        (usage.lus if isinstance(noeud.ctx, ast.Load) else usage.lies).add(noeud.id)
    elif isinstance(noeud, ast.alias):
        nom = noeud.asname or noeud.name.partition(".")[0]
        usage.lies.add(nom)
        usage.importes.add(nom)
    elif isinstance(noeud, ast.AugAssign) and isinstance(noeud.target, ast.Name):
        usage.lus.add(noeud.target.id)
    elif isinstance(noeud, (*_FONCTIONS, *_COMPREHENSIONS, ast.ClassDef)):
        enfants = _portee(noeud, enfants, usage)
    for enfant in enfants:
        _visiter(enfant, usage)


def _portee(noeud: ast.AST, enfants: list[ast.AST], usage: Usage) -> list[ast.AST]:
    """Visite un corps qui a ses propres variables, et rend ce qui s'évalue en dehors de lui."""
    corps = getattr(noeud, "body", enfants)
    corps = corps if isinstance(corps, list) else [corps]
    dedans = Usage()
    for enfant in corps:
        _visiter(enfant, dedans)
    locaux = set() if isinstance(noeud, ast.ClassDef) else dedans.lies
    if isinstance(noeud, _FONCTIONS):
        globaux = {n for g in ast.walk(noeud) if isinstance(g, ast.Global) for n in g.names}
        parametres = {a.arg for a in ast.walk(noeud.args) if isinstance(a, ast.arg)}
        locaux = (locaux | parametres) - globaux
        usage.lies |= globaux
    usage.lus |= dedans.lus - locaux
    if nom := getattr(noeud, "name", ""):
        usage.lies.add(nom)
    return [enfant for enfant in enfants if enfant not in corps]
