"""Les mutants d'une solution : ses versions à un petit changement près.

Les opérateurs sont ceux de mutmut. Son propre parcours ne convient pas : il laisse intact ce qui
n'est pas dans une fonction, comme la déclaration d'un agent.
"""

import ast
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from os.path import commonprefix
from typing import Any

from atelier.socle.erreurs import ErreurAtelier

try:
    import libcst as cst
    from mutmut.mutation.mutators import mutation_operators
except ImportError:
    raise ErreurAtelier(
        "Les mutants demandent un paquet de plus : lancez « python -m pip install mutmut==3.10.0 » "
        "dans l'environnement du cours."
    ) from None

CONTEXTE = 30  # caractères cités de part et d'autre d'un changement
_SANS_EFFET = (cst.Annotation, cst.Import, cst.ImportFrom)


@dataclass(frozen=True)
class Mutant:
    nom: str  # « if note ⟦> → >=⟧ 10: » : il ne dépend pas du numéro de la ligne
    code: str


def muter(solution: str) -> list[Mutant]:
    """Lève `SyntaxError` si ce n'est pas du Python, une première ligne `%%…` mise à part."""
    debut = solution.find("\n") + 1 if solution.startswith("%%") else 0
    entete, python = solution[:debut], solution[debut:]
    try:
        module = cst.parse_module(python)
    except cst.ParserSyntaxError as erreur:
        raise SyntaxError(erreur.message) from None
    codes = dict.fromkeys(
        module.deep_replace(noeud, variante).code
        for noeud in _noeuds(module)
        for variante in _variantes(noeud)
    )
    mutants, vus = [], Counter[str]()
    for code in codes:
        if code != python and _compile(code):
            vus[nom := _nommer(python, code)] += 1
            mutants.append(Mutant(nom if vus[nom] == 1 else f"{nom} ({vus[nom]})", entete + code))
    return mutants


def _noeuds(noeud: cst.CSTNode) -> Iterator[cst.CSTNode]:
    """Tous, sauf les annotations, les imports et les docstrings."""
    docstring = isinstance(noeud, cst.Expr) and isinstance(noeud.value, cst.BaseString)
    if not docstring and not isinstance(noeud, _SANS_EFFET):
        yield noeud
        for enfant in noeud.children:
            yield from _noeuds(enfant)


def _variantes(noeud: Any) -> Iterator[Any]:
    if isinstance(noeud, cst.SimpleString):
        yield from _d_un_texte(noeud)
        return
    for genre, _, operateur in mutation_operators:
        if isinstance(noeud, genre):
            yield from operateur(noeud)
    if isinstance(noeud, cst.Expr | cst.Assign | cst.AugAssign | cst.Assert | cst.Raise | cst.Del):
        yield cst.Pass()
    if isinstance(noeud, cst.Return) and noeud.value:
        yield cst.Return()
    if isinstance(noeud, cst.If | cst.CompIf):
        yield from (noeud.with_changes(test=cst.Name(nom)) for nom in ("True", "False"))
    if isinstance(noeud, cst.BooleanOperation):
        yield from (
            c.with_changes(lpar=noeud.lpar or c.lpar, rpar=noeud.rpar or c.rpar)
            for c in (noeud.left, noeud.right)
        )
    if isinstance(noeud, cst.List | cst.Dict | cst.Tuple | cst.Set) and len(noeud.elements) > 1:
        yield from (noeud.with_changes(elements=reste) for reste in _moins_un(noeud.elements))
    if isinstance(noeud, cst.FormattedStringExpression):
        yield cst.FormattedStringText("")


def _d_un_texte(texte: cst.SimpleString) -> Iterator[cst.SimpleString]:
    """Une clé change ; une phrase se vide ; un texte de plusieurs lignes en perd une."""
    contenu = texte.raw_value
    if len(lignes := contenu.splitlines(keepends=True)) > 1:
        contenus = ["".join(r) for r in _moins_un(lignes) if "".join(r).split() != contenu.split()]
    else:
        contenus = [""] if len(contenu.split()) > 1 else [f"XX{contenu}"]
    for autre in contenus:
        yield texte.with_changes(value=f"{texte.prefix}{texte.quote}{autre}{texte.quote}")


def _moins_un(elements: Any) -> Iterator[list[Any]]:
    for rang in range(len(elements)):
        yield [*elements[:rang], *elements[rang + 1 :]]


def _compile(code: str) -> bool:
    try:
        compile(code, "mutant", "exec", ast.PyCF_ALLOW_TOP_LEVEL_AWAIT)
    except SyntaxError:
        return False
    return True


def _nommer(avant: str, apres: str) -> str:
    """Le changement entre ⟦ et ⟧, au milieu de sa ligne."""
    a, b = (re.findall(r"\w+|[<>=!]=?|\n|[ \t]+|.", code) for code in (avant, apres))
    debut = len(commonprefix([a, b]))
    fin = len(commonprefix([a[debut:][::-1], b[debut:][::-1]]))
    gauche = "".join(a[:debut]).rpartition("\n")[2].lstrip()[-CONTEXTE:]
    droite = "".join(a[len(a) - fin :]).partition("\n")[0][:CONTEXTE]
    ote, mis = (_abreger("".join(mots[debut : len(mots) - fin])) for mots in (a, b))
    return " ".join(f"{gauche}⟦{ote} → {mis}⟧{droite}".split())


def _abreger(texte: str) -> str:
    texte = " ".join(texte.split())
    return texte if len(texte) <= 2 * CONTEXTE else f"{texte[:CONTEXTE]}…{texte[-CONTEXTE:]}"
