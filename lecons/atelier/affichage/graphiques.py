"""Des graphiques sur fond transparent, lisibles dans le thème clair comme dans le sombre."""

import io
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any

from IPython.display import Image, display
from matplotlib import rc_context
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.rcsetup import cycler
from matplotlib.ticker import FuncFormatter, MaxNLocator

GRIS, BLEU, VERT = "#868686", "#2f81f7", "#1fa352"
ROUGE, ORANGE, VIOLET = "#e5484d", "#d9822b", "#9a6bdf"
_STYLE: dict[Any, Any] = {
    **dict.fromkeys(
        ["text.color", "axes.labelcolor", "axes.edgecolor", "xtick.color", "ytick.color"], GRIS
    ),
    "axes.prop_cycle": cycler(color=[BLEU, ORANGE, VERT, VIOLET, ROUGE]),
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.titlelocation": "left",
    "axes.titleweight": "bold",
    "axes.titlesize": 11,
    "legend.frameon": False,
    "text.parse_math": False,
}


def nombre(valeur: float) -> str:
    """Un nombre à la française : 1 234,5."""
    texte = f"{valeur:,.2f}".rstrip("0").rstrip(".")
    return texte.replace(",", "\N{NO-BREAK SPACE}").replace(".", ",")


@contextmanager
def graphique(titre: str, hauteur: float = 2.8, description: str = "") -> Iterator[Axes]:
    """Des axes au style du cours ; le graphique s'affiche à la sortie du bloc `with`."""
    with rc_context(_STYLE):
        figure = Figure(figsize=(7.5, hauteur))
        axes = figure.add_subplot(title=titre)
        yield axes
        image = io.BytesIO()
        figure.savefig(image, format="png", dpi=180, transparent=True, bbox_inches="tight")
    display(Image(image.getvalue(), retina=True, alt=f"{titre}. {description}".strip()))


def barres(
    valeurs: Mapping[str, float],
    titre: str,
    unite: str = "",
    seuils: Mapping[str, float] | None = None,
) -> None:
    """Une barre horizontale par valeur, et un trait vertical par seuil."""
    description = " ; ".join(f"{nom} : {nombre(valeur)}" for nom, valeur in valeurs.items())
    with graphique(titre, 0.8 + 0.36 * len(valeurs), description) as axes:
        traits = axes.barh(list(valeurs), list(valeurs.values()), height=0.6)
        axes.bar_label(traits, [nombre(valeur) for valeur in valeurs.values()], padding=4)
        for (nom, seuil), couleur in zip(
            (seuils or {}).items(), [ROUGE, ORANGE, VIOLET] * 9, strict=False
        ):
            axes.axvline(seuil, color=couleur, linestyle="--", linewidth=1, label=nom)
        if seuils:
            axes.legend(loc="upper left", bbox_to_anchor=(1, 1))
        axes.invert_yaxis()
        axes.margins(x=0.12)
        axes.set_xlabel(unite)
        axes.xaxis.set_major_formatter(FuncFormatter(lambda valeur, _: nombre(valeur)))


def courbe(
    valeurs: Sequence[float], titre: str, x: str = "", y: str = "", etiquettes: Sequence[str] = ()
) -> None:
    """Une suite de valeurs reliées par un trait, avec une étiquette sous chacune."""
    with graphique(titre, 2.6, ", ".join(map(nombre, valeurs))) as axes:
        axes.plot(range(len(valeurs)), valeurs, marker="o")
        if etiquettes:
            axes.set_xticks(range(len(etiquettes)), etiquettes)
        axes.yaxis.set_major_locator(MaxNLocator(6, integer=True))
        axes.yaxis.set_major_formatter(FuncFormatter(lambda valeur, _: nombre(valeur)))
        axes.grid(axis="y", color=GRIS, alpha=0.25)
        axes.set(xlabel=x, ylabel=y)
