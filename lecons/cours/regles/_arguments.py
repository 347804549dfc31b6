"""Lire, pour chaque skill du cours, un message en entier.

Un lecteur renvoie les arguments du script, ou la question à poser s'il en manque.
"""

import re
from collections.abc import Callable
from datetime import date
from decimal import Decimal

from atelier.auteur import (
    DATE,
    ENTIER,
    MOIS,
    NOMBRE,
    Demande,
    Incompris,
    Lecture,
    lire_date,
    lire_mois,
    lire_nombre,
)

Arguments = list[str] | str
_DEMANDER = "quel quelle quels quelles est sont combien calcule calculer le la les l de d du un une"
_JOURS_PAR_SEMAINE = 5  # les congés se comptent en jours ouvrés
_DUREE = (
    rf"({NOMBRE}|aucun) (?:(demi-journees?)|(semaines?)|jour(?:nee)?s?(?: ouvres)?)( et demie?)?"
    rf"(?: de (?:conges?|vacances))?(?: en ({MOIS}))?"
)
_DUREES = rf"{_DUREE}(?:(?:, | et |,? puis | plus ){_DUREE})*"
_EUROS = r" ?(?:€|euros?)"


def _lecture(texte: str) -> Lecture:
    lecture = Lecture(texte)
    lecture.prendre(
        rf"(?:(?:avec|utilise|charge) )?(?:le skill )?(?:{'|'.join(LECTEURS)})(?![.\w])"
    )
    return lecture


def _date(texte: str) -> str:
    """En chiffres. Le script dira lui-même si elle n'existe pas."""
    annee, mois, jour = lire_date(texte)
    return texte if re.fullmatch(r"[\d/]+|\d{4}-.*", texte) else f"{jour}/{mois}/{annee}"


def _ecrit(texte: str) -> str:
    """Un nombre en chiffres, sans espace, qui garde sa virgule."""
    return texte.replace(" ", "") if texte[0].isdigit() else str(lire_nombre(texte))


def conges(demande: Demande) -> Arguments:
    lecture = _lecture(demande.message)
    entree = lecture.prendre(
        r"(?:(?:entre|embauche|arrive)e?|date d'(?:entree|embauche)|(?:la|ici|salariee?) depuis|^depuis)"
        rf"(?: dans l'entreprise| chez atelier nord)?(?: est| :)?(?: le)? ({DATE})"
    )
    calcul = lecture.prendre(
        rf"(?:au|a la date du|en date du|(?<=solde )le|(?<=conges )le) ({DATE})"
    )
    if not calcul:
        lecture.prendre("aujourd'hui")
    pris = lecture.prendre_tout(
        rf"(?:pris|poses?)(?: :)? {_DUREES}|{_DUREES} (?:deja )?(?:pris|pose)e?s?"
    )
    rien = not pris and lecture.prendre(
        r"(?:n'ai )?(?:rien (?:pris|pose)|(?:pris|pose) aucun (?:jour|conge))"
    )
    lecture.prendre_tout(
        r"d'apres quelles regles|reste-t-il|(?:a|puis-je) (?:prendre|poser)|n'ai(?= \0)"
    )
    lecture.finir(
        f"{_DEMANDER} je j suis ai ete deja et mon ma mes me il solde conge conges payes vacances "
        "jours reste restent restants acquis sera"
    )
    if not entree or not (pris or rien):
        return "Redites-moi en un message votre date d'entrée et vos jours de congé déjà pris."
    fin = lire_date(calcul[1]) if calcul else date.today().timetuple()[:3]
    jours = Decimal(0)
    for duree in re.finditer(_DUREE, " ".join(trouve[0] for trouve in pris)):
        nombre, demi_journee, semaine, et_demi, mois = duree.groups()
        if mois and not _dans_la_periode(lire_mois(mois), lire_date(entree[1]), fin):
            raise Incompris(duree[0])
        unite = Decimal("0.5") if demi_journee else _JOURS_PAR_SEMAINE if semaine else 1
        valeur = lire_nombre(nombre.replace("aucun", "0"))
        jours += unite * (valeur + Decimal("0.5") if et_demi else valeur)
    arguments = ["--entree", _date(entree[1]), "--pris", str(jours).replace(".", ",")]
    return [*arguments, "--date", _date(calcul[1])] if calcul else arguments


def _dans_la_periode(mois: int, entree: tuple[int, ...], fin: tuple[int, ...]) -> bool:
    """Seuls comptent les jours pris depuis le 1er juin : ceux d'avant fausseraient le solde."""
    dernier = fin[0] - (mois > fin[1]), mois
    return dernier >= max((fin[0] - (fin[1] < 6), 6), entree[:2])


