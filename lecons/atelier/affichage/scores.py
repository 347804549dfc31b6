"""Des scores en barres, en simple SVG : charger matplotlib durerait plus qu'une évaluation."""

from collections.abc import Mapping
from html import escape

from atelier.affichage.vue import Vue


def barres_de_scores(scores: Mapping[str, int], sur: int) -> Vue:
    """Une barre par score, d'autant de cases que de questions ; les réussites sont pleines."""
    largeur, traits = 360 / sur, []
    for rang, (nom, score) in enumerate(scores.items()):
        y = 32 * rang + 4
        traits.append(f'<text x="150" y="{y + 17}" text-anchor="end">{escape(nom)}</text>')
        traits += [
            f'<rect x="{160 + case * largeur:.1f}" y="{y}" width="{0.95 * largeur:.1f}" height="24" '
            f'fill="#2f81f7" fill-opacity="{1 if case < score else 0.15}"/>'
            for case in range(sur)
        ]
        traits.append(f'<text x="528" y="{y + 17}">{score}/{sur}</text>')
    texte = "\n".join(f"{nom} : {score}/{sur}" for nom, score in scores.items())
    return Vue(
        f'<svg role="img" aria-label="{escape(texte)}" width="600" height="{32 * len(scores)}" '
        f'fill="currentColor" font-size="14">{"".join(traits)}</svg>',
        texte,
    )
