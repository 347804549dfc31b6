"""Ce que le simulateur sait traduire. Tout ce qui n'est pas nommé ici est refusé.

sqlglot traduit la syntaxe, pas toujours le sens : `1/0`, `CAST(2.5 AS INT64)` ou un indice hors
d'un tableau donneraient dans DuckDB un autre résultat que dans BigQuery, et sans erreur.
"""

import re
from collections.abc import Callable
from typing import Any

from sqlglot import exp
from sqlglot.dialects.dialect import regexp_capture_group_count

from . import dates
from .arbre import TEMPORELS, Noeud, appel, convertir, genre, plus
from .erreurs import ErreurRequete, non_pris_en_charge

BLANCS = "\t\n\v\f\r \x85\xa0\u1680\u2028\u2029\u202f\u205f\u3000" + "".join(
    map(chr, range(0x2000, 0x200B))
)
# Les nœuds dont la traduction par sqlglot a le sens qu'ils ont dans BigQuery.
FIDELES = """
    Select From Join Where Group Having Qualify Order Ordered Limit Offset Distinct With CTE
    Subquery Table TableAlias Alias Column Identifier Star Paren Rollup
    Cube GroupingSets Grouping Null Boolean DataType Var Interval WeekStart Week AtTimeZone Dot Tuple
    And Or Not Is Exists Case If Coalesce Nullif Greatest Least Add Neg Mod IntDiv SafeDivide
    Abs Sign Rand Count Sum Avg Min Max AnyValue HavingMax LogicalAnd LogicalOr Corr CovarPop
    CovarSamp Stddev StddevPop StddevSamp Variance VariancePop
    Window WindowSpec RowNumber Rank DenseRank PercentRank CumeDist Ntile Lag Lead FirstValue
    LastValue NthValue PercentileCont PercentileDisc RespectNulls GroupConcat
    Lower Upper Initcap Length Replace Reverse StartsWith EndsWith StrPosition Split
    RegexpLike RegexpReplace
    Array ArraySize ArrayToString Struct PropertyEQ Unnest
    CurrentTimestamp DateFromParts TimestampFromParts TsOrDsToDate TsOrDsToDatetime
    TsOrDsToTimestamp UnixDate
""".split()  # noqa: SIM905 (une liste de cent chaînes se lirait mal)


def _litteral(n: exp.Literal) -> Noeud:
    # Pour DuckDB, 0.1 est un décimal exact ; pour BigQuery, un FLOAT64.
    if not n.is_string and "." in n.name and "e" not in n.name.lower():
        return exp.Literal(this=f"{n.name}e0", is_string=False)
    return n


def _multiplier(n: exp.Mul) -> Noeud:
    if n.this.is_int:  # sinon DuckDB calcule 100000 * 100000 sur 32 bits
        n.set("this", convertir(n.this, "BIGINT"))
    return n


def _soustraire(n: exp.Sub) -> Noeud:
    if genre(n.this) in TEMPORELS and genre(n.expression) in TEMPORELS:
        raise non_pris_en_charge("Soustraire deux dates", "Utilisez DATE_DIFF ou TIMESTAMP_DIFF.")
    return n


def _convertir(n: exp.Cast) -> Noeud:
    prudent = isinstance(n, exp.TryCast)
    if n.to.is_type("text", "varchar"):
        return appel("bq_texte", n.this)
    for types, macro, nom in (
        (exp.DataType.INTEGER_TYPES, "bq_entier_ou_null", "INT64"),
        (("date",), "bq_date_ou_null", "DATE"),
    ):
        if n.to.is_type(*types):
            converti = appel(macro, n.this)
            return converti if prudent else appel("bq_exiger", converti, n.this, nom)
    if n.to.is_type("decimal"):
        n.set("to", exp.DataType.build("DECIMAL(38, 9)"))
    elif not n.to.is_type("double") and (
        prudent or not n.to.is_type("timestamp", "timestamptz", "datetime", "boolean")
    ):
        raise non_pris_en_charge(f"Cette conversion vers {n.to.sql('bigquery')}")
    return n


def _comparer(n: Noeud) -> Noeud:
    """DuckDB convertit d'office ce que BigQuery refuse de comparer."""
    for autre in n.iter_expressions():
        paire = {genre(n.this), genre(autre)}
        if paire in ({"TIMESTAMP", "DATE"}, {"TIMESTAMP", "DATETIME"}, {"STRING", "nombre"}):
            a, b = sorted(map(str, paire))
            raise ErreurRequete(
                f"On ne compare pas un {a} et un {b} : convertissez l'un des deux, "
                "avec DATE(…), TIMESTAMP(…) ou CAST."
            )
    return n


