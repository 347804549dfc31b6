"""Les pièces jointes du courrier : citer le texte qu'un outil en tire, produire un tableau."""

import csv
import io
import re
from dataclasses import replace

from atelier.auteur import Appel, Demande, Lecture, Reponse, Resultat, appel, elements

from . import courrier

AGENTS = ("courrier",)
OUTILS = ("lire_une_piece", "produire_un_tableau")
AIDE = "« Lis les pièces jointes. » ; « Lis colis.csv. » ; « Fais un tableau de colis.csv. »"
CITE_LA_CONSIGNE = True

_RANGEE = re.compile(r'^\[Uploaded Artifact: "(.+)"\]$', re.MULTILINE)
_REFUSEE = re.compile(r"^\[Pièce refusée : (.+)\]$", re.MULTILINE)
_LIRE = r"(?:lis|lisez|lire|ouvre|voici|que (?:dit|disent|contient|contiennent|montre))"
_PIECES = r"(?:l[ae]s?|ce(?:s|tte)?|m(?:a|on|es)) (?:pieces?(?: jointes?)?|fichiers?(?: joints?)?)"
_RADICAL = r"[\w.-]+(?: \(\d+\))?"  # « colis », ou « colis (2) »
_TABLEAU = rf"(?:fais|faites|faire|produis) un tableau (?:de|avec) ({_RADICAL}\.csv)"
_EXTRAIT = 300  # caractères


def repondre(demande: Demande) -> Reponse | None:
    texte = _REFUSEE.sub("", _RANGEE.sub("", demande.message))
    lecture, refus = Lecture(texte), _REFUSEE.findall(demande.message)
    if tableau := lecture.prendre(_TABLEAU):
        lecture.finir()
        return None if refus else _dresser(demande, lecture.citer(tableau))
    if demande.resultats:
        noms = {resultat.nom for resultat in demande.resultats}
        if noms <= {*OUTILS, *courrier.OUTILS} and (refus or noms & set(OUTILS)):
            return "\n".join([*map(_commenter, demande.resultats), *refus])
        return None
    if nomme := lecture.prendre(
        rf"{_LIRE} (?:le fichier )?({_RADICAL}\.(?:csv|txt|pdf|png|jpe?g))"
    ):
        lecture.finir()
        return _lire([lecture.citer(nomme)])
    jointes = _RANGEE.findall(demande.message)
    if lecture.prendre(rf"{_LIRE} {_PIECES}"):
        lecture.finir()
        if not (jointes or refus):
            jointes = _RANGEE.findall("\n".join(demande.messages))
        return _lire(jointes) or "\n".join(refus) or "Je ne connais le nom d'aucune pièce jointe."
    if not (jointes or refus):
        return None
    if re.fullmatch(r"(?:bonjour|bonsoir|voici|merci|[ ,.!:])*", Lecture(lecture.corps).reste):
        return _lire(jointes) or "\n".join(refus)
    tri = courrier.repondre(replace(demande, messages=[texte]))
    return [*elements(tri), *_lire(jointes)] if tri else None


def _lire(noms: list[str]) -> list[Appel]:
    return [appel("lire_une_piece", nom=nom) for nom in dict.fromkeys(noms)]


def _dresser(demande: Demande, nom: str) -> Reponse:
    if produit := demande.resultat("produire_un_tableau"):
        return _commenter(produit)
    if not (lu := demande.resultat("lire_une_piece")):
        return _lire([nom])
    if lu.erreur or "suite" in lu.valeur:
        return lu.erreur or f"Je suis un faux modèle, et {nom} est trop long pour mes règles."
    texte = str(lu.valeur.get("texte"))
    separateur = max(";,\t", key=texte.partition("\n")[0].count)
    lignes = list(csv.reader(io.StringIO(texte), delimiter=separateur))
    return appel("produire_un_tableau", nom="tableau.csv", lignes=lignes)


def _commenter(resultat: Resultat) -> str:
    valeur = resultat.valeur
    if resultat.nom == "lire_une_piece" and "texte" in valeur:
        texte = " ".join(str(valeur["texte"]).split())
        extrait = texte if len(texte) <= _EXTRAIT else f"{texte[:_EXTRAIT]}…"
        nom = resultat.arguments.get("nom")
        return f"Je recopie, sans le comprendre, le texte tiré de {nom} : « {extrait} »"
    if resultat.nom == "produire_un_tableau" and "fichier" in valeur:
        return f"Le tableau est enregistré sous le nom {valeur['fichier']}."
    return courrier.commenter(resultat)
