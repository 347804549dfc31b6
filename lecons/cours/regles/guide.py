"""Le guide de la leçon 00."""

import re

from atelier.modeles.demande import Demande, Reponse, appel

AGENTS = {"guide"}
OUTILS = {"trouver_lecon"}
AIDE = "« Où parle-t-on de … ? », suivi d'un sujet"
_QUESTION = re.compile(
    r"(?:parle(?:-t-on)?|traite|question) (?:des |du |de la |de l['’]|de |d['’])\s*([^?.!]+)", re.I
)


def repondre(demande: Demande) -> Reponse | None:
    if resultat := demande.resultat("trouver_lecon"):
        sujet = resultat.arguments.get("sujet")
        if "lecon" in resultat.valeur:
            return f"Pour « {sujet} », ouvrez la leçon {resultat.valeur['lecon']}."
        connus = ", ".join(resultat.valeur.get("sujets_connus", [])) or "aucun"
        return f"Je ne trouve pas « {sujet} ». Les sujets connus : {connus}."
    question = _QUESTION.search(demande.message)
    return appel("trouver_lecon", sujet=question[1].strip()) if question else None
