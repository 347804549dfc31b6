"""L'agent des achats : trouver le fournisseur dans la liste du serveur MCP, puis lire ou commander."""

import json
import re
from typing import Any

from atelier.auteur import (
    ENTIER,
    MOT,
    NOMBRE,
    Demande,
    Incompris,
    Lecture,
    Reponse,
    Resultat,
    appel,
    lire_nombre,
    simplifier,
)

from ._fournisseur import NOM, verifier_le_nom

AGENTS = ("achats",)
OUTILS = ("lister_fournisseurs", "lire_rubrique", "passer_commande", "ne_rien_faire")
EXEMPLES = (
    "Quels sont nos fournisseurs ?",
    "Montre les finances de Kervalec",
    "Commande 200 palettes chez Lumivelle pour 4 800 €",
)
CITE_LA_CONSIGNE = True
_COMMANDE = (
    r"(?:je (?:veux |voudrais )?)?(?P<verbe>(?:commande|achete|passe(?=[rz]? (?:une )?commande))[rz]?)"
    r"(?: (?:une )?commande de)? "
    rf"(?P<objet>(?:(?!0 |zero ){ENTIER}|des) {MOT}(?: (?:de |d'|en ){MOT})?) chez {NOM} "
    rf"pour (?P<montant>(?:-(?=\d))?{NOMBRE}|{MOT}) ?(?:€|euros?)(?: au total)?"
)
_RUBRIQUE = rf"(?P<rubrique>registre|finances|reputation) (?:de |du |des |d'){NOM}"
_LISTE = (
    r"(?:qu(?:els|i) sont|liste[rz]?(?:-moi)?) (?:tous )?(?:nos|les|des|mes|de nos) fournisseurs"
)


def _texte(resultat: Resultat) -> str:
    return " ".join(bloc.get("text", "") for bloc in resultat.valeur.get("content", []))


def _contenu(resultat: Resultat) -> dict[str, Any]:
    try:
        contenu = json.loads(_texte(resultat))
    except ValueError:
        contenu = _texte(resultat) or resultat.valeur
    return contenu if isinstance(contenu, dict) else {"réponse": contenu}


def _raconter(resultat: Resultat) -> str:
    if "rejected" in resultat.erreur:
        return "Vous avez refusé : je n'ai rien fait."
    if resultat.erreur:
        aveu = f"Ma demande est restée sans réponse ({resultat.erreur})."
        if resultat.nom == "passer_commande":
            return f"{aveu} Vérifiez le carnet avant de la repasser."
        return aveu
    if resultat.valeur.get("isError"):
        return f"Le serveur signale une erreur : {_texte(resultat)}"
    champs = [f"- `{cle}` : {valeur}" for cle, valeur in _contenu(resultat).items()]
    debut = "La commande est passée" if resultat.nom == "passer_commande" else "Voici ce que je lis"
    return "\n".join([f"{debut} :", *champs])


def repondre(demande: Demande) -> Reponse | None:
    dernier = demande.resultats[-1] if demande.resultats else None
    if dernier and (dernier.nom != OUTILS[0] or dernier.erreur or dernier.valeur.get("isError")):
        return _raconter(dernier)
    lecture = Lecture(demande.message)
    if sujet := lecture.prendre(_COMMANDE):
        # Ni se demander s'il faut commander, ni avoir « commandé », ce n'est donner un ordre.
        priere = lecture.prendre(r"(?:peux|pourrais)-tu|(?:pouvez|pourriez)-vous")
        if ("?" in lecture.reste and not priere) or lecture.citer(sujet, "verbe").lower().endswith(
            "é"
        ):
            raise Incompris(lecture.texte)
        lecture.finir()
    elif sujet := lecture.prendre(_RUBRIQUE):
        lecture.finir(
            "et montre montrez montrer affiche lis moi me quel quelle quelles est sont le la les"
        )
    elif lecture.prendre(_LISTE):
        lecture.finir("quelle est la montre affiche moi")
    else:
        return None
    champs = sujet.groupdict() if sujet else {}
    if sujet:
        verifier_le_nom(lecture, sujet)
    if "montant" in champs and not re.fullmatch(rf"(?:-(?=\d))?{NOMBRE}", champs["montant"]):
        conseil = "écrivez « 4 800 » ou « 12,50 »"
        return f"Je ne sais pas lire le montant « {champs['montant']} » : {conseil}."
    if sujet and "ne_rien_faire" in demande.outils:
        # L'agent encadré reconnaît lui-même le fournisseur, et ne permet qu'un appel.
        return _agir(lecture, sujet, f"{champs['nom']} {champs['suite'] or ''}".strip())
    if not dernier:
        return appel("lister_fournisseurs")
    connus = _contenu(dernier).get("fournisseurs", [])
    liste = f"Nos fournisseurs : {', '.join(connus)}."
    if not sujet:
        return liste
    cite = re.sub(r"[-_]", " ", f"{champs['nom']} {champs['suite'] or ''}".strip())
    nom = next((n for n in connus if re.sub(r"[-_]", " ", simplifier(n)) == cite), None)
    if nom is None:
        return f"Je ne trouve pas ce fournisseur. {liste}"
    return _agir(lecture, sujet, nom)


def _agir(lecture: Lecture, sujet: re.Match[str], nom: str) -> Reponse:
    champs = sujet.groupdict()
    if "rubrique" in champs:
        return appel("lire_rubrique", fournisseur=nom, rubrique=champs["rubrique"])
    montant, objet = float(lire_nombre(champs["montant"])), lecture.citer(sujet, "objet")
    return appel("passer_commande", fournisseur=nom, objet=objet, montant=montant)
