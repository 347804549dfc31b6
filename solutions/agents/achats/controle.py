"""Comparer ce que le modèle a extrait à ce que l'utilisateur a écrit.

Ces contrôles ne déclenchent rien. En cas de doute, ils lèvent une `ValueError`, dont le texte sert
de réponse.
"""

import re
from typing import Any

from atelier.encadrement import lire_les_nombres

from .serveur import identifier, mots

QUEL_FOURNISSEUR = "De quel fournisseur s'agit-il ?"
QUEL_OBJET = "Que faut-il commander ?"
QUEL_MONTANT = "Quel est le montant total de cette commande, en chiffres et en euros ?"
PAS_UN_ORDRE = (
    "Je n'ai rien commandé. Pour une commande ferme, demandez-la en donnant l'objet, "
    "le fournisseur et le montant."
)

SOMME = re.compile(
    r"""(à\ )? (?<![\d.,-]) (?<!\d\s) (\d+ (?:\s\d{3})* (?:[.,]\d\d?)?) \s? (?:€|euros?\b|eur\b|e\b)
    (?!\s?\d) (?:\ ?(?:ht|ttc)\b)?
    # Un prix à l'unité : « 15 € pièce », « 15 €/m », « 15 € la palette ».
    (\ ?(?:/|par\ |chacun|chaque|pi[eè]ce|(?:à\ )?l['’]|l[ea]\ (?!tout|total|lot)))?""",
    re.IGNORECASE | re.VERBOSE,
)
PRIERE = r" (peux|pouvez|pourrais|pourriez) (\w{1,4} ){0,2}(commander|passer|prendre|acheter) "
RENVOI = r" (leur|lui|eux|ce fournisseur|meme fournisseur) "


def verifier_le_fournisseur(extrait: str, demande: str, sous_entendu: str | None) -> str:
    """Son identifiant, s'il est le seul que nomme la demande, ou celui qu'elle sous-entend."""
    if not extrait:
        raise ValueError(QUEL_FOURNISSEUR)
    nom = identifier(extrait)
    if mots(nom) in mots(demande):
        return identifier(demande)
    if nom != sous_entendu:
        raise ValueError(QUEL_FOURNISSEUR)
    return nom


def verifier_l_objet(objet: str, demande: str, fournisseur: str) -> str:
    """Au pluriel près, chacun de ses noms et de ses nombres doit venir de la demande."""
    objet = re.sub(r"^(de |d')", "", SOMME.sub(r"\3", objet).strip())  # « 400 € de cartons »
    ecrits = {mot.rstrip("sx") for mot in mots(SOMME.sub(r" \3", demande)).split()}
    extraits = {mot.rstrip("sx") for mot in mots(objet).split() if len(mot) > 2 or mot.isdigit()}
    noms = {mot for mot in extraits if not mot.isdigit()} - {"commande", "euro", fournisseur}
    if not noms or not extraits <= ecrits:
        raise ValueError(QUEL_OBJET)
    # Un petit modèle oublie parfois la quantité : reprenons-la de la demande.
    forme = rf"(?i)\d+(?:[.,\s]\d+)* (?:\w+ ){{0,2}}{re.escape(objet)}"
    avec_quantite = re.search(forme, SOMME.sub(";", demande))
    return avec_quantite[0] if avec_quantite else objet


def totaux_cites(message: str) -> set[float]:
    """Les sommes en euros, sauf les prix à l'unité. Un nombre seul répond à notre question."""
    if seul := re.fullmatch(r"([\d\s.,]*\d)[\s.!]*", message):
        message = f"{seul[1]} €"
    avec_quantite = any(nombre > 1 for nombre in lire_les_nombres(SOMME.sub("", message)))
    return {
        float(lire_les_nombres(somme)[0])
        for apres_a, somme, a_l_unite in SOMME.findall(message)
        if not a_l_unite and not (apres_a and avec_quantite)  # « 3 chaises à 80 € »
    }


def verifier_le_montant(montant: Any, messages: list[str]) -> float:
    """Ce doit être le seul total du dernier message qui en donne un."""
    totaux = next(filter(None, map(totaux_cites, reversed(messages))), set())
    if list(totaux) != [montant]:
        raise ValueError(QUEL_MONTANT)
    return float(montant)


def verifier_la_commande(extraits: dict, messages: list[str], precedent: str | None) -> dict:
    """Les arguments de `passer_commande`. `precedent` est le fournisseur dont on vient de parler."""
    demande = "\n".join(messages)
    if "?" in demande and not re.search(PRIERE, mots(demande)):
        raise ValueError(PAS_UN_ORDRE)
    sous_entendu = precedent if re.search(RENVOI, mots(demande)) else None
    nom = verifier_le_fournisseur(str(extraits.get("fournisseur") or ""), demande, sous_entendu)
    objet = verifier_l_objet(str(extraits.get("objet") or ""), demande, nom)
    montant = verifier_le_montant(extraits.get("montant"), messages)
    return {"fournisseur": nom, "objet": objet, "montant": montant}
