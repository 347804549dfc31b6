"""Contrôle une requête telle qu'elle est écrite, avant que sqlglot la lise.

sqlglot lit tous les dialectes à la fois, et récrit en lisant : il fond `|> LIMIT 10 |> AGGREGATE`
en un seul SELECT, remet les clauses dans l'ordre, oublie une virgule de trop. Son arbre ne dit plus
ce qui était écrit. Il ne reçoit donc que ce que `googlesql.lark` a reconnu en entier.
"""

import functools
from pathlib import Path

import sqlglot
from lark import Lark, Token, UnexpectedToken
from sqlglot.dialects import BigQuery
from sqlglot.errors import SqlglotError

from .dates import UNITES
from .erreurs import ErreurRequete, non_pris_en_charge
from .mots import ecrire
from .signatures import Arbre, arguments_de, controler_appel, enfants, mots_de, nom_de

TYPES = """INT64 INT SMALLINT INTEGER BIGINT TINYINT BYTEINT FLOAT64 NUMERIC DECIMAL BOOL BOOLEAN
    STRING DATE DATETIME TIMESTAMP"""
CONSTANTES = ("DATE", "DATETIME", "TIMESTAMP", "NUMERIC", "DECIMAL")
AUTRES_TYPES = ("BYTES", "TIME", "JSON", "GEOGRAPHY", "BIGNUMERIC", "BIGDECIMAL")
INDICES = ("OFFSET", "SAFE_OFFSET", "ORDINAL", "SAFE_ORDINAL")
CLAUSES = ("FROM", "WHERE", "GROUP", "HAVING", "QUALIFY", "ORDER", "LIMIT")
# Du GoogleSQL que sqlglot ne sait pas toujours lire : son échec ne prouve alors aucune faute.
RARES = """MATCH_RECOGNIZE GRAPH_TABLE PIVOT UNPIVOT TABLESAMPLE CORRESPONDING STRICT COLLATE LATERAL
    DIFFERENTIAL_PRIVACY AGGREGATION_THRESHOLD => -> @@ @{ ?"""
ETRANGERS = {
    "::": "CAST(x AS type)",
    "%": "MOD(a, b)",
    "==": "=",
    "ILIKE": "LOWER(x) LIKE …",
    "FILTER": "COUNTIF, ou IF dans l'agrégat",
    "NATURAL": "JOIN … USING (…)",
    "TOP": "LIMIT",
    "FETCH": "LIMIT",
    "ESCAPE": "une barre oblique inverse dans le motif",
}


@functools.cache
def _grammaire() -> tuple[Lark, dict[str, str]]:
    """L'analyseur, et le nom qu'il donne à chaque mot-clé ou signe."""
    regles = Path(__file__).with_name("googlesql.lark").read_text(encoding="utf-8")
    analyseur = Lark(regles, parser="lalr", lexer="basic", start="requete", keep_all_tokens=True)
    return analyseur, {terminal.pattern.value: terminal.name for terminal in analyseur.terminals}


def controler(mots: list[Token], requete: str) -> str:
    """Refuse la requête, ou la rend sous une forme que sqlglot ne peut pas lire autrement."""
    arbre = _reconnaitre(mots, requete)
    _controler_les_appels(arbre)
    graphies = {mot.start_pos: ecrire(mot) for mot in mots}
    for noeud in arbre.iter_subtrees():
        _controler_la_regle(noeud)
        # Pour sqlglot, `asof` ou `values` sont des mots-clés ; pour BigQuery, des noms.
        if noeud.data == "nom" and _passe_pour_un_mot_cle(mot := mots_de(noeud)[0]):
            graphies[mot.start_pos] = f"`{mot}`"
    for alias in arbre.find_data("alias"):
        if len(alias.children) == 1:
            position = mots_de(alias)[0].start_pos
            graphies[position] = f" AS {graphies[position]}"
    fins = {mot.end_pos for mot in mots}
    return "".join(texte if debut in fins else f" {texte}" for debut, texte in graphies.items())


def _passe_pour_un_mot_cle(mot: Token) -> bool:
    nom, analyseur = mot.upper(), BigQuery.parser_class
    connu = nom in BigQuery.tokenizer_class.KEYWORDS or nom in analyseur.NO_PAREN_FUNCTION_PARSERS
    return connu and not nom.startswith(("CURRENT_DATE", "CURRENT_TIME"))


def _reconnaitre(mots: list[Token], requete: str) -> Arbre:
    if "|>" in mots:
        raise non_pris_en_charge("La syntaxe à tubes (|>)", "Écrivez SELECT … FROM ….")
    analyseur, terminaux = _grammaire()
    lecture = analyseur.parse_interactive()
    for rang, mot in enumerate([*mots, Token("$END", "", line=mots[-1].line)]):
        genre = terminaux.get(mot.upper(), mot.type) if mot.type in ("SIGNE", "NOM") else mot.type
        if mot.type == "NOM" and (genre not in lecture.choices() or mots[rang - 1] == "."):
            genre = "NOM"  # OFFSET ou FIRST ne sont des mots-clés qu'à leur place
        colle = (
            rang and mots[rang - 1].type in ("ENTIER", "DECIMAL") and mot.type in ("NOM", "TEXTE")
        )
        if colle and mots[rang - 1].end_pos == mot.start_pos:
            raise _faute(mot, f"il manque une espace ou un signe après {mots[rang - 1]}")
        attendus = set(lecture.choices())
        try:
            arbre = lecture.feed_token(mot.update(type=genre))
        except UnexpectedToken:
            raise _refus(mot, mots[:rang], attendus, mots, requete) from None
    return arbre


