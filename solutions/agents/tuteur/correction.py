"""Ce que le code vérifie mieux qu'un petit modèle : deux nombres égaux, une solution dévoilée."""

import re
from fractions import Fraction

NOMBRE = r"(?:(?<![\d)] )(?<![\w)])-)?\d+(?:[.,]\d+)?(?: ?/ ?[1-9]\d*)?"


def sans_article(texte: str) -> str:
    return re.sub(r"(?i)^(?:les? |la |une? |l['’])", "", texte.strip(" ."))


def lire_les_valeurs(texte: str) -> list[Fraction]:
    """« 0,5 », « 1/2 » et « 2/4 » sont la même valeur."""
    valeurs = []
    for nombre in re.findall(NOMBRE, re.sub(r"(?<=\d)\s(?=\d{3}\b)", "", texte[:1000])):
        haut, _, bas = nombre.replace(",", ".").replace(" ", "").partition("/")
        valeurs.append(Fraction(haut) / int(bas or 1))
    return valeurs


def verdict_evident(message: str, solution: str) -> bool | None:
    """Juste ou faux ; `None` quand il faut comprendre le message pour le dire."""
    if re.search(r"(?i)\b(?:pas|non|ni|ou)\b", message):
        return None
    message, solution = message.replace("œ", "oe"), sans_article(solution).replace("œ", "oe")
    solution = re.sub(r"(?<=\w)\(\)$", "", solution.strip("`"))  # « append » vaut « append() »
    proposees = lire_les_valeurs(message)
    nombre = re.fullmatch(rf"(?:\w ?= ?)?{NOMBRE} ?([^\W\d]+|[%°€])?", solution)
    if proposees and nombre:
        attendue = lire_les_valeurs(solution)[0]
        unite = re.search(r"\d ?([^\W\d]+)\W*$", message)
        if nombre[1] and unite and unite[1] != nombre[1]:
            return None
        if proposees[-1] == attendue:
            return True
        # Une valeur décimale peut être un arrondi de l'autre.
        arrondie = re.search(r"\d[.,]\d", message) and abs(proposees[-1] - attendue) < 0.01
        return None if arrondie or attendue in proposees else False
    if solution and re.search(rf"(?i)(?<![\w/]){re.escape(solution)}(?![\w/])", message):
        return True
    return None


def masquer(solution: str, indice: str) -> str:
    """L'indice, sans la solution ni aucun de ses mots importants."""
    solution = sans_article(solution)
    for morceau in filter(None, [solution, *re.findall(r"\d{2,}|\w{4,}", solution)]):
        indice = re.sub(rf"(?i)(?<!\w){re.escape(morceau)}(?!\w)", "…", indice)
    return indice


def en_une_phrase(explication: str, solution: str) -> str:
    """L'explication, si elle est brève et donne bien la solution."""
    explication = " ".join(explication.split())
    muette = sans_article(solution).casefold() not in explication.casefold()
    if muette or len(explication) > 200 or re.search(r"[.!?] ", explication):
        return f"La réponse est : {solution.strip(' .')}."
    return explication if explication.endswith((".", "!")) else f"{explication}."


def invente_un_niveau(texte: str, progression: dict) -> bool:
    """Vrai si le texte prête à l'élève un niveau ou un score qu'aucune de ses fiches ne porte."""
    texte = re.sub(r"«.*?»|Question de niveau \d", "", texte)
    niveaux = {str(fiche["niveau"]) for fiche in progression.values()}
    scores = {(str(fiche.get("bonnes")), str(fiche.get("total"))) for fiche in progression.values()}
    niveaux_dits = re.findall(r"(?i)niveau[^\d.\n]{0,20}(\d+)", texte)
    scores_dits = re.findall(r"(?i)(?:score|note)[^\d.\n]{0,20}(\d+) ?(?:/|sur) ?(\d+)", texte)
    return not (set(niveaux_dits) <= niveaux and set(scores_dits) <= scores)
