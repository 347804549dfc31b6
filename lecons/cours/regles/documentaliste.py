"""L'assistant documentaire : chercher, puis recopier le premier passage ou le premier souvenir."""

import re
from contextlib import suppress
from typing import Any

from atelier.auteur import MOT, Demande, Incompris, Lecture, Reponse, appel, politesse, simplifier

from . import assistant

AGENTS = ("documentaliste",)
OUTILS = ("chercher_documents", "load_memory", "citer", "classer")
EXEMPLES = (
    "Où est le défibrillateur ?",
    "Comment demander un acompte ?",
    "Je travaille à la cabine de vernis",
    "Te souviens-tu où je travaille ?",
)
CITE_LA_CONSIGNE = True

_CITER = (
    r"(?:.*(?:,| et) )?cite[sz]? (?:toujours )?(?:chacun|chaque|tes|ta|les|la|le)\b"
    r"(?!.*\b(?:pas|jamais|sauf)\b).*"
)
_RAPPEL = re.compile(r"souviens|souvenez|rappelles|rappelez|ai-je dit")
_POUR_UN_SKILL = r"\b(solde|csv|vpn|skills?)\b|(frais|ouvres|rembours).*\d|\d.*rembours"
_SECONDE_QUESTION = r"\bet (?:ou|quand|comment|combien|qui|quel(?:le)?s?)\b.*|(?<=\? ).*\?"
# Une seule proposition : ce qui suit « et » ou « où » peut être une demande.
_CONFIDENCE = (
    r"(?:(?:retiens|retenez|sache|souviens-toi) qu[e']|j'(?:habite|aime)"
    r"|je (?:ne )?(?:travaille|prefere (?:l[ae]|les|l)|m'occupe|fais partie|viens (?:a|en|au)))\b"
    r"(?:(?! (?:et|mais|ou|quand|comment|combien|quel\w*) )[^?,;.!])*(?=$|[.!,])"
)
# Ces phrases partent entières dans la recherche. Un ordre (« supprime… ») n'en fait pas partie.
_DEBUT = r"(?:^|(?<=[.!?,] )|(?<=\0 ))(?!(?:je )?ne (?:cherche|veux))"
_QUESTION = rf"{_DEBUT}(?:[^.!?\0]|\.(?=\w))+\?"
_SUJET = (
    rf"{_DEBUT}(?:je|j|mon|ma|mes|on|l[ae]?|les|il|ou|quand|comment|combien|que|qui|quel(?:le)?s?"
    r"|pourquoi|puis-je|cherche|trouve|(?:parle|dis|donne|explique)-moi)\b[^.!?\0]*"
    rf"|^{MOT}(?: (?:de |d')?{MOT})?(?=\.?$)"
)


def repondre(demande: Demande) -> Reponse | None:
    with suppress(Incompris):
        if poli := politesse.repondre(demande):
            return poli
    if reponse := _par_un_skill(demande):
        return reponse
    with suppress(Incompris):
        if (lecture := _sans_salut(demande)).prendre(_CONFIDENCE):
            lecture.finir()
            return "C'est entendu."
    # Une seule question : le premier passage trouvé ne répondrait pas à la seconde.
    lecture = _sans_salut(demande)
    question, sujets = lecture.prendre(_QUESTION), lecture.prendre_tout(_SUJET)
    if not question and not sujets:
        return None
    lecture.finir()
    if seconde := Lecture(demande.message).prendre(_SECONDE_QUESTION):
        raise Incompris(lecture.citer(seconde, 0))
    if _RAPPEL.search(simplifier(demande.message)):
        return _se_souvenir(demande)
    # Ni salut ni prénom dans la recherche : chaque mot qu'un passage n'a pas baisse son score.
    debut = min(phrase.start() for phrase in [question, *sujets] if phrase)
    return _chercher(demande, lecture.texte[debut:].strip())


def _sans_salut(demande: Demande) -> Lecture:
    lecture = Lecture(Lecture(demande.message).corps)
    lecture.prendre(politesse.PRESENTATION)
    lecture.prendre(f"^(?:{politesse.SALUT})")
    return lecture


def _par_un_skill(demande: Demande) -> Reponse | None:
    message = simplifier(demande.message)
    if demande.outils.keys().isdisjoint(assistant.OUTILS) or demande.resultat("chercher_documents"):
        return None
    chiffre, mot_cle = re.search(r"\d", message), re.search(_POUR_UN_SKILL, message)
    try:
        return assistant.repondre(demande) if chiffre or mot_cle else None
    except Incompris:
        if chiffre and mot_cle:  # c'est un calcul, que la documentation ne ferait pas
            raise
        return None


def _chercher(demande: Demande, question: str) -> Reponse:
    resultat = demande.resultat("chercher_documents")
    if resultat is None:
        return appel("chercher_documents", question=question)
    if resultat.erreur:
        return f"La recherche a échoué : {resultat.erreur}"
    extraits = [
        f"« {' '.join(texte.split())} »" + (f" [{source}]" if demande.suivre(_CITER) else "")
        for source, texte in resultat.valeur.get("passages", {}).items()
    ]
    if extraits and resultat.valeur.get("statut") == "page entière":
        return "Voici la page la plus proche :\n" + "\n".join(extraits)
    if extraits:
        return f"Voici le passage le plus proche : {extraits[0]}"
    return "Je n'ai rien trouvé à ce sujet dans la documentation."


def _se_souvenir(demande: Demande) -> Reponse:
    resultat = demande.resultat("load_memory")
    if resultat is None:
        return appel("load_memory", query=demande.message)
    if resultat.erreur:
        return f"La mémoire n'a pas répondu : {resultat.erreur}"
    trouves: Any = resultat.valeur.get("result", resultat.valeur)
    for souvenir in (trouves if isinstance(trouves, dict) else trouves.model_dump())["memories"]:
        texte = " ".join(partie.get("text") or "" for partie in souvenir["content"]["parts"])
        if souvenir.get("author") == "user" and not _RAPPEL.search(simplifier(texte)):
            return f"Vous m'avez dit : « {texte} »"
    return "Je n'ai aucun souvenir à ce sujet."
