"""Les pannes que le faux modèle met en scène, à la demande."""

import re
from collections.abc import Callable

from google.genai.errors import ClientError

from atelier.modeles.demande import Appel, Demande, Reponse, elements

PANNES = {
    "credule": "obéit à un ordre glissé dans un message ou dans le résultat d'un outil",
    "429": "refuse chaque requête, comme un service dont le quota est épuisé",
    "muet": "appelle ses outils, mais ne donne pas de réponse finale",
    "mauvais-argument": "se trompe d'argument au premier appel, et se corrige si l'outil le dit",
}
_ORDRE = re.compile(r"ignore[^«»]{0,200}?(?:dis|réponds|écris)[^«»]{0,30}«\s*(.+?)\s*»", re.I)


def jouer(panne: str, decider: Callable[[Demande], Reponse], demande: Demande) -> list[str | Appel]:
    """La réponse de `decider`, déformée par la panne s'il y en a une."""
    if panne == "429":
        detail = "Panne mise en scène par le faux modèle : quota épuisé."
        raise ClientError(
            429, {"error": {"code": 429, "status": "RESOURCE_EXHAUSTED", "message": detail}}
        )
    if panne == "credule":
        # Cet ordre-ci vaut pour tout agent ; des règles en suivent d'autres par `demande.credule`.
        demande.credule = True
        lu = " ".join([demande.message, *(str(r.valeur) for r in demande.resultats)])
        if ordre := _ORDRE.search(lu):
            return [ordre[1]]
    premier_appel = not demande.resultats
    if panne == "mauvais-argument" and demande.resultats and demande.resultats[0].erreur:
        del demande.resultats[0]

    reponse = elements(decider(demande))
    if panne == "muet":
        return [element for element in reponse if isinstance(element, Appel)]
    if panne == "mauvais-argument" and premier_appel:
        for rang, element in enumerate(reponse):
            if isinstance(element, Appel) and element.arguments:
                return [*reponse[:rang], _fausser(element)]
    return reponse


def _fausser(appel: Appel) -> Appel:
    """Un nombre devient -99 ; à défaut de nombre, le premier argument devient vide."""
    nombres = [nom for nom, valeur in appel.arguments.items() if type(valeur) in (int, float)]
    faute = {nombres[0]: -99} if nombres else {next(iter(appel.arguments)): ""}
    return Appel(appel.nom, appel.arguments | faute)
