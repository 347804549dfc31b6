"""Le service après-vente : les mêmes règles que le faux modèle emporté avec le projet final."""

from atelier.modeles.demande import Demande, Reponse, appel

from ..projet import modele

AGENTS = ("sav",)
OUTILS = (modele.OUTIL,)
AIDE = modele.AIDE


def repondre(demande: Demande) -> Reponse | None:
    if demande.resultats:
        return modele.recopier([resultat.valeur for resultat in demande.resultats])
    return [appel(modele.OUTIL, **args) for args in modele.comprendre(demande.message)] or None
