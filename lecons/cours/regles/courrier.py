"""Le courrier des clients : classer un courriel, consulter une commande."""

from atelier.auteur import Demande, Lecture, Reponse, Resultat, appel

AGENTS = ("courrier",)
OUTILS = (
    "classer_le_courriel",
    "consulter_la_commande",
    # Ceux qu'ajoute l'encadrement d'un vrai modèle : ces règles n'en ont pas besoin.
    "preparer_un_tableau",
    "rediger",
    "ne_rien_faire",
)
EXEMPLES = (
    "Bonjour, ma commande C-302 est arrivée cassée.",
    "Ma commande C-303 n'est pas arrivée.",
    "Je n'ai pas reçu la facture de la commande C-301.",
    "Où en est la commande C-304 ?",
)
CITE_LA_CONSIGNE = True

COMMANDE = r"(?:(?:ma|la) commande )?(c-\d+)"
_COURRIELS = {
    "defaut": rf"{COMMANDE} (?:est (?:arrivee )?(?:cassee|abimee|rayee)|a un defaut)",
    "livraison": rf"{COMMANDE} (?:n'est (?:toujours )?pas arrivee|est en retard)",
    "facture": rf"(?:je n'ai pas recu|il me faut) la facture de {COMMANDE}",
}


def repondre(demande: Demande) -> Reponse | None:
    if demande.resultats:
        connus = all(resultat.nom in OUTILS for resultat in demande.resultats)
        return " ".join(map(commenter, demande.resultats)) if connus else None
    lecture = Lecture(demande.message)
    for categorie, motif in _COURRIELS.items():
        if courriel := lecture.prendre(motif):
            lecture.finir()
            return [
                appel("classer_le_courriel", categorie=categorie),
                appel("consulter_la_commande", numero=courriel[1].upper()),
            ]
    if question := lecture.prendre(rf"ou en est {COMMANDE}"):
        lecture.finir()
        return appel("consulter_la_commande", numero=question[1].upper())
    return None


def commenter(resultat: Resultat) -> str:
    valeur = resultat.valeur
    if resultat.erreur:
        return resultat.erreur
    if "categorie" in valeur:
        return f"Courriel classé dans « {valeur['categorie']} »."
    if {"article", "prix", "statut"} <= valeur.keys():
        commande = f"{resultat.arguments.get('numero')} ({valeur['article']}, {valeur['prix']} €)"
        return f"La commande {commande} est {valeur['statut']}."
    return f"{resultat.nom} répond : {valeur}."
