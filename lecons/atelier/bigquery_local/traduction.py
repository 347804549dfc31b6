"""Lit une requête GoogleSQL : son type, ce qu'elle lit, et son équivalent pour DuckDB."""

import functools
import logging
import re
from collections import Counter
from dataclasses import dataclass

import sqlglot
from sqlglot import exp
from sqlglot.errors import OptimizeError, SqlglotError
from sqlglot.optimizer.annotate_types import annotate_types
from sqlglot.optimizer.eliminate_ctes import eliminate_ctes
from sqlglot.optimizer.normalize_identifiers import normalize_identifiers
from sqlglot.optimizer.pushdown_projections import pushdown_projections
from sqlglot.optimizer.qualify import qualify
from sqlglot.optimizer.scope import find_in_scope, traverse_scope
from sqlglot.schema import MappingSchema

from .erreurs import ErreurRequete, LimiteDuSimulateur, introuvable, non_pris_en_charge
from .fonctions import exiger_traduisible, recrire
from .mots import decouper
from .syntaxe import controler
from .tables import COLONNES, JEU, PROJET_PUBLIC

# sqlglot journalise ce qu'il ne comprend pas ; nous le disons déjà dans la réponse.
logging.getLogger("sqlglot").setLevel(logging.ERROR)

LONGUEUR_MAX = 100_000
TYPES = {"INTEGER": "INT64", "FLOAT": "FLOAT64", "BOOLEAN": "BOOL"}
SCHEMA = MappingSchema(
    {
        "boutique": {
            table: {nom: TYPES.get(genre, genre) for nom, genre in colonnes.items()}
            for table, colonnes in COLONNES.items()
        }
    },
    dialect="bigquery",
)
INSTRUCTIONS: dict[type, str] = {
    exp.Insert: "INSERT",
    exp.Update: "UPDATE",
    exp.Delete: "DELETE",
    exp.Merge: "MERGE",
    exp.TruncateTable: "TRUNCATE_TABLE",
    exp.Export: "EXPORT_DATA",
    exp.Declare: "SCRIPT",
}
VERBES = """INSERT UPDATE DELETE MERGE TRUNCATE CREATE ALTER DROP UNDROP EXPORT LOAD GRANT REVOKE
    DECLARE SET BEGIN COMMIT ROLLBACK CALL EXECUTE ASSERT IF CASE LOOP WHILE REPEAT FOR RAISE GRAPH"""
# Un paramètre nommé : son nom, son type, et sa valeur (un tuple pour un tableau).
Parametre = tuple[str, str, str | None | tuple[str | None, ...]]


@dataclass(frozen=True)
class Traduction:
    type: str
    tables: tuple[str, ...]
    colonnes_lues: frozenset[tuple[str, str]] = frozenset()
    noms: tuple[str, ...] = ()
    duckdb: str = ""


@functools.lru_cache(maxsize=256)
def traduire(
    requete: str, defaut: tuple[str, str] = ("", ""), parametres: tuple[Parametre, ...] = ()
) -> Traduction:
    """`defaut` donne le projet et le jeu de données des noms de table incomplets."""
    if len(requete) > LONGUEUR_MAX:
        raise LimiteDuSimulateur(
            "Requête trop longue : ce simulateur s'arrête à 100 000 caractères."
        )
    try:
        return _traduire(requete, defaut, parametres)
    except OptimizeError as erreur:
        raise ErreurRequete(_expliquer(str(erreur), requete)) from erreur
    except SqlglotError as erreur:
        cause = re.sub(r" but got <.*| for <class.*|\. Line \d.*", "", str(erreur), flags=re.DOTALL)
        raise non_pris_en_charge(f"Cette construction ({cause})") from erreur
    except RecursionError as erreur:
        raise non_pris_en_charge("Une requête aussi imbriquée") from erreur


