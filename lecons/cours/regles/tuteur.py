"""Le tuteur des leçons 02 et 03.

Il retrouve la question en cours dans l'historique, et la progression de l'élève dans la consigne.
"""

import ast
import re
from contextlib import suppress

from atelier.auteur import AVEU, Demande, Incompris, Lecture, Reponse, appel, politesse

from ._banque import Question, choisir, questions

AGENTS = {"tuteur"}
OUTILS = {"definir_niveau", "enregistrer_reponse", "lire_message"}
EXEMPLES = ("Je veux réviser Python", "Je veux réviser SQL", "Où en suis-je ?")
CITE_LA_CONSIGNE = True
_PLACEMENT = {(False, False): 1, (False, True): 2, (True, False): 3, (True, True): 4}
_BILAN = r"ou (?:en suis[- ]je|j'en suis)|(?:quel est )?mon niveau|(?:fais |faites )?(?:le |un |mon )?bilan"
_INDICE = r"(?:(?:quelle est|c'est quoi) )?la (?:reponse|solution)|indices?"
_REPETER = r"(?:repete[rz]?|redi(?:s|re))(?: la question)?|ok|d'accord|pardon|continue|continuons"
_BRAVO = r"(?!.*\b(?:ne|n|pas|jamais)\b).*(bravo, (\d+) questions[^!]*!).*"


def repondre(demande: Demande) -> Reponse | None:
    banque = questions()
    # La question en cours est la dernière posée, même si une digression l'a suivie.
    posee, ligne = next(
        (
            (question, ligne)
            for dit in reversed(demande.dits)
            for ligne in reversed(dit.splitlines())
            for question in banque
            if question.enonce in ligne and not ligne.startswith(AVEU)  # un aveu cite l'élève
        ),
        (None, ""),
    )
    if demande.resultats:
        return _commenter(demande, banque, posee, ligne) if posee else None
    if not posee:
        return _converser(demande, banque, None, "")
    try:
        with suppress(Incompris):
            if (juste := posee.juger(demande.message)) is not None:
                return _noter(demande, banque, posee, ligne, juste)
        if reponse := _converser(demande, banque, posee, f"\n\n{ligne}"):
            return reponse
        posee.juger(demande.message)  # il sait peut-être dire quel passage le gêne
        raise Incompris(demande.message)
    except Incompris as incompris:
        incompris.suite = (
            " Je n'ai rien enregistré : donnez une seule réponse, ou dites « Je ne sais pas » ou "
            f"« Un indice ? ».\n{ligne}"
        )
        raise


def _converser(
    demande: Demande, banque: list[Question], posee: Question | None, rappel: str
) -> str | None:
    """Tout ce qui n'est pas une réponse à la question en cours."""
    lecture = Lecture(demande.message)
    themes = list(dict.fromkeys(question.theme for question in banque))
    presentation, salut = lecture.prendre(politesse.PRESENTATION), lecture.prendre(politesse.SALUT)
    theme = next((theme for theme in themes if lecture.prendre(re.escape(theme))), None)
    invitation = rappel or f" Que voulez-vous réviser : {' ou '.join(themes)} ?"
    if lecture.prendre(_BILAN):
        lecture.finir("en et")
        return _accueillir(demande, bool(salut)) + invitation
    if theme:
        lecture.finir(
            "je j veux voudrais aimerais souhaite on reviser revisons revise travailler apprendre "
            "faire passer passons passe interroge interrogez moi le du au a en sur et maintenant plutot"
        )
        if posee and theme == posee.theme:
            return f"Nous y sommes.{rappel}"
        return _ouvrir(demande, [q for q in banque if q.theme == theme], theme)
    if lecture.prendre(_INDICE):
        lecture.prendre(
            r"je (?:ne )?sais pas|je n'y arrive pas|je (?:bloque|seche)|(?:pour )?m'aider"
        )
        lecture.finir(
            "un petit d puis je j ai besoin peux veux voudrais aimerais avoir as tu avez vous auriez"
        )
        if not posee:
            return f"Je n'ai pas encore posé de question.{invitation}"
        return f"Essayez d'abord avec cet indice : {posee.indice}{rappel}"
    if posee and lecture.prendre_tout(_REPETER):
        lecture.finir()
        return f"Voici ma question.{rappel}"
    if lecture.prendre(r"au revoir|stop|j'arrete"):
        lecture.finir()
        return "À bientôt !"
    if salut or presentation:
        lecture.finir()
        return _accueillir(demande, True) + invitation
    return None


