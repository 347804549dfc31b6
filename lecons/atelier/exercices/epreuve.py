"""Ce dont dispose une validation pour mettre une réponse à l'épreuve."""

import inspect
import random
import traceback
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NoReturn

from atelier.cours import Cours
from atelier.cours.code import situer_la_faute
from atelier.execution import Conversation, Trace
from atelier.exercices.causes import AWAIT_OUBLIE, classer, expliquer, origine, situer
from atelier.exercices.verdict import Cas, Cause
from atelier.modeles.demande import Reponse, appel


class Ecart(Exception):
    """La réponse ne fait pas ce que l'énoncé demande."""

    def __init__(
        self, constat: str, attendu: str = "", cause: Cause = Cause.ECART, defaut: str = ""
    ) -> None:
        super().__init__(constat)
        self.constat, self.attendu, self.cause, self.defaut = constat, attendu, cause, defaut


class ReponseAbsente(Exception):
    """Il n'y a rien à juger pour l'instant ; `nom` est celui qui manque au notebook."""

    def __init__(self, message: str = "", nom: str = "") -> None:
        super().__init__(message)
        self.nom = nom


def montrer(valeur: Any) -> str:
    """Une valeur, pour un message."""
    texte = repr(valeur)
    return f"`{texte if len(texte) <= 200 else texte[:200] + '…'}`"


def _part_du_cours(exception: BaseException, racine: Path) -> bool:
    """Faux pour ce que lève ADK ou le moteur, même installés dans le dossier du cours."""
    pile, cours = traceback.extract_tb(exception.__traceback__), Cours(racine)
    return bool(pile) and any(
        map(Path(pile[-1].filename).is_relative_to, (cours.code, cours.secrets))
    )


