"""De quoi lire et construire des morceaux d'arbre SQL."""

from sqlglot import exp

Noeud = exp.Expr

GENRES = {
    "TIMESTAMP": ("timestamptz",),
    "DATETIME": ("timestamp", "datetime"),
    "DATE": ("date",),
    "STRING": ("text", "varchar"),
    "nombre": ("int", "bigint", "double", "decimal"),
}
TEMPORELS = ("TIMESTAMP", "DATETIME", "DATE")


def appel(fonction: str, *arguments: Noeud | str | float | None) -> Noeud:
    """Un appel que sqlglot écrira tel quel. Une valeur Python y devient un littéral."""
    return exp.Anonymous(this=fonction, expressions=[exp.convert(a, copy=True) for a in arguments])


def convertir(noeud: Noeud, type_duckdb: str) -> Noeud:
    return exp.Cast(this=noeud.copy(), to=exp.DataType.build(type_duckdb, dialect="duckdb"))


def plus(noeud: Noeud, autre: Noeud | int) -> Noeud:
    return exp.paren(exp.Add(this=exp.paren(noeud), expression=exp.convert(autre)))


def genre(noeud: Noeud) -> str | None:
    """La famille du type de `noeud`, si sqlglot a pu le déduire."""
    nom = noeud.type.this.name.lower() if noeud.type else ""
    return next((famille for famille, noms in GENRES.items() if nom in noms), None)
