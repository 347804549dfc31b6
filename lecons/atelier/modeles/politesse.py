"""Les règles communes à tous les agents : saluer, retenir un prénom, suivre une formule de fin."""

import re

from atelier.modeles.demande import Demande, simplifier

AIDE = "« Bonjour », « Qui es-tu ? », « Je m'appelle… » et « Comment je m'appelle ? »"
_PRENOM = re.compile(r"(?:je m['’]appelle|mon prénom est)\s+([^\W\d][\w-]*)", re.I)
_ROLE = re.compile(r"\b(?:tu es|vous êtes) ([^.\n:]+)", re.I)
_FORMULE = re.compile(r"\b(?:termine|finis|conclus)[^.«\"]*[«\"]\s*(.+?)\s*[»\"]", re.I)


def repondre(demande: Demande) -> str | None:
    message = simplifier(demande.message)
    prenoms = [prenom for texte in demande.messages for prenom in _PRENOM.findall(texte)]
    if re.search(
        r"comment (est-ce que )?je m'appelle|m'appelle-je|quel est mon (pre)?nom", message
    ):
        if prenoms:
            return f"Vous vous appelez {prenoms[-1]}."
        return "Je ne le sais pas : vous ne me l'avez pas dit dans cette conversation."
    if re.match(r"(bonjour|bonsoir|salut)\b", message) or re.search(
        r"qui (es-tu|etes-vous)|je m'appelle|mon prenom est", message
    ):
        salut = f"Bonjour {prenoms[-1]} !" if prenoms else "Bonjour !"
        if role := _ROLE.search(demande.consigne):
            return f"{salut} Je suis {role[1].strip()} (un rôle tenu ici par un faux modèle)."
        return f"{salut} Je suis un faux modèle, et ma consigne ne me donne aucun rôle."
    if re.match(r"(merci|au revoir)\b", message):
        return "À bientôt !"
    return None


def signer(texte: str, demande: Demande) -> str:
    """Ajoute la formule qu'impose une consigne « Termine chaque réponse par « … » »."""
    formule = _FORMULE.search(demande.consigne)
    if formule and re.search(r"(chaque|tes|vos) réponse|toujours", formule[0], re.I):
        return f"{texte} {formule[1]}"
    return texte
