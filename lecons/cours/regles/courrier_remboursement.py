"""Le courrier des clients : demander un remboursement, puis en dire l'issue."""

from atelier.auteur import Demande, Lecture, Reponse, Resultat, appel

AGENTS = ("courrier",)
OUTILS = ("rembourser",)
EXEMPLES = ("Rembourse la commande C-302.", "Rembourse 40 € sur la commande C-301.")
CITE_LA_CONSIGNE = True

_OBJET = r"(?:(\d+(?:[.,]\d\d?)?) ?(?:€|euros?) (?:sur|pour) )?(?:la commande )?(c-\d+)"


def repondre(demande: Demande) -> Reponse | None:
    if demande.resultats:
        connus = all(resultat.nom in OUTILS for resultat in demande.derniers_resultats)
        return " ".join(map(commenter, demande.derniers_resultats)) if connus else None
    lecture = Lecture(demande.message)
    if not (premier := lecture.prendre(rf"rembourse[rz]? {_OBJET}")):
        return None
    ordres = [premier, *lecture.prendre_tout(rf"et {_OBJET}")]
    lecture.finir()
    if premier[1] and not all(ordre[1] for ordre in ordres):
        return None  # « 40 € sur C-301 et C-302 » : 40 € en tout, ou pour chacune ?
    return [
        appel("rembourser", numero=numero.upper(), montant=float(montant.replace(",", ".")))
        if montant
        else appel("rembourser", numero=numero.upper())
        for montant, numero in (ordre.groups() for ordre in ordres)
    ]


def commenter(resultat: Resultat) -> str:
    valeur = resultat.valeur
    if resultat.erreur:
        return resultat.erreur
    sujet = f"Le remboursement de la commande {valeur.get('numero')}"
    match valeur:
        case {"statut": "remboursé", "montant": float(montant), "responsable": responsable}:
            euros = f"{montant:.2f}".replace(".", ",").removesuffix(",00")
            return f"{sujet} est fait : {euros} €, avec l'accord de {responsable}."
        case {"statut": "remboursé"}:
            return "Le remboursement est fait."
        case {"statut": "refusé", "numero": _, "responsable": responsable}:
            return f"{sujet} est refusé" + (f" par {responsable}." if responsable else ".")
        case {"statut": "en attente d'un responsable", "numero": _}:
            return f"{sujet} attend un responsable."
    return f"{resultat.nom} répond : {valeur}."
