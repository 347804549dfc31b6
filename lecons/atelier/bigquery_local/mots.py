"""Découpe un texte en mots selon les règles de GoogleSQL, et rend ses constantes sans équivoque."""

import re

from lark import Token

from .erreurs import ErreurRequete, non_pris_en_charge

RESERVES = frozenset(
    """ALL AND ANY ARRAY AS ASC ASSERT_ROWS_MODIFIED AT BETWEEN BY CASE CAST COLLATE CONTAINS CREATE
    CROSS CUBE CURRENT DEFAULT DEFINE DESC DISTINCT ELSE END ENUM ESCAPE EXCEPT EXCLUDE EXISTS
    EXTRACT FALSE FETCH FOLLOWING FOR FROM FULL GROUP GROUPING GROUPS HASH HAVING IF IGNORE IN INNER
    INTERSECT INTERVAL INTO IS JOIN LATERAL LEFT LIKE LIMIT LOOKUP MERGE NATURAL NEW NO NOT NULL
    NULLS OF ON OR ORDER OUTER OVER PARTITION PRECEDING PROTO QUALIFY RANGE RECURSIVE RESPECT RIGHT
    ROLLUP ROWS SELECT SET SOME STRUCT TABLESAMPLE THEN TO TREAT TRUE UNBOUNDED UNION UNNEST USING
    WHEN WHERE WINDOW WITH WITHIN""".split()  # noqa: SIM905 (une liste de cent chaînes se lirait mal)
)
MOT = re.compile(
    r"""(?P<BLANC>\s+|(?:--|\#)[^\r\n]*|/\*.*?\*/)
    |(?P<TEXTE>(?P<prefixe>r?b?|br)(?:
        (?P<triple>'{3}|"{3})(?P<long>(?:\\.|[^\\])*?)(?P=triple)
        |(?P<simple>['"])(?P<court>(?:\\.|[^\\\r\n])*?)(?P=simple)))
    |(?P<NOM>[a-z_]\w*|`[^`\\\r\n]+`)
    |(?P<DECIMAL>(?:\d+\.\d*|\.\d+)(?:e[+-]?\d+)?|\d+e[+-]?\d+)
    |(?P<ENTIER>0x[0-9a-f]+|\d+)
    |(?P<PARAMETRE>@[a-z_]\w*)
    |(?P<SIGNE>\|>|\|\||<<|>>|<=|>=|<>|!=|==|=>|->|::|@@|@\{|.)""",
    re.VERBOSE | re.IGNORECASE | re.DOTALL | re.ASCII,
)
ECHAPPEMENT = re.compile(
    r"\\(?:([0-3][0-7]{2})|[xX]([0-9a-fA-F]{2})|u([0-9a-fA-F]{4})|U([0-9a-fA-F]{8})|(.))", re.DOTALL
)
ECHAPPES = dict(zip("abfnrtv\\?\"'`", "\a\b\f\n\r\t\v\\?\"'`", strict=True))


def decouper(requete: str) -> list[Token]:
    """Les mots, sans les commentaires. Le type d'un mot réservé ou d'un signe est `SIGNE`."""
    mots: list[Token] = []
    ligne = 1
    for trouve in MOT.finditer(requete):
        genre, texte = str(trouve.lastgroup), trouve[0]
        if genre == "NOM" and texte.upper() in RESERVES and mots[-1:] != ["."]:
            genre = "SIGNE"
        if genre == "TEXTE" and "b" in trouve["prefixe"].lower():
            genre = "OCTETS"
        if genre != "BLANC":
            mots.append(Token(genre, texte, trouve.start(), ligne, end_pos=trouve.end()))
        ligne += texte.count("\n")
    return mots


def ecrire(mot: Token) -> str:
    """Le mot, sous la seule forme dont on sait que sqlglot la lit comme BigQuery."""
    if mot.type == "ENTIER":
        base = 16 if "x" in mot.lower() else 10
        if len(mot) > 100 or int(mot, base) > 2**63:
            raise ErreurRequete(f"L'entier {mot[:30]} dépasse la capacité d'un INT64.")
        return str(int(mot, base))
    if mot.type == "TEXTE":
        trouve = MOT.fullmatch(mot)
        assert trouve
        texte = trouve["long"] or trouve["court"] or ""
        if not trouve["prefixe"]:
            texte = ECHAPPEMENT.sub(_caractere, texte)
        if "\0" in texte:
            raise non_pris_en_charge("Le caractère nul")
        return "'" + texte.replace("\\", "\\\\").replace("'", "\\'") + "'"
    return str(mot)


def _caractere(trouve: re.Match[str]) -> str:
    if trouve[5] in ECHAPPES:
        return ECHAPPES[trouve[5]]
    if trouve[5] is None:
        code = int(trouve[1], 8) if trouve[1] else int(trouve[2] or trouve[3] or trouve[4], 16)
        if code > 127 and (trouve[1] or trouve[2]):
            raise non_pris_en_charge(f"« {trouve[0]} »", "Écrivez le caractère lui-même.")
        if code <= 0x10FFFF and not 0xD800 <= code <= 0xDFFF:
            return chr(code)
    raise ErreurRequete(
        f"Erreur de syntaxe : « {trouve[0]} » n'existe pas dans un texte. "
        "Doublez la barre, ou écrivez r'…' pour une expression régulière."
    )