def _traduire(
    requete: str, defaut: tuple[str, str], parametres: tuple[Parametre, ...]
) -> Traduction:
    mots = decouper(requete)
    while mots[-1:] == [";"]:
        mots.pop()
    if not mots:
        raise ErreurRequete("La requête est vide.")
    if ";" in mots or mots[0].upper() not in ("SELECT", "WITH", "FROM", "(", "@{"):
        return _decrire_l_instruction(requete, mots[0].upper(), script=";" in mots)

    arbre = sqlglot.parse_one(controler(mots, requete), read="bigquery")
    assert isinstance(arbre, exp.Query)
    graphies = _graphies(arbre)
    _lier(arbre, parametres)
    tables = _resoudre_tables(arbre, defaut)
    _refuser_les_alias_precoces(arbre)
    _refuser_les_retraits_inconnus(arbre, tables)
    arbre = qualify(arbre, schema=SCHEMA, dialect="bigquery")
    _deplier_group_by_all(arbre)
    _deplier_les_alias(arbre)
    exiger_traduisible(arbre)
    if not arbre.selects or arbre.is_star:
        raise ErreurRequete("SELECT ne désigne aucune colonne : il manque leur nom, ou un FROM.")
    noms, lues = _noms(arbre, graphies), _colonnes_lues(arbre)
    recrire(annotate_types(arbre, schema=SCHEMA, dialect="bigquery"))
    sql = arbre.sql("duckdb", unsupported_level=sqlglot.ErrorLevel.RAISE, comments=False)
    return Traduction("SELECT", tables, lues, noms, sql)


def _decrire_l_instruction(requete: str, verbe: str, script: bool) -> Traduction:
    """Ce qui n'est pas une requête n'est jamais exécuté : son type et ses tables suffisent."""
    if not script and verbe not in VERBES.split():
        raise ErreurRequete(
            "Instruction non reconnue : une requête commence par SELECT ou par WITH."
        )
    arbres = [arbre for arbre in sqlglot.parse(requete, read="bigquery") if arbre]
    citees = {t.name for a in arbres for t in a.find_all(exp.Table) if t.db == JEU}
    genre = "SCRIPT" if script else _type_d_instruction(arbres[0], verbe)
    return Traduction(genre, tuple(sorted(citees & COLONNES.keys())))


def _type_d_instruction(arbre: exp.Expr, verbe: str) -> str:
    if isinstance(arbre, exp.Drop | exp.Create | exp.Alter):
        genre = f"{arbre.key}_{arbre.args['kind']}".upper().replace(" ", "_")
        avec_select = genre == "CREATE_TABLE" and isinstance(arbre.expression, exp.Query)
        return f"{genre}_AS_SELECT" if avec_select else genre
    if type(arbre) in INSTRUCTIONS:
        return INSTRUCTIONS[type(arbre)]
    raise non_pris_en_charge(f"Cette instruction {verbe}", "Il n'exécute que des SELECT.")


def _lier(arbre: exp.Expr, parametres: tuple[Parametre, ...]) -> None:
    """Remplace chaque `@nom` par un littéral : sa valeur ne passe jamais par l'analyseur."""

    def litteral(valeur: str | None, genre: str) -> exp.Expr:
        if genre == "STRING" and valeur is not None:
            return exp.Literal.string(valeur)
        cible = exp.DataType.build(TYPES.get(genre, genre), dialect="bigquery")
        return exp.Cast(this=exp.convert(valeur), to=cible)

    connus = {nom.lower(): (genre, valeur) for nom, genre, valeur in parametres}
    for parametre in list(arbre.find_all(exp.Parameter)):
        if parametre.name.lower() not in connus:
            raise ErreurRequete(f"Le paramètre @{parametre.name} n'a pas reçu de valeur.")
        genre, valeur = connus[parametre.name.lower()]
        if isinstance(valeur, tuple):
            parametre.replace(exp.Array(expressions=[litteral(v, genre) for v in valeur]))
        else:
            parametre.replace(litteral(valeur, genre))


