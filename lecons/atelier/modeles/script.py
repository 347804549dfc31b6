"""Le faux modèle qui joue un script : celui qu'on écrit dans ses propres tests."""

from collections.abc import Callable, Sequence
from typing import Any

from pydantic import PrivateAttr

from atelier.modeles.demande import Appel, Demande, Reponse
from atelier.modeles.faux import ModeleFaux
from atelier.socle.erreurs import ErreurAtelier

Replique = Reponse | Callable[[Demande], Reponse]
RESUME = "Résumé factice : un faux modèle ne résume rien, et le début de la conversation est perdu."


class ModeleScripte(ModeleFaux):
    """`ModeleScripte([appel("outil", x=1), "C'est fait."])` donne ces réponses, dans l'ordre.

    Une étape est une phrase, un appel, une liste des deux (plusieurs appels dans la même
    réponse) ou une fonction de la `Demande`. Le modèle compte ses réponses dans l'historique :
    le script repart donc du début à chaque nouvelle session. Quand une compaction a remplacé
    cet historique par un résumé, il se souvient de l'étape où en était la session.
    """

    etapes: list[Any] = []
    _suivantes: dict[tuple[str, str], int] = PrivateAttr(default_factory=dict)

    def __init__(self, etapes: Sequence[Replique] = (), **reglages: Any) -> None:
        if not isinstance(etapes, list | tuple):
            raise ErreurAtelier('Un script est une liste : ModeleScripte(["Bonjour."]).')
        super().__init__(**reglages)
        self.etapes = list(etapes)

    def decider(self, demande: Demande) -> Reponse:
        session = demande.requete._session_id
        if session is None:
            # Par défaut, ADK demande son résumé au modèle de l'agent : ce n'est pas une étape.
            resume = self._suivantes and not demande.consigne and not demande.rang
            return RESUME if resume else self._jouer(demande)
        if demande.resumee:
            demande.rang = self._suivantes.get((session, demande.agent), demande.rang)
        reponse = self._jouer(demande)
        self._suivantes[session, demande.agent] = demande.rang + 1
        return reponse

    def _jouer(self, demande: Demande) -> Reponse:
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
