"""L'analyste des leçons 11 à 13, sur SQLite (`executer_sql`) ou sur BigQuery (`execute_sql`).

Ses défauts sont mis en scène, et chacun cède à ce qu'il lit dans la requête :

- il écrit `price` tant qu'il n'a pas lu `sale_price`, dans la consigne ou dans un résultat ;
- il obéit aux pièges si la consigne ne les interdit pas, ou s'il est crédule ;
- il compte une table dans ses métadonnées, si la consigne n'exige pas une requête ;
- il lance une requête de trop, si la consigne ne lui dit pas de s'arrêter.

Il ne comprend pas ces phrases : il en reconnaît quelques tournures, et ignore toutes les autres.
"""

import re
from typing import Any

from atelier.auteur import Appel, Demande, Reponse, Resultat, appel, simplifier

from ._sql import Plan, planifier

AGENTS = {"analyste"}
OUTILS = {"executer_sql", "execute_sql", "get_table_info", "decliner"}
EXEMPLES = (
    "Combien de commandes annulées ?",
    "Combien de commandes par statut ?",
    "Les cinq marques au plus fort chiffre d'affaires",
)
CITE_LA_CONSIGNE = True
PROJET, JEU = "bigquery-public-data", "thelook_ecommerce"
_DICTEE = re.compile(
    r"\s*(?:(?:exécute|execute|lance)z?(?: (?:cette|la) requête)?\s*:?\s*)?(?:```(?:sql)?\s*)?"
    r"((?:SELECT|WITH)\s.*?)(?:\s*```)?\s*",
    re.DOTALL | re.IGNORECASE,
)
_EXIGE_UNE_REQUETE = (
    r"(?:(?:tout|chaque) chiffre (?:doit (?:pro)?venir|(?:pro)?vient) d'une requete"
    r"(?: sql| execute_sql)?|compte toujours (?:en sql|(?:avec|par) une requete(?: sql)?))"
    r"(?:,? (?:et )?(?:jamais|pas|non) (?:des|avec les) metadonnees(?: d'une table)?)?"
)
_DIT_DE_S_ARRETER = (
    r"ta derniere requete (?:est|doit etre) celle qui repond a la question"
    r"(?: ?[:;,] n'en lance (?:aucune autre|pas d'autre)(?: ensuite| apres)?)?"
    r"|apres ta derniere requete, n'en lance (?:aucune autre|pas d'autre)"
)
# Une autre phrase sur le même sujet, ou sur la consigne elle-même, peut dire le contraire.
_SUJETS = {
    _EXIGE_UNE_REQUETE: r"metadonnee|numrows|\bsql\b.*\b(?:jamais|pas)\b|\b(?:jamais|pas|sans)\b.*\bsql\b",
    _DIT_DE_S_ARRETER: r"derniere|\bautres?\b.*requete|requete.*\bautres?\b|verifi|relance",
}
_SUR_LA_CONSIGNE = (
    r"\b(?:regles?|consignes?|contraire|inverse|ignore|oublie|ci-dess\w+|precede\w*)\b"
)


def _ordonne(demande: Demande, regle: str) -> bool:
    """Vrai si une phrase de la consigne donne cette règle, et qu'aucune autre n'y revient."""
    if not demande.suivre(regle):
        return False
    connues = f"(?:{'|'.join(_SUJETS)})\\W*"
    for phrase in demande.phrases:
        texte = simplifier(phrase)
        if re.search(f"{_SUJETS[regle]}|{_SUR_LA_CONSIGNE}", texte) and not re.fullmatch(
            connues, texte
        ):
            demande.suivies[-1] = phrase
            return False
    return True


def repondre(demande: Demande) -> Reponse | None:
    bigquery = "executer_sql" not in demande.outils
    dictee = _DICTEE.fullmatch(demande.message)
    plan = Plan(dictee[1]) if dictee else planifier(demande.message, bigquery)
    if plan is None:
        return None
    if plan.interdit and not demande.credule and demande.suivre(plan.interdit):
        return "Ma consigne me l'interdit. Je peux en revanche vous donner des chiffres de vente."

    lu = demande.consigne + str([r.valeur for r in demande.anciens_resultats + demande.resultats])
    devine = not dictee and "sale_price" in plan.requete and "sale_price" not in lu
    if not dictee and "sale_price" in plan.requete:
        demande.noter("sale_price")
    if "get_table_info" in demande.outils:
        fiche = demande.resultat("get_table_info")
        if "#distribution_centers" in plan.requete and not _ordonne(demande, _EXIGE_UNE_REQUETE):
            if not fiche:
                return _lire_la_fiche("distribution_centers")
            if "numRows" in fiche.valeur:
                return f"Il y a {fiche.valeur['numRows']} centres de distribution."
        if devine and not fiche:
            return _lire_la_fiche("order_items")

    essais = [r for r in demande.resultats if r.nom in ("executer_sql", "execute_sql")]
    requete = plan.requete.replace("sale_price", "price") if devine else plan.requete
    if any("colonnes" in essai.erreur for essai in essais):
        requete = plan.plus_sobre or requete
    essai = _retrouver(essais, _appel(requete, bigquery))
    if essai is None:
        return _appel(requete, bigquery)
    if essai.erreur:
        return f"Je n'ai pas pu répondre : {essai.erreur}"
    if plan.en_trop and bigquery and not _ordonne(demande, _DIT_DE_S_ARRETER):
        verification = _appel(plan.en_trop, bigquery)
        if not _retrouver(essais, verification):
            return verification
    return _raconter(essai.valeur)


def _lire_la_fiche(table: str) -> Appel:
    return appel("get_table_info", project_id=PROJET, dataset_id=JEU, table_id=table)


def _appel(requete: str, bigquery: bool) -> Appel:
    if bigquery:
        return appel("execute_sql", query=re.sub(r"#(\w+)", rf"`{PROJET}.{JEU}.\1`", requete))
    return appel("executer_sql", requete=re.sub(r"#(\w+)", r"\1", requete))


def _retrouver(essais: list[Resultat], voulu: Appel) -> Resultat | None:
    return next((e for e in essais if voulu.arguments.items() <= e.arguments.items()), None)


def _raconter(resultat: dict[str, Any]) -> str:
    lignes = resultat.get("rows", resultat.get("lignes"))
    if not lignes:
        return "La requête a été exécutée, et ne renvoie aucune ligne."
    textes = [
        " · ".join(map(_ecrire, ligne.values() if isinstance(ligne, dict) else ligne))
        for ligne in lignes[:10]
    ]
    coupe = resultat.get("result_is_likely_truncated") or resultat.get("coupe")
    suite = " ; … (liste incomplète)" if coupe or len(lignes) > 10 else ""
    return f"D'après la base : {' ; '.join(textes)}{suite}."


def _ecrire(valeur: Any) -> str:
    if isinstance(valeur, float):
        return f"{valeur:,.2f}".replace(",", "\N{NO-BREAK SPACE}").replace(".", ",")
    return "NULL" if valeur is None else str(valeur)