def _comme(n: exp.Like) -> Noeud:
    return exp.paren(exp.Escape(this=n.copy(), expression=exp.Literal.string("\\")))


def _concatener(n: Noeud) -> Noeud:
    for morceau in list(n.iter_expressions()):
        if not morceau.is_string and not morceau.is_type("array"):
            morceau.replace(appel("bq_texte", morceau))
    return exp.paren(n.copy())


def _contenir(n: exp.Contains) -> Noeud:
    # sqlglot a déjà enveloppé les deux arguments de LOWER.
    texte, cherche = n.this.this, n.expression.this
    if genre(texte) != "STRING":
        raise non_pris_en_charge("CONTAINS_SUBSTR sur autre chose qu'un texte")
    return appel("contains", appel("bq_sans_casse", texte), appel("bq_sans_casse", cherche))


def _extraire_un_motif(n: Noeud) -> Noeud:
    """Le groupe à rendre se choisit en lisant le motif."""
    if not n.expression.is_string:
        raise non_pris_en_charge("Extraire d'après un motif calculé")
    if (regexp_capture_group_count(n.expression) or 0) > 1:
        raise ErreurRequete("Ce motif a plusieurs groupes : écrivez (?:…) pour tous, sauf un.")
    return n


def _rogner(n: exp.Trim) -> Noeud:
    if not n.expression:  # DuckDB laisserait les tabulations et les fins de ligne
        n.set("expression", exp.Literal.string(BLANCS))
    return n


def _combiner(n: exp.SetOperation) -> Noeud:
    for a, b in zip(n.left.selects, n.right.selects, strict=False):
        if {genre(a), genre(b)} == {"STRING", "nombre"}:
            raise ErreurRequete(f"{n.key.upper()} mêle un STRING et un nombre : ajoutez un CAST.")
    return n


def _sous_chaine(n: exp.Substring) -> Noeud:
    longueur = [appel("bq_longueur", n.args["length"])] if n.args.get("length") else []
    return appel("substring", n.this, appel("bq_position", n.this, n.args["start"]), *longueur)


def _borner_longueur(n: Noeud) -> Noeud:
    n.set("expression", convertir(appel("bq_longueur", n.expression), "INTEGER"))
    return n


def _formater(n: exp.Format) -> Noeud:
    codes = re.findall(r"%(%|0?\d{0,2}d|(?:\.\d)?f|s|)", n.this.name)
    if not n.this.is_string or "" in codes:
        raise non_pris_en_charge("Ce FORMAT", "Codes disponibles : %d, %02d, %.2f, %s et %%.")
    return n


def _element(n: exp.Bracket) -> Noeud:
    rang = plus(n.expressions[0], 1 - (n.args.get("offset") or 0))
    return exp.paren(
        appel("bq_element_ou_null" if n.args.get("safe") else "bq_element", n.this, rang)
    )


def _tableau_agrege(n: Noeud) -> Noeud:
    """DuckDB n'a pas de LIMIT dans ARRAY_AGG : on coupe le tableau après coup."""
    if isinstance(n.parent, exp.IgnoreNulls | exp.RespectNulls):
        return n
    agregat = n if isinstance(n, exp.ArrayAgg) else n.this
    if not isinstance(agregat, exp.ArrayAgg) or not isinstance(agregat.this, exp.Limit):
        return n
    limite = agregat.this.expression
    agregat.set("this", agregat.this.this)
    return appel("list_slice", n, 1, limite)


def _quantiles(n: exp.ApproxQuantiles) -> Noeud:
    if not n.expression.is_int or not 0 < (parts := int(n.expression.name)) <= 1000:
        raise non_pris_en_charge("APPROX_QUANTILES hors de 1 à 1 000 parts")
    seuils = exp.Array(expressions=[exp.convert(i / parts) for i in range(parts + 1)])
    return appel("quantile_disc", n.this, seuils)


def _arrondir(n: Noeud) -> Noeud:
    if n.this.is_type(*exp.DataType.INTEGER_TYPES):
        n.set("this", convertir(n.this, "DOUBLE"))
    return n


def _fini(nom: str) -> Callable[[Noeud], Noeud]:
    return lambda n: appel("bq_fini", n, nom)


