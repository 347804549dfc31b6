"""Les questions de quiz."""

from atelier.affichage.vue import Vue, phrase, volet
from atelier.cours import cours_courant


def quiz(identifiant: str) -> Vue:
    """Pose une question. Ouvrir un choix, à la souris ou au clavier, en montre l'explication."""
    question = cours_courant().question(identifiant)
    html = f'<div class="texte"><strong>Quiz.</strong> {phrase(question["enonce"])}</div>'
    lignes = [f"Quiz. {question['enonce']}"]
    for lettre, choix in zip("ABCDEF", question["choix"], strict=False):
        titre = f"{lettre}. {phrase(choix['texte'])}"
        if "juste" in choix:
            classe, mot = ("bon", "✓ Oui.") if choix["juste"] else ("mauvais", "✗ Non.")
            explication = f'<strong class="{classe}">{mot}</strong> {phrase(choix["explication"])}'
            html += volet(titre, explication, "choix")
        else:  # une édition d'examen ne contient pas les réponses
            html += f"<div>{titre}</div>"
        lignes.append(f"  {lettre}. {choix['texte']}")
    return Vue(f'<div class="encart quiz">{html}</div>', "\n".join(lignes))
