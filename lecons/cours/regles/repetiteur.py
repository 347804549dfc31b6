"""Le répétiteur de la leçon 01."""

import re

from atelier.modeles.demande import Demande, Reponse, appel

AGENTS = {"repetiteur"}
OUTILS = {"definir", "note_sur_vingt"}
AIDE = "« Bonjour », « Je m'appelle… », « Qu'est-ce qu'un tuple ? », « J'ai eu 17 sur 25 »"
_TERME = re.compile(
    r"(?:qu['’]est-ce qu(?:e |['’])|c['’]est quoi,? |définis )(?:une? |l[ae] |l['’])?([^?.!]+)",
    re.I,
)
_NOTE = re.compile(r"(\d+(?:[.,]\d+)?)(?: points?)? ?(?:sur|/) ?(\d+(?:[.,]\d+)?)")


def repondre(demande: Demande) -> Reponse | None:
    if demande.resultats:
        resultat = demande.resultats[-1]
        if resultat.erreur:
            return f"Mon outil ne peut pas répondre : {resultat.erreur}"
        if "definition" in resultat.valeur:
            return f"D'après le lexique, c'est {resultat.valeur['definition']}."
        if "note" in resultat.valeur:
            return f"Cela fait {str(resultat.valeur['note']).replace('.', ',')} sur 20."
        return f"Mon outil renvoie {resultat.valeur}."
    if note := _NOTE.search(demande.message):
        points, total = (float(nombre.replace(",", ".")) for nombre in note.groups())
        return appel("note_sur_vingt", points=points, total=total)
    terme = _TERME.search(demande.message)
    outil = next((nom for nom in demande.outils if nom.startswith("definir")), "definir")
    return appel(outil, terme=terme[1].strip()) if terme else None