def exiger_table(projet: str, jeu: str, table: str) -> None:
    """Lève une erreur 404 si ce n'est pas l'une des sept tables."""
    if (projet, jeu) != (PROJET_PUBLIC, JEU):
        raise introuvable(
            f"Jeu de données introuvable : {projet}.{jeu}. Le seul ici est {PROJET_PUBLIC}.{JEU}."
        )
    if table not in COLONNES:
        raise introuvable(f"Table introuvable : {table}. Tables : {', '.join(sorted(COLONNES))}.")


def _resoudre_tables(arbre: exp.Expr, defaut: tuple[str, str]) -> tuple[str, ...]:
    """Fait pointer chaque vraie table vers `boutique`, où aucune CTE ne peut la masquer."""
    normalize_identifiers(arbre, dialect="bigquery")
    ctes = {
        id(table)
        for portee in traverse_scope(arbre)
        for table in portee.tables
        if not table.db and table.name.lower() in portee.cte_sources
    }
    trouvees = set()
    for table in list(arbre.find_all(exp.Table)):
        if id(table) in ctes:
            table.set("this", exp.to_identifier(table.name.lower()))
            continue
        if "INFORMATION_SCHEMA" in table.sql().upper():
            raise non_pris_en_charge("INFORMATION_SCHEMA", "Lisez le schéma avec get_table_info.")
        if not isinstance(table.this, exp.Identifier) or "*" in table.name:
            raise non_pris_en_charge(f"« {table.sql('bigquery')[:80]} » dans FROM")
        if not table.db and not defaut[1]:
            raise ErreurRequete(
                f"Le nom de table « {table.name} » est incomplet : "
                f"écrivez `{PROJET_PUBLIC}.{JEU}.{table.name}`."
            )
        exiger_table(table.catalog or defaut[0], table.db or defaut[1], table.name)
        trouvees.add(table.name)
        table.set("catalog", None)
        table.set("db", exp.to_identifier("boutique"))
        table.meta.pop("quoted_table", None)
    return tuple(sorted(trouvees))


def _refuser_les_alias_precoces(arbre: exp.Expr) -> None:
    """Un alias n'existe pas encore dans le WHERE ni dans le SELECT qui le définit."""
    definis = Counter(alias.alias for alias in arbre.find_all(exp.Alias))
    autres = {i.name for a in arbre.find_all(exp.TableAlias) for i in a.find_all(exp.Identifier)}
    autres.update(*COLONNES.values(), (u.text("offset") for u in arbre.find_all(exp.Unnest)))
    for select in arbre.find_all(exp.Select):
        propres = {c.alias for c in select.expressions if definis[c.alias] == 1} - autres
        for clause in filter(None, [*select.expressions, select.args.get("where")]):
            for colonne in clause.find_all(exp.Column):
                if colonne.name in propres and not colonne.table:
                    raise ErreurRequete(
                        f"Colonne inconnue : {colonne.name}. Un alias ne sert qu'à partir de "
                        "GROUP BY : répétez son expression, ou passez par WITH."
                    )


def _refuser_les_retraits_inconnus(arbre: exp.Expr, tables: tuple[str, ...]) -> None:
    """sqlglot ignore `* EXCEPT (faute)` : la colonne visée resterait dans le résultat."""
    retraits = [
        nom
        for etoile in arbre.find_all(exp.Star)
        for nom in (etoile.args.get("except_") or []) + (etoile.args.get("replace") or [])
    ]
    cites = Counter(identifiant.name for identifiant in arbre.find_all(exp.Identifier))
    cites.subtract(retrait.alias_or_name for retrait in retraits)
    for nom in (retrait.alias_or_name for retrait in retraits):
        if not cites[nom] and not any(nom in COLONNES[table] for table in tables):
            raise ErreurRequete(f"Colonne inconnue après * EXCEPT ou * REPLACE : {nom}.")


