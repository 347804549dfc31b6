"""Rendre à l'apprenant les réponses validées qui manquent à son notebook."""

import json
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from html import escape
from pathlib import Path

from atelier.affichage.vue import Vue, phrase, volet
from atelier.cours import Cours, Exercice, Lecon
from atelier.exercices import enregistre, reponses
from atelier.exercices.enregistre import normaliser
from atelier.exercices.reponses import Reponse
from atelier.socle.fichiers import decoder, ecrire_sans_risque, en_octets

Manques = Sequence[tuple[Exercice, Reponse]]


def manquantes(lecon: Lecon, fichier: Path) -> Manques:
    gardees = [(e, reponse) for e in lecon.exercices for reponse in reponses.principales(e.id)]
    textes = {normaliser(c.code) for c in enregistre.cellules(fichier)} if gardees else set()
    return [
        (exercice, reponse)
        for exercice, reponse in gardees
        if normaliser(reponse.code) not in textes
        and not textes.issuperset(map(normaliser, reponse.cellules))
    ]


def montrer(titre: str, manques: Manques) -> Vue:
    """Repliées : qui refait un exercice ne veut pas revoir sa réponse."""
    conseil = "Pour en reprendre une, dépliez-la et copiez-la dans la cellule de son exercice."
    html = f"<strong>{phrase(titre)}</strong><div>{phrase(conseil)}</div>"
    lignes = [titre]
    for exercice, reponse in manques:
        legende = f"{exercice.titre} ({reponse.legende})"
        html += volet(phrase(legende), f"<pre>{escape(reponse.code)}</pre>")
        lignes += [f"# {legende}", reponse.code]
    return Vue(f'<div class="encart">{html}</div>', "\n".join(lignes))


def retablir(cours: Cours, sauvegarder: Callable[[str, bytes], Path]) -> Iterator[str]:
    """Remet dans chaque notebook ce qui a été exécuté, puis validé, depuis son enregistrement."""
    for lecon in cours.lecons:
        fichier = enregistre.de_la_lecon(cours, lecon)
        if not (manques := manquantes(lecon, fichier)):
            continue
        nom = fichier.relative_to(cours.racine).as_posix()
        try:
            rendus = _retablir(fichier, manques, partial(sauvegarder, nom))
        except (OSError, ValueError, KeyError, TypeError, AttributeError):
            rendus = []  # le notebook est illisible ou protégé : la ligne suivante dit où chercher
        for exercice in rendus:
            yield f"Votre réponse à « {exercice.titre} » est remise dans {nom}."
        if manquantes(lecon, fichier):
            yield (
                f"Une réponse que vous avez validée n'est pas dans {nom} : "
                f"« atelier reponses {lecon.numero} » l'affiche."
            )


def _retablir(
    fichier: Path, manques: Manques, sauvegarder: Callable[[bytes], Path]
) -> list[Exercice]:
    enregistrement, octets = fichier.stat().st_mtime, fichier.read_bytes()
    notebook = json.loads(decoder(octets))
    cellules = {c.get("id"): c for c in notebook["cells"] if c["cell_type"] == "code"}
    rendus = []
    for exercice, reponse in manques:
        cellule = cellules.get(f"reponse-{exercice.id}")
        if not cellule or reponse != reponses.lire(exercice.id)[-1]:
            continue
        # Un notebook enregistré depuis, ou remis à neuf, dit ce que veut l'apprenant.
        if reponse.date <= enregistrement or reponse.notebook not in ("", fichier.name):
            continue
        intacte = normaliser("".join(cellule["source"])) in ("", normaliser(exercice.depart))
        if intacte or reponse.a_sa_place:
            cellule["source"] = reponse.code.splitlines(keepends=True)
            cellule |= {"outputs": [], "execution_count": None}
            if validation := cellules.get(f"validation-{exercice.id}"):
                validation |= {"outputs": [], "execution_count": None}
            rendus.append(exercice)
    if rendus:
        notebook["metadata"].pop(enregistre.POSITION, None)  # elle date d'avant ces réponses
        sauvegarder(octets)
        ecrire_sans_risque(fichier, en_octets(notebook))
    return rendus
