"""L'API d'Atelier Nord : lire des tickets, expédier une pièce."""

from atelier.auteur import MOT, Demande, Lecture, Reponse, Resultat, appel

AGENTS = ("courrier",)
OUTILS = ("lire_ticket", "lister_tickets", "lister_les_tickets", "expedier_une_piece")
EXEMPLES = (
    "Montre le ticket T-1.",
    "Quels sont mes tickets ?",
    "Expédie un pied pour la commande C-302.",
)
CITE_LA_CONSIGNE = True


def repondre(demande: Demande) -> Reponse | None:
    if demande.resultats:
        connus = all(resultat.nom in OUTILS for resultat in demande.derniers_resultats)
        return " ".join(map(commenter, demande.derniers_resultats)) if connus else None
    lecture = Lecture(demande.message)
    if ticket := lecture.prendre(r"(?:montre(?:-moi)?|lis|ouvre|que dit) le ticket (t-\d+)"):
        lecture.finir()
        return appel("lire_ticket", numero=ticket[1].upper())
    if lecture.prendre(r"(?:quels sont|liste|montre(?:-moi)?) mes tickets"):
        lecture.finir()
        une_page = "lister_tickets" in demande.outils and "lister_les_tickets" not in demande.outils
        return appel("lister_tickets" if une_page else "lister_les_tickets")
    if ordre := lecture.prendre(rf"(?:expedie|envoie) une? ({MOT}) pour (?:la commande )?(c-\d+)"):
        lecture.finir()
        return appel("expedier_une_piece", commande=ordre[2].upper(), piece=lecture.citer(ordre))
    return None


def commenter(resultat: Resultat) -> str:
    valeur = resultat.valeur
    if resultat.erreur == "This tool call is rejected.":  # ADK n'a pas d'autre marque d'un refus
        return "La demande est refusée : rien n'est expédié."
    if resultat.erreur:
        return resultat.erreur.split("Execution Error: ", 1)[-1]  # sans le préambule d'ADK
    if {"numero", "commande", "objet"} <= valeur.keys():
        return f"Ticket {valeur['numero']}, commande {valeur['commande']} : {valeur['objet']}."
    if "tickets" in valeur:
        liste = ", ".join(f"{t['numero']} ({t['objet']})" for t in valeur["tickets"]) or "aucun"
        coupee = valeur.get("suite") or valeur.get("complet") is False
        return f"Vos tickets : {liste}." + (" La liste n'est pas complète." if coupee else "")
    if {"expedition", "piece", "deja_faite"} <= valeur.keys():
        etat = "était déjà enregistrée" if valeur["deja_faite"] else "est enregistrée"
        return f"L'expédition {valeur['expedition']} ({valeur['piece']}) {etat}."
    return f"{resultat.nom} répond : {valeur}."