def frais(demande: Demande) -> Arguments:
    lecture = _lecture(demande.message)
    quand = rf"(?: (?:du|le) (?:{DATE}|\d\d?(?:er)? {MOIS}|\d\d?/\d\d)| d'hier| de midi)?"
    nature = r"(?P<nature>repas|dejeuner|diner|hotel|taxi|train)"
    lien = r"(?: (?:a|de|pour|(?:m')?a coute)| ?[:=])"
    piece = r"(?: chacune?| (?:la|par) nuit| l'unite)?"
    plusieurs = [
        rf"(?:(?:a l')?hotel ?[:,]? )?(?P<fois>{ENTIER}) (?P<nature>nuit)(?:ee)?s?(?: (?:d'|a l')hotel)?",
        rf"(?P<fois>{ENTIER}) {nature}s?",
    ]
    # « 2 repas pour 50 € » ne dit pas le prix de chacun, dont dépend le plafond : il faut « à ».
    formes = [
        *(rf"{debut}{quand} (?:a|de|x) (?P<prix>{NOMBRE}){_EUROS}{piece}" for debut in plusieurs),
        rf"(?:une? )?(?:nuit d')?{nature}{quand}{lien}? ?(?P<prix>{NOMBRE}){_EUROS}{quand}",
        rf"(?P<prix>{NOMBRE}){_EUROS} (?:de |d'){nature}",
        rf"{nature}(?: ?[:=])? ?(?P<prix>{NOMBRE})(?=$|[,;.]| et )",
        rf"(?P<prix>{NOMBRE}) ?(?P<nature>km|kilometres?)(?: en voiture)?",
    ]
    categories = {"dejeuner": "repas", "diner": "repas", "nuit": "hotel"}
    depenses = []
    for trouve in sorted((t for f in formes for t in lecture.prendre_tout(f)), key=re.Match.start):
        fois = int(lire_nombre(trouve.groupdict().get("fois", "1")))
        if not 0 < fois <= 100:
            raise Incompris(lecture.citer(trouve, 0))
        nom = "km" if trouve["nature"].startswith("k") else trouve["nature"]
        depenses += [f"{categories.get(nom, nom)}={_ecrit(trouve['prix'])}"] * fois
    lecture.prendre_tout(r"(?:sera|seront|est|serai)(?:-t)?-(?:ils?|elles?|je|ce)|notes? de frais")
    lecture.finir(
        f"{_DEMANDER.replace(' les', '')} ma mon voici j ai ca fait paye pris et puis me sera frais "
        "montant part rembourse remboursee rembourses remboursement rembourser"
    )
    return depenses or "Donnez-moi chaque dépense avec son montant, comme « un repas à 31,50 € »."


def tableau(demande: Demande) -> Arguments:
    debut, _, suite = demande.message.partition("\n")
    colle = suite.strip() if suite.strip().count("\n") else ""
    lecture = _lecture(debut if colle else demande.message)
    fichier = None if colle else lecture.prendre(r"[\w./~-]+\.csv")
    exemple = not (colle or fichier) and lecture.prendre("exemple|demonstration")
    lecture.prendre("valeurs manquantes|y a-t-il")
    lecture.finir(
        f"{_DEMANDER} dresse dresser fais faire decris decrire analyse analyser controle moi ce mon "
        "profil csv fichier tableau export donnees des dans et colonnes lignes types doublons voici"
    )
    if colle:
        return ["--texte", colle]
    if fichier:
        return [lecture.citer(fichier, 0)]
    if exemple:
        return ["assets/ventes.csv"]
    return "Donnez-moi le nom du fichier CSV, ou collez le tableau sous votre demande."


def jours_ouvres(demande: Demande) -> Arguments:
    lecture = _lecture(demande.message)
    periode = lecture.prendre(
        rf"(?:du|entre(?: le)?) ({DATE}) (?:au|et(?: le)?) ({DATE})(?: inclus)?"
    )
    lecture.prendre_tout("jours (?:ouvres|feries)|y a-t-il")
    lecture.finir(f"{_DEMANDER} compte compter nombre et")
    if not periode:
        return "Donnez-moi les deux dates, comme « du 01/05/2026 au 31/05/2026 »."
    return [_date(periode[1]), _date(periode[2])]


def livraison(demande: Demande) -> Arguments:
    """Le skill qu'écrit l'apprenant à la leçon 08."""
    lecture = _lecture(demande.message)
    poids = lecture.prendre(rf"({NOMBRE}) ?(?:kg|kilos?|kilogrammes?)")
    lecture.finir(
        f"{_DEMANDER} coute cout prix frais livraison livrer envoi envoyer colis mon pour"
    )
    return [_ecrit(poids[1])] if poids else "Donnez-moi le poids du colis, comme « 12,5 kg »."


def depannage(demande: Demande) -> Arguments:
    lecture = _lecture(demande.message)
    lecture.prendre(
        r"(?:connexion )?vpn|connexion a distance|mot de passe|compte|imprimante|impression|ordinateur"
        r"|(?:recu un )?courriel suspect|hameconnage"
    )
    lecture.prendre_tout(
        r"ne (?:fonctionne|marche|repond|se connecte|demarre) p(?:as|lus)|n'imprime p(?:as|lus)"
        r"|n'arrive p(?:as|lus) a me connecter(?: au| a)?|en panne|que (?:dois-je )?faire|aide[sz]?-moi"
    )
    lecture.finir(
        "mon ma le la l un une d de avec je j ai est oublie perdu bloque bloquee "
        "panne probleme informatique"
    )
    return []


def compte_rendu(demande: Demande) -> Arguments:
    """Le faux modèle ne rédige pas : il ne comprend que la demande du modèle vierge."""
    lecture = _lecture(demande.message)
    lecture.prendre("comptes?[- ]rendus?|releve de decisions")
    lecture.finir(
        f"{_DEMANDER} je veux voudrais montre moi modele format reunion comment rediger pour"
    )
    return []


# Pour chaque skill, son script et son lecteur.
LECTEURS: dict[str, tuple[str, Callable[[Demande], Arguments]]] = {
    "leave-balance-calculator": ("scripts/leave_balance.py", conges),
    "note-de-frais": ("scripts/rembourser.py", frais),
    "csv-data-profiler": ("scripts/profile_csv.py", tableau),
    "jours-ouvres": ("scripts/jours_ouvres.py", jours_ouvres),
    "frais-de-livraison": ("scripts/livraison.py", livraison),
    "depannage-informatique": ("", depannage),
    "compte-rendu-reunion": ("", compte_rendu),
}