def _refus(
    mot: Token, avant: list[Token], attendus: set[str], mots: list[Token], requete: str
) -> ErreurRequete:
    """La grammaire s'arrête sur `mot` : faute de l'auteur, ou GoogleSQL qu'elle ne décrit pas ?"""
    if mot in ("'", '"', "`") or (mot.type == "TEXTE" and avant[-1].end_pos == mot.start_pos):
        return _faute(mot, "un guillemet est resté ouvert, ou une apostrophe attend sa barre (\\')")
    if mot.type == "SIGNE" and not mot.isascii():
        return _faute(mot, "hors d'un texte, ce caractère ne s'écrit qu'entre accents graves")
    for voisin in (mot, *avant[-1:]):
        if remede := ETRANGERS.get(voisin.upper()):
            return _faute(voisin, f"cela vient d'un autre SQL. En GoogleSQL, écrivez {remede}")
    if mot.upper() == "FROM" and "SELECT" in attendus:
        return non_pris_en_charge("Une requête qui commence par FROM", "Écrivez SELECT … FROM ….")
    if avant and avant[-1].upper() in ("UNION", "INTERSECT", "EXCEPT"):
        suite = "ALL ou DISTINCT" if avant[-1].upper() == "UNION" else "DISTINCT"
        return _faute(mot, f"{avant[-1].upper()} demande {suite}")
    rare = not {m.upper() for m in mots}.isdisjoint(RARES.split())
    deplace = mot in (",", ")", "") or mot.upper() in CLAUSES
    if not rare and (deplace or not _lisible(requete)):
        return _faute(mot, "ce mot n'est pas attendu ici" if mot else "la requête est inachevée")
    extrait = " ".join(mots[max(len(avant) - 2, 0) : len(avant) + 3])[:80]
    return non_pris_en_charge(
        f"« {extrait} », ligne {mot.line}",
        "Si c'est bien du GoogleSQL, écrivez-le autrement (voir docs/bigquery-local.md).",
    )


def _lisible(requete: str) -> bool:
    try:
        sqlglot.parse(requete, read="bigquery")
    except SqlglotError:
        return False
    return True


def _faute(mot: Token, cause: str) -> ErreurRequete:
    lieu = f", près de « {mot[:80]} »" if mot else ""
    return ErreurRequete(f"Erreur de syntaxe ligne {mot.line}{lieu} : {cause}.")


def _controler_les_appels(arbre: Arbre) -> None:
    # `WEEK(MONDAY)` et `[OFFSET(0)]` s'écrivent comme des appels, et n'en sont pas.
    faux_appels = set()
    for noeud in arbre.iter_subtrees_topdown():
        if noeud.data == "element":
            [indice] = enfants(noeud, "expression")[-1:]
            for appel in enfants(indice, "appel") if len(indice.children) == 1 else ():
                if nom_de(appel) in INDICES and len(arguments_de(appel)) == 1:
                    faux_appels.add(id(appel))
        elif noeud.data == "appel" and id(noeud) not in faux_appels:
            for unite in controler_appel(noeud):
                match [(mot.upper() if mot.type != "NOM" else "NOM") for mot in mots_de(unite)]:
                    case ["NOM"]:
                        pass
                    case ["NOM", "(", "NOM", ")"] if mots_de(unite)[0].upper() == "WEEK":
                        faux_appels.add(id(unite.children[0]))
                    case _:
                        cause = f"{nom_de(noeud)} attend ici une unité sans guillemets, comme MONTH"
                        raise _faute(mots_de(unite)[0], cause)


def _controler_la_regle(noeud: Arbre) -> None:
    mots = [enfant for enfant in noeud.children if isinstance(enfant, Token)]
    match noeud.data:
        case "corps":
            operations = [mots_de(operation) for operation in enfants(noeud, "operation")]
            if len({" ".join(operation).upper() for operation in operations}) > 1:
                raise _faute(
                    operations[-1][0], "des opérations différentes se mettent entre parenthèses"
                )
        case "jointure" if not enfants(noeud, "condition"):
            [source] = enfants(noeud, "source")
            if enfants(source, "chemin") and "." not in mots_de(source)[1:2]:
                raise _faute(mots[-1], "il manque ON ou USING ; sans condition, écrivez CROSS JOIN")
            if not enfants(source, "depliage"):
                raise non_pris_en_charge("JOIN sans ON ni USING", "Écrivez CROSS JOIN.")
        case "signe" if mots[0] == "+" and mots_de(noeud)[1].type == "ENTIER":
            # sqlglot oublie ce signe : ORDER BY +1, une constante, désignerait une colonne.
            raise non_pris_en_charge("Le signe + devant un entier", "Retirez-le.")
        case "intervalle" if mots[-1].upper() not in UNITES:
            raise _faute(mots[-1], "ce n'est pas une unité de temps, comme DAY ou MONTH")
        case "conversion" | "constante":
            nom = mots[-2]
            if nom.upper() in AUTRES_TYPES:
                raise non_pris_en_charge(f"Le type {nom.upper()}")
            if noeud.data == "constante" and nom.upper() not in CONSTANTES:
                raise _faute(
                    mots[-1], f"il manque un signe après {nom} ; un alias s'écrit sans guillemets"
                )
            if nom.upper() not in TYPES.split():
                raise _faute(nom, "GoogleSQL n'a pas ce type. Voyez INT64, FLOAT64 ou STRING")
