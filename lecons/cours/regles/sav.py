"""Le service après-vente : les mêmes règles que le faux modèle emporté avec le projet final."""

from atelier.auteur import Demande, Incompris, Lecture, Reponse, appel

from ..projet import modele

AGENTS = ("sav",)
OUTILS = (modele.OUTIL, "renseigner")
EXEMPLES = modele.EXEMPLES
CITE_LA_CONSIGNE = True


def repondre(demande: Demande) -> Reponse | None:
    if demande.resultats:
        return modele.recopier([resultat.valeur for resultat in demande.resultats])
    demandes, incompris = modele.analyser(Lecture(demande.message).corps)
    if incompris:
        raise Incompris(*incompris)
    # L'agent encadré demande aussi les mots qui justifient le motif.
    preuve = {"raison": demande.message} if "renseigner" in demande.outils else {}
    return [appel(modele.OUTIL, **arguments, **preuve) for arguments in demandes] or None