class Epreuve:
    """`espace` contient les noms du notebook ; `alea` tire les cas d'après la graine."""

    def __init__(
        self,
        identifiant: str,
        espace: dict[str, Any],
        graine: int | str | random.Random,
        dossier_du_cours: Path | None = None,
    ) -> None:
        self.espace, self._dossier_du_cours = espace, dossier_du_cours
        if not isinstance(graine, random.Random):  # la notation apporte son propre tirage
            graine = random.Random(f"{identifiant}/{graine}")
        self.alea = graine
        self.modele_du_notebook = espace.get("MODELE")  # le juge y met ensuite le faux
        self.joues: list[Cas] = []
        self.situation = ""

    def valeur(self, nom: str, genre: Any = object, description: str = "") -> Any:
        """Ce que le notebook appelle `nom` ; `description` dit en français le `genre` attendu."""
        if nom not in self.espace:
            raise ReponseAbsente(
                f"`{nom}` n'est pas défini : exécutez la cellule de réponse, sans changer ce nom.",
                nom,
            )
        valeur = self.espace[nom]
        if valeur is ...:
            raise ReponseAbsente(
                f"`{nom}` vaut encore `...` : complétez la cellule, puis exécutez-la."
            )
        if inspect.iscoroutine(valeur):
            raise Ecart(f"`{nom}` est une coroutine. {AWAIT_OUBLIE}", cause=Cause.AWAIT_OUBLIE)
        if not isinstance(valeur, genre):
            raise Ecart(f"`{nom}` vaut {montrer(valeur)}", description)
        return valeur

    def fonction(self, nom: str) -> Any:
        return self.valeur(nom, Callable, "une fonction")

    @contextmanager
    def cas(self, situation: str, attendu: str = "") -> Iterator[None]:
        """Un cas. `situation` ouvre la phrase du message : « Avec une liste vide »."""
        self.situation = situation
        try:
            yield
        except ReponseAbsente:
            raise
        except (Exception, SystemExit) as exception:
            self.joues.append(self.echec(exception, attendu))
        else:
            self.joues.append(Cas(situation, True))
        self.situation = ""

    def echec(self, exception: BaseException, attendu: str = "") -> Cas:
        cause = origine(exception)
        if isinstance(cause, NotImplementedError):
            raise ReponseAbsente(
                "Remplacez `raise NotImplementedError` par votre code, puis exécutez la cellule."
            ) from None
        if isinstance(cause, Ecart):
            attendu = cause.attendu or attendu
            return self._manque(cause.constat, attendu, cause=cause.cause, defaut=cause.defaut)
        lieu = situer(traceback.walk_tb(cause.__traceback__), self.espace)
        faute = None
        if self._dossier_du_cours and not lieu and _part_du_cours(cause, self._dossier_du_cours):
            faute = situer_la_faute(cause, self._dossier_du_cours)
        return self._manque(
            expliquer(exception, self.espace),
            attendu,
            cause=classer(cause),
            nom=(cause.name or "") if isinstance(cause, NameError) else "",
            lieu=lieu,
            faute=str(faute or ""),
        )

    def _manque(self, constat: str, attendu: str, **details: Any) -> Cas:
        if not self.situation:
            constat = constat[:1].upper() + constat[1:]
        return Cas(self.situation, False, constat, attendu, **details)

    def refuser(self, constat: str, attendu: str = "") -> NoReturn:
        raise Ecart(constat, attendu)

    def exiger(self, condition: object, constat: str, attendu: str = "") -> None:
        """Fait échouer le cas si la condition est fausse. `constat` commence par une minuscule."""
        if not condition:
            raise Ecart(constat, attendu)

    def egal(self, obtenu: Any, attendu: Any, quoi: str | None = None) -> None:
        """Sans `quoi` (« son nom est »), `obtenu` est ce que renvoie la fonction de l'apprenant."""
        sujet = quoi or "votre fonction renvoie"
        if inspect.iscoroutine(obtenu):
            obtenu.close()
            constat = f"{sujet} une coroutine. {AWAIT_OUBLIE}"
            raise Ecart(constat, montrer(attendu), Cause.AWAIT_OUBLIE)
        if obtenu != attendu:
            oubli = " : manque-t-il un `return` ?" if obtenu is None and quoi is None else ""
            raise Ecart(f"{sujet} {montrer(obtenu)}{oubli}", montrer(attendu))

    def champ(self, resultat: Any, nom: str, sujet: str = "votre outil") -> Any:
        """Un champ du résultat d'un outil. S'il manque, le cas échoue en montrant ce résultat."""
        if isinstance(resultat, Mapping) and nom in resultat:
            return resultat[nom]
        # ADK range sous cette clé tout ce qui n'est pas un dictionnaire.
        emballe = isinstance(resultat, Mapping) and list(resultat) == ["result"]
        if emballe and not isinstance(resultat["result"], dict):
            resultat = resultat["result"]
        oubli = " : manque-t-il un `return` ?" if resultat is None else ""
        constat = f"{sujet} renvoie {montrer(resultat)}{oubli}"
        attendu = f"un dictionnaire qui a la clé `{nom}`"
        raise Ecart(constat, attendu, defaut=f"{sujet}/{nom}")

    async def appeler(self, fonction: Callable[..., Any], /, *args: Any, **nommes: Any) -> Any:
        """Appelle une fonction de l'apprenant, qu'il l'ait écrite avec `def` ou `async def`."""
        resultat = fonction(*args, **nommes)
        return await resultat if inspect.isawaitable(resultat) else resultat

    def faire_appeler(self, outil: Any, tours: Sequence[Any], **conversation: Any) -> Conversation:
        """Une conversation dont le modèle appelle cet outil à chaque tour, avec ces arguments."""
        from google.adk.agents import Agent

        from atelier.modeles.script import ModeleScripte

        nom = getattr(outil, "name", None) or outil.__name__
        script: list[Reponse] = []
        for tour in tours:
            script += [
                [appel(nom, **a) for a in (tour if isinstance(tour, list) else [tour])],
                "Fait.",
            ]
        agent = Agent(name="essai", model=ModeleScripte(script), tools=[outil])
        return Conversation(agent, **conversation)

    async def outil(
        self, outil: Any, arguments: dict[str, Any] | list[dict[str, Any]], **conversation: Any
    ) -> Trace:
        """Fait appeler un outil par un vrai `Runner`, plusieurs fois d'un coup si c'est une liste.

        Les arguments nommés vont à `Conversation` : `etat`, `service`, `utilisateur`.
        """
        trace = await self.faire_appeler(outil, [arguments], **conversation).dire(
            "Appelle l'outil."
        )
        for resultat in trace.resultats:
            if "mandatory input parameters" in (erreur := str(resultat.get("error", ""))):
                noms = ", ".join(f"`{ligne}`" for ligne in erreur.splitlines()[1:-1])
                raise Ecart(
                    f"ADK réclame {noms} au modèle", "les paramètres de l'énoncé, sans autre"
                )
        return trace

    @contextmanager
    def remplacer(self, **noms: Any) -> Iterator[None]:
        """Donne, le temps d'un bloc, une autre valeur à des noms du notebook."""
        avant = {nom: self.espace[nom] for nom in noms if nom in self.espace}
        self.espace.update(noms)
        try:
            yield
        finally:
            for nom in noms:
                self.espace.pop(nom, None)
            self.espace.update(avant)