def _deplier_group_by_all(arbre: exp.Expr) -> None:
    """Les clés sont les colonnes du SELECT qui lisent FROM, sans agrégat ni fenêtre."""
    for portee in traverse_scope(arbre):
        select = portee.expression
        groupe = select.args.get("group")
        if not (groupe and groupe.args.get("all")):
            continue
        lues = {id(c) for c in portee.columns if c.table in portee.selected_sources}
        cles = [
            colonne.unalias().copy()
            for colonne in select.expressions
            if not find_in_scope(colonne, exp.AggFunc, exp.Window)
            and any(id(c) in lues for c in colonne.find_all(exp.Column))
        ]
        select.set("group", exp.Group(expressions=cles or [exp.Tuple()]))


def _deplier_les_alias(arbre: exp.Expr) -> None:
    """Dans `ORDER BY ABS(cost)`, BigQuery préfère l'alias `cost` à la colonne ; DuckDB, non."""
    for select in arbre.find_all(exp.Select):
        alias = {colonne.alias: colonne.unalias() for colonne in select.expressions}
        clauses = [select.args.get(nom) for nom in ("having", "qualify", "order")]
        for clause in filter(None, clauses):
            for colonne in list(clause.find_all(exp.Column)):
                seule = isinstance(colonne.parent, exp.Ordered) and colonne.parent.parent is clause
                libre = colonne.find_ancestor(exp.AggFunc, exp.Select) is select
                if colonne.name in alias and not colonne.table and libre and not seule:
                    colonne.replace(exp.paren(alias[colonne.name]))


def _graphies(arbre: exp.Expr) -> dict[str, str]:
    """La casse que l'auteur a donnée aux noms de colonne ; le SELECT extérieur l'emporte."""
    colonnes = [c for select in arbre.find_all(exp.Select) for c in select.expressions]
    nommees = [c.output_name for c in colonnes if isinstance(c, exp.Alias | exp.Column | exp.Dot)]
    return {nom.lower(): nom for nom in reversed(nommees)}


def _noms(arbre: exp.Query, graphies: dict[str, str]) -> tuple[str, ...]:
    """Les noms des colonnes du résultat : `f0_` pour une anonyme, `id_1` pour un doublon."""
    du_schema = {nom: nom for colonnes in COLONNES.values() for nom in colonnes}
    alias = {c.name: c.name for a in arbre.find_all(exp.TableAlias) for c in a.columns}
    connus = du_schema | alias | graphies
    noms: list[str] = []
    anonymes = 0
    for colonne in arbre.selects:
        nom = connus.get(colonne.output_name)
        if nom is None or isinstance(colonne.unalias(), exp.Cast) and nom.lower() not in graphies:
            nom, anonymes = f"f{anonymes}_", anonymes + 1
        candidats = (f"{nom}_{i}" if i else nom for i in range(len(noms) + 1))
        noms.append(next(c for c in candidats if c.lower() not in map(str.lower, noms)))
    return tuple(noms)


def _colonnes_lues(arbre: exp.Query) -> frozenset[tuple[str, str]]:
    """Comme dans BigQuery, une colonne de sous-requête que personne n'utilise n'est pas lue."""
    utile = pushdown_projections(eliminate_ctes(arbre.copy()))
    return frozenset(
        (source.name, colonne.name)
        for portee in traverse_scope(utile)
        for colonne in portee.columns
        if isinstance(source := portee.sources.get(colonne.table), exp.Table) and source.db
    )


def _expliquer(erreur: str, requete: str) -> str:
    trouve = re.search(r"Column '(.+?)' could not be resolved|Unknown column: (\w+)", erreur)
    if not trouve:
        return f"Requête incorrecte : {erreur}"
    nom = (trouve[1] or trouve[2]).replace("`", "").replace('"', "")
    citees = [table for table in COLONNES if re.search(rf"\b{table}\b", requete)]
    porteuses = [table for table in citees if nom in COLONNES[table]]
    if len(porteuses) > 1 and trouve[1]:
        return f"Colonne ambiguë : {nom} existe dans {' et '.join(porteuses)}. Préfixez-la."
    schemas = "".join(f" Colonnes de {t} : {', '.join(COLONNES[t])}." for t in citees)
    return f"Colonne inconnue : {nom}.{schemas}"