RECRITURES: dict[type, Callable[[Any], Noeud]] = {
    **{getattr(exp, nom): lambda n: n for nom in FIDELES},
    **dates.RECRITURES,
    **dict.fromkeys((exp.EQ, exp.NEQ, exp.LT, exp.LTE, exp.GT, exp.GTE), _comparer),
    **dict.fromkeys((exp.Between, exp.In, exp.NullSafeEQ, exp.NullSafeNEQ), _comparer),
    **dict.fromkeys((exp.Cast, exp.TryCast), _convertir),
    **dict.fromkeys((exp.Concat, exp.DPipe), _concatener),
    **dict.fromkeys((exp.Left, exp.Right, exp.Pad), _borner_longueur),
    **dict.fromkeys((exp.ArrayAgg, exp.IgnoreNulls), _tableau_agrege),
    **dict.fromkeys((exp.Round, exp.Trunc, exp.Floor, exp.Ceil), _arrondir),
    exp.Literal: _litteral,
    exp.Mul: _multiplier,
    exp.Sub: _soustraire,
    exp.Div: lambda n: appel("bq_diviser", n.this, n.expression),
    exp.Sqrt: _fini("SQRT"),
    exp.Ln: _fini("LN"),
    exp.Log: _fini("LOG"),
    exp.Exp: _fini("EXP"),
    exp.Pow: _fini("POW"),
    **dict.fromkeys((exp.RegexpExtract, exp.RegexpExtractAll), _extraire_un_motif),
    **dict.fromkeys((exp.Union, exp.Intersect, exp.Except), _combiner),
    exp.Trim: _rogner,
    exp.Like: _comme,
    exp.Contains: _contenir,
    exp.Substring: _sous_chaine,
    exp.Format: _formater,
    exp.Bracket: _element,
    exp.GenerateSeries: lambda n: appel(
        "bq_suite", n.args["start"], n.args["end"], n.args.get("step") or 1
    ),
    exp.CountIf: lambda n: exp.Count(this=exp.If(this=n.this, true=exp.convert(1))),
    exp.ApproxDistinct: lambda n: exp.Count(this=exp.Distinct(expressions=[n.this])),
    exp.ApproxQuantiles: _quantiles,
    exp.ArgMax: lambda n: appel("arg_max_null", n.this, n.expression),
    exp.ArgMin: lambda n: appel("arg_min_null", n.this, n.expression),
}


def exiger_traduisible(arbre: Noeud) -> None:
    """Refuse la première construction qui n'est pas dans la liste, en la citant."""
    for noeud in arbre.walk():
        if isinstance(noeud, exp.TableColumn):
            raise non_pris_en_charge(
                f"La ligne entière « {noeud.name} » prise comme valeur", "Nommez ses colonnes."
            )
        if type(noeud) not in RECRITURES:
            raise non_pris_en_charge(f"« {noeud.sql('bigquery').strip()[:80]} »")


def _borner_la_geographie(n: Noeud) -> None:
    """Un point se lit, se compte ou se teste par IS NULL. DuckDB le trierait comme un texte."""
    parent = n.parent
    distinct = isinstance(parent, exp.Select) and any(
        isinstance(requete, exp.Query) and requete.args.get("distinct")
        for requete in (
            parent,
            parent.parent if isinstance(parent.parent, exp.SetOperation) else None,
        )
    )
    if not distinct and isinstance(parent, exp.Select | exp.Alias | exp.Paren | exp.Is | exp.Count):
        return
    if distinct or isinstance(parent, exp.Distinct | exp.Group | exp.Ordered | exp.Predicate):
        raise ErreurRequete(
            "Un GEOGRAPHY ne se compare pas, ne se trie pas et ne se regroupe pas (DISTINCT, "
            "GROUP BY) : prenez latitude et longitude."
        )
    raise non_pris_en_charge("Un calcul sur un GEOGRAPHY", "Prenez latitude et longitude.")


def recrire(arbre: Noeud) -> None:
    """Récrit l'arbre en place, des feuilles vers la racine."""
    for valeur in arbre.find_all(exp.Column, exp.Alias, exp.Paren):
        if valeur.is_type("geography"):
            _borner_la_geographie(valeur)
    for noeud in reversed(list(arbre.bfs())):
        recrit = RECRITURES[type(noeud)](noeud)
        if recrit is not noeud:
            recrit.type = noeud.type
            noeud.replace(recrit)
