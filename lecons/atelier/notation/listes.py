"""Les deux fichiers facultatifs de l'enseignant : la liste de la classe et le barème."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from atelier.cours import Cours, cours_courant
from atelier.notation import tableur
from atelier.notation.copie import Copie
from atelier.notation.identite import cle
from atelier.socle.erreurs import ErreurAtelier

_TITRES = {
    "prenom": "prénom, prénoms, first name, firstname, given name",
    "nom": "nom, noms, nom de famille, nom d'usage, last name, lastname, surname, family name",
    "complet": "nom complet, étudiant, étudiants, étudiante, étudiant(e), élève, élèves, "
    "nom prénom, nom et prénom, nom de l'étudiant, name, full name, student",
    "autre": "courriel, mail, email, e-mail, adresse de courriel, adresse mail, email address, "
    "identifiant, login, username, nom d'utilisateur, id, numéro, numéro étudiant, n° étudiant, "
    "numéro d'étudiant, numéro d'identification, matricule, id number",
}
_ROLES = {cle(titre): role for role, titres in _TITRES.items() for titre in titres.split(", ")}


@dataclass(frozen=True)
class Inscrit:
    nom: str
    cles: frozenset[str]  # tout ce qui peut le désigner : nom, courriel, identifiant


def lire_classe(fichier: Path) -> list[Inscrit]:
    lignes = [ligne for ligne in tableur.lire(fichier) if any(ligne) and ligne[0][:1] != "#"]
    roles: list[str] = []
    scores = [sum(cle(titre) in _ROLES for titre in ligne) for ligne in lignes[:10]]
    if any(scores):
        tete = scores.index(max(scores))
        roles, entete = [_ROLES.get(cle(titre), "") for titre in lignes[tete]], lignes[tete]
        lignes = [ligne for ligne in lignes[tete + 1 :] if ligne != entete]
    elif any(len(list(filter(None, ligne))) > 3 for ligne in lignes):
        raise ErreurAtelier(f"{fichier.name} : titrez « Nom » et « Prénom » les colonnes à lire.")
    fiches = []
    for ligne in lignes:
        champs: dict[str, list[str]] = defaultdict(list)
        devines = ["autre" if "@" in c or c.isdigit() else "nom" for c in ligne]
        for role, valeur in zip(roles or devines, ligne, strict=False):
            if valeur:
                champs[role].append(" ".join(valeur.split()))
        nom = " ".join(champs["prenom"] + champs["nom"] or champs["complet"] or champs["autre"][:1])
        if nom:
            fiches.append((nom, tuple(champs["autre"])))
    if not fiches:
        raise ErreurAtelier(f"{fichier.name} ne contient aucun étudiant : mettez-en un par ligne.")
    fiches = list(dict.fromkeys(fiches))
    homonymes = Counter(cle(nom) for nom, _ in fiches)
    return [
        Inscrit(
            f"{nom} ({autres[0]})" if homonymes[cle(nom)] > 1 and autres else nom,
            frozenset(map(cle, [nom, *autres, *(autre.partition("@")[0] for autre in autres)])),
        )
        for nom, autres in fiches
    ]


def rapprocher(copies: Sequence[Copie], classe: Sequence[Inscrit]) -> None:
    """Donne à chaque copie le nom qu'a son auteur dans la liste, s'il y est sans ambiguïté."""
    index = defaultdict(list)
    for inscrit in classe:
        for designation in inscrit.cles:
            index[designation].append(inscrit)
    for copie in copies:
        trouves = index.get(cle(copie.etudiant)) or index.get(cle(copie.nom_ecrit))
        if not trouves:  # « tp2_zoe_dupont » contient un nom entier
            mots = set(cle(copie.etudiant).split())
            trouves = [i for i in classe if " " in i.nom and mots >= set(cle(i.nom).split())]
        if len(trouves) == 1:
            copie.etudiant = trouves[0].nom
        else:
            cause = "désigne plusieurs étudiants de" if trouves else "n'est pas dans"
            copie.signalements.append(f"Ce nom {cause} la liste de la classe.")


def lire_bareme(fichier: Path | None, cours: Cours | None = None) -> dict[str, float]:
    """Les points de chaque exercice du cours : ceux du fichier, sinon ceux du catalogue."""
    cours = cours or cours_courant()
    points = {e.id: float(e.points) for e in cours.exercices.values()}
    if not fichier:
        return points
    donnes: dict[str, float] = {}
    colonnes = [0, 1]
    lignes = tableur.lire(fichier)
    titres = [[cle(titre).removesuffix("s") for titre in ligne] for ligne in lignes]
    tete = next((r for r, ligne in enumerate(titres) if {"exercice", "point"} <= set(ligne)), -1)
    if tete >= 0:
        colonnes = [titres[tete].index("exercice"), titres[tete].index("point")]
    for rang, ligne in enumerate(lignes[tete + 1 :], tete + 2):
        if not any(ligne) or ligne[0].startswith("#") or cle(ligne[0]) == "total":
            continue
        nom, texte = (ligne[c].lower() if c < len(ligne) else "" for c in colonnes)
        try:
            cours.exercice(nom)
            valeur = tableur.lire_nombre(texte)
            if valeur is None or any(ligne[len(lignes[tete]) if tete >= 0 else 2 :]):
                raise ErreurAtelier(
                    f"Écrivez « {nom};2,5 » : l'exercice, puis des points positifs."
                )
            if donnes.setdefault(nom, valeur) != valeur:
                raise ErreurAtelier(f"« {nom} » a déjà des points : gardez une seule ligne.")
        except ErreurAtelier as erreur:
            raise ErreurAtelier(f"{fichier.name}, ligne {rang}. {erreur}") from None
    if not donnes:
        raise ErreurAtelier(f"{fichier.name} est vide : écrivez une ligne « exercice;points ».")
    return points | donnes
