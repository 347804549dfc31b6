"""Le faux modèle qui joue un script : celui qu'on écrit dans ses propres tests."""

from collections.abc import Callable, Sequence
from typing import Any

from atelier.modeles.demande import Appel, Demande, Reponse
from atelier.modeles.faux import ModeleFaux
from atelier.socle.erreurs import ErreurAtelier

Replique = Reponse | Callable[[Demande], Reponse]


class ModeleScripte(ModeleFaux):
    """`ModeleScripte([appel("outil", x=1), "C'est fait."])` donne ces réponses, dans l'ordre.

    Une étape est une phrase, un appel, une liste des deux (plusieurs appels dans la même
    réponse) ou une fonction de la `Demande`. Le modèle n'a pas de mémoire : il compte ses
    réponses dans l'historique, et le script repart donc du début à chaque nouvelle session.
    """

    etapes: list[Any] = []

    def __init__(self, etapes: Sequence[Replique] = (), **reglages: Any) -> None:
        if not isinstance(etapes, list | tuple):
            raise ErreurAtelier('Un script est une liste : ModeleScripte(["Bonjour."]).')
        super().__init__(**reglages)
        self.etapes = list(etapes)

    def decider(self, demande: Demande) -> Reponse:
        if demande.rang >= len(self.etapes):
            raise ErreurAtelier(
                f"Le script est épuisé : ADK demande la réponse n° {demande.rang + 1}, et il n'en "
                f"a que {len(self.etapes)}. Ajoutez une étape (après un appel d'outil, il faut "
                "une phrase) ou ouvrez une nouvelle session."
            )
        etape = self.etapes[demande.rang]
        reponse = etape(demande) if callable(etape) else etape
        elements = list(reponse) if isinstance(reponse, list | tuple) else [reponse]
        for element in elements:
            if not isinstance(element, str | Appel):
                raise ErreurAtelier(
                    f"L'étape n° {demande.rang + 1} du script contient {element!r} : écrivez une "
                    'phrase ou appel("nom_de_l_outil", argument=…).'
                )
            if isinstance(element, Appel) and element.nom not in demande.outils:
                raise ErreurAtelier(
                    f"Le script appelle {element.nom}, que l'agent ne déclare pas. "
                    f"Ses outils : {', '.join(demande.outils) or 'aucun'}."
                )
        return elements
