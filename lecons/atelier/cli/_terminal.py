"""Afficher un texte qui vient d'un étudiant."""


def dire(texte: str) -> None:
    """Un nom de fichier peut contenir des commandes pour le terminal."""
    print("".join(c if c.isprintable() else " " for c in texte), flush=True)
