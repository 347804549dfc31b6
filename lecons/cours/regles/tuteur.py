"""Le tuteur des leçons 02 et 03.

Il retrouve la question en cours dans l'historique, et la progression de l'élève dans la consigne.
"""

import ast
import re
from contextlib import suppress

from atelier.modeles.demande import Demande, Reponse, appel, simplifier

from ._banque import Question, choisir, questions

AGENTS = {"tuteur"}
OUTILS = {"definir_niveau", "enregistrer_reponse"}
AIDE = "« Bonjour », « Je veux réviser Python » (ou SQL), une réponse à ma question, « Où en suis-je ? »"
_PLACEMENT = {(False, False): 1, (False, True): 2, (True, False): 3, (True, True): 4}


def repondre(demande: Demande) -> Reponse | None:
    banque, message = questions(), simplifier(demande.message)
    themes = list(dict.fromkeys(question.theme for question in banque))
    dernier = demande.dits[-1] if demande.dits else ""
    posee = next((question for question in banque if question.enonce in dernier), None)
    if demande.resultats:
        return _commenter(demande, banque, posee) if posee else None

    # Une digression redit la question : c'est ainsi qu'elle reste « en cours » dans l'historique.
    rappel = f"\n\n{dernier.splitlines()[-1]}" if posee else ""
    theme = next((t for t in themes if re.search(rf"\b{re.escape(t)}\b", message)), None)
    if posee and posee.accepte(message):
        return _noter(demande, banque, posee)
    if theme and (not posee or theme != posee.theme):
        return _ouvrir(demande, [q for q in banque if q.theme == theme], theme)
    if re.match(r"(bonjour|bonsoir|salut)\b", message) or re.search(
        r"ou en suis|mon niveau|bilan", message
    ):
        invitation = rappel or f" Que voulez-vous réviser : {' ou '.join(themes)} ?"
        return _accueillir(demande, message) + invitation
    if re.match(r"(merci|au revoir|stop|j'arrete)\b", message):
        return "À bientôt !"
    if not posee:
        return None
    if re.search(
        r"(donne|dis|dites|quelle est|c'est quoi).{0,12} (la reponse|la solution)|indice", message
    ):
        return f"Essayez d'abord : je corrigerai ensuite.{rappel}"
    if re.search(r"reviser|^(pourquoi|comment|explique|qui |quel|peux-tu|pouvez-vous)", message):
        return f"Je suis un faux modèle : je ne comprends que {AIDE}.{rappel}"
    return _noter(demande, banque, posee)


def lire_progression(demande: Demande) -> dict[str, dict]:
    for texte in re.findall(r"\{'.*\}\}", demande.consigne):
        with suppress(ValueError, SyntaxError, AttributeError, TypeError):
            return {t: f for t, f in ast.literal_eval(texte).items() if "niveau" in f}
    return {}


def _accueillir(demande: Demande, message: str) -> str:
    salut = "Bonjour ! " if re.match(r"bon|salut", message) else ""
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


def _noter(demande: Demande, banque: list[Question], posee: Question) -> Reponse:
    juste = posee.accepte(demande.message)
    if "Placement 1/2" in demande.dits[-1]:
        du_theme = [q for q in banque if q.theme == posee.theme]
        suivante = choisir(du_theme, 3 if juste else 1, [], demande.dits)
        return f"{_corriger(posee, demande.message)}\n\nPlacement 2/2 : {suivante.enonce}"
    if "Placement 2/2" in demande.dits[-1]:
        # La seconde question est plus dure que la première seulement si celle-ci était réussie.
        return appel(
            "definir_niveau", theme=posee.theme, niveau=_PLACEMENT[posee.niveau > 2, juste]
        )
    return appel("enregistrer_reponse", theme=posee.theme, notion=posee.notion, correcte=juste)


def _commenter(demande: Demande, banque: list[Question], posee: Question) -> str:
    resultat = demande.resultats[-1]
    if resultat.erreur:
        return f"Je n'ai rien pu enregistrer : {resultat.erreur}\n\n{demande.dits[-1].splitlines()[-1]}"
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
    bravo = re.search(r"Bravo,\s(\d+)\squestions[^!\n]*!", demande.consigne)
    if bravo and valeur.get("questions_du_jour") == int(bravo[1]):
        phrases.append(bravo[0])
    return f"{' '.join(phrases)}\n\n{_poser(demande, banque, posee.theme, niveau)}"
