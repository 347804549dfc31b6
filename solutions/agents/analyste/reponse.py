"""La réponse de l'analyste encadré. Le code l'écrit : chaque chiffre vient d'une ligne lue."""

from typing import Any


def ecrire_la_valeur(valeur: Any) -> str:
    if valeur is None:
        return "(vide)"
    if isinstance(valeur, float):
        texte = f"{valeur:,.2f}" if abs(valeur) >= 1 else f"{valeur:.3g}"
    elif isinstance(valeur, int) and abs(valeur) >= 10_000:  # une année s'écrit sans espace
        texte = f"{valeur:,}"
    else:
        return str(valeur)
    return texte.replace(",", "\N{NO-BREAK SPACE}").replace(".", ",")


def rediger(requete: str, lignes: list[dict], coupe: bool) -> str:
    """Les lignes, puis la requête : si elle répond à une autre question, le lecteur peut le voir."""
    textes = [" · ".join(map(ecrire_la_valeur, ligne.values())) for ligne in lignes]
    if not lignes:
        paragraphes = ["La requête ne renvoie aucune ligne."]
    elif len(lignes) == 1 and len(lignes[0]) == 1:
        paragraphes = [f"D'après la base : {textes[0]}."]
    else:
        paragraphes = [f"D'après la base ({' · '.join(lignes[0])}) :\n- " + "\n- ".join(textes)]
    if coupe:
        paragraphes.append("Cette liste est peut-être incomplète : demandez un total ou un podium.")
    if not any(valeur for ligne in lignes for valeur in ligne.values()):
        paragraphes.append("Un nom mal écrit dans un filtre donnerait le même résultat.")
    return "\n\n".join([*paragraphes, f"Requête exécutée : {requete}"])