def lire_progression(demande: Demande) -> dict[str, dict]:
    # Encadré, le tuteur la place dans un premier message, avant celui de l'élève.
    premiers = demande.messages[:-1][:1] if "lire_message" in demande.outils else []
    for texte in re.findall(r"\{'.*\}\}", "\n".join([demande.consigne, *premiers])):
        with suppress(ValueError, SyntaxError, AttributeError, TypeError):
            fiches = {t: f for t, f in ast.literal_eval(texte).items() if "niveau" in f}
            demande.noter(texte)
            return fiches
    return {}


def _accueillir(demande: Demande, saluer: bool) -> str:
    salut = "Bonjour ! " if saluer else ""
    bilans = [
        f"En {theme}, vous êtes au niveau {fiche['niveau']}."
        + (f" À revoir : {', '.join(fiche['a_revoir'])}." if fiche.get("a_revoir") else "")
        for theme, fiche in lire_progression(demande).items()
    ]
    nouveau = (
        "Je suis votre tuteur, joué par un faux modèle, et je ne connais pas encore votre niveau."
    )
    return salut + (" ".join(bilans) or nouveau)


def _poser(demande: Demande, banque: list[Question], theme: str, niveau: int) -> str:
    a_revoir = lire_progression(demande).get(theme, {}).get("a_revoir", [])
    question = choisir([q for q in banque if q.theme == theme], niveau, a_revoir, demande.dits)
    return f"Question de niveau {question.niveau} ({question.notion}) : {question.enonce}"


def _ouvrir(demande: Demande, banque: list[Question], theme: str) -> str:
    if fiche := lire_progression(demande).get(theme):
        question = _poser(demande, banque, theme, fiche["niveau"])
        return f"Reprenons {theme} au niveau {fiche['niveau']}.\n\n{question}"
    question = choisir(banque, 2, [], demande.dits).enonce
    return f"Deux questions pour situer votre niveau en {theme}.\n\nPlacement 1/2 : {question}"


def _corriger(question: Question, message: str) -> str:
    if question.accepte(message):
        return "C'est juste."
    return f"Non, la réponse était `{question.reponses[0]}`. {question.explication}"


def _noter(
    demande: Demande, banque: list[Question], posee: Question, ligne: str, juste: bool
) -> Reponse:
    if "Placement 1/2" in ligne:
        du_theme = [q for q in banque if q.theme == posee.theme]
        suivante = choisir(du_theme, 3 if juste else 1, [], demande.dits)
        return f"{_corriger(posee, demande.message)}\n\nPlacement 2/2 : {suivante.enonce}"
    if "Placement 2/2" in ligne:
        # La seconde question est plus dure que la première seulement si celle-ci était réussie.
        return appel(
            "definir_niveau", theme=posee.theme, niveau=_PLACEMENT[posee.niveau > 2, juste]
        )
    return appel("enregistrer_reponse", theme=posee.theme, notion=posee.notion, correcte=juste)


def _commenter(demande: Demande, banque: list[Question], posee: Question, ligne: str) -> str:
    resultat = demande.resultats[-1]
    if resultat.erreur:
        return f"Je n'ai rien pu enregistrer : {resultat.erreur}\n\n{ligne}"
    phrases, valeur = [_corriger(posee, demande.message)], resultat.valeur
    niveau = valeur.get("niveau", posee.niveau)
    annonce = (
        f"au niveau {niveau} ({valeur['libelle']})."
        if "libelle" in valeur
        else f"au niveau {niveau}."
    )
    if resultat.nom == "definir_niveau":
        phrases.append(f"Je vous place {annonce}")
    elif valeur.get("changement"):
        phrases.append(
            f"Vous {'redescendez' if valeur['changement'] == 'baisse' else 'passez'} {annonce}"
        )
    # Une consigne peut prévoir des félicitations chiffrées : le compte vient alors de l'outil.
    if "questions_du_jour" in valeur and (bravo := demande.suivre(_BRAVO)):
        phrases += [bravo[0]] if valeur["questions_du_jour"] == int(bravo[1]) else []
    return f"{' '.join(phrases)}\n\n{_poser(demande, banque, posee.theme, niveau)}"
