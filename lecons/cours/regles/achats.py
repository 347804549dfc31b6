"""L'agent des achats : trouver le fournisseur dans la liste du serveur MCP, puis lire ou commander."""

import json
import re
from typing import Any

from atelier.modeles.demande import Demande, Reponse, Resultat, appel, simplifier

AGENTS = ("achats",)
OUTILS = ("lister_fournisseurs", "lire_rubrique", "passer_commande")
AIDE = (
    "« Quels sont nos fournisseurs ? », « Montre les finances de Kervalec » (ou son registre, ou sa "
    "réputation) et « Commande 200 palettes chez Lumivelle pour 4 800 € »"
)
_COMMANDE = re.compile(r"commande[rz]?\s+(.+?)\s+chez\s+(.+?)\s+pour\s+(.+?)\s*(?:€|euros?)", re.I)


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
    message = simplifier(demande.message)
    commande = _COMMANDE.search(demande.message)
    rubrique = re.search(r"registre|finances|reputation", message)
    if not (commande or rubrique or re.search(r"(quels|liste).*fournisseurs", message)):
        return None
    if not dernier:
        return appel("lister_fournisseurs")
    connus = _contenu(dernier).get("fournisseurs", [])
    ou = simplifier(commande[2]) if commande else message
    nom = next((n for n in connus if re.sub(r"[-_]", " ", n) in re.sub(r"[-_]", " ", ou)), None)
    if nom and commande:
        montant = re.sub(r"\s", "", commande[3]).replace(",", ".")
        if not re.fullmatch(r"-?\d+(\.\d{1,2})?", montant):
            return f"Je ne sais pas lire le montant « {commande[3]} » : écrivez 4 800 ou 12,50."
        return appel("passer_commande", fournisseur=nom, objet=commande[1], montant=float(montant))
    if nom and rubrique:
        return appel("lire_rubrique", fournisseur=nom, rubrique=rubrique[0])
    inconnu = "Je ne trouve pas ce fournisseur. " if commande or rubrique else ""
    return f"{inconnu}Nos fournisseurs : {', '.join(connus)}."
