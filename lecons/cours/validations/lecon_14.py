"""Leçon 14 : recherche et mémoire."""

from typing import Any, NamedTuple

from google.adk.agents import Agent
from google.adk.events import Event, EventActions
from google.adk.memory import InMemoryMemoryService
from google.adk.tools import ToolContext

from atelier.execution import Conversation
from atelier.exercices import Epreuve, validation
from atelier.exercices.epreuve import montrer
from atelier.modeles.demande import appel
from atelier.modeles.script import ModeleScripte

SUJETS = ["cantine", "serrure", "navette", "vestiaire", "courrier", "chauffage", "jardin", "quai"]
BOIS = ["noyer", "frêne", "sapin", "merisier", "mélèze", "cèdre", "tilleul", "chêne", "bouleau"]


class Passage(NamedTuple):
    source: str
    texte: str
    score: float = 0.0


class IndexTruque:
    """Place le bon passage de chaque question à un rang choisi d'avance."""

    def __init__(self, rangs: list[int]) -> None:
        self.consulte = False
        self.questions: list[dict[str, str]] = []
        self._resultats: dict[str, list[Passage]] = {}
        for numero, rang in enumerate(rangs):
            question, document = f"Question {numero} ?", f"page{numero}"
            self.questions.append({"question": question, "document": document, "extrait": "ici"})
            leurres = [Passage(f"{document}#1", "Rien."), Passage("autre#1", "Pas ici.")] * 5
            bons = [Passage(f"{document}#2", "C'est ici."), Passage(f"{document}#3", "Et ici.")]
            self._resultats[question] = leurres[: rang - 1] + bons

    def chercher(self, question: str, k: int = 3) -> list[Passage]:
        self.consulte = True
        return self._resultats[question][:k]


@validation("mesurer-le-rappel")
async def rappel(e: Epreuve) -> None:
    fonction = e.fonction("rappel")
    for k in (1, 3, 5):
        trouves = [1, k, *e.alea.choices(range(1, k + 1), k=e.alea.randint(0, 4))]
        rangs = [*trouves, *[k + 1] * e.alea.randint(1, 4), 9]
        e.alea.shuffle(rangs)
        index, attendu = IndexTruque(rangs), len(trouves) / len(rangs)
        situation = f"Avec k = {k} et des questions de rangs {rangs}"
        with e.cas(situation, f"{len(trouves)} sur {len(rangs)}, soit environ `{attendu:.3f}`"):
            obtenu = await e.appeler(fonction, index, index.questions, k)
            e.exiger(index.consulte, "votre fonction ne cherche pas dans l'`index` qu'elle reçoit")
            e.exiger(
                isinstance(obtenu, int | float) and abs(obtenu - attendu) < 1e-9,
                f"votre fonction renvoie {montrer(obtenu)}",
            )


@validation("decouper-par-section")
async def sections(e: Epreuve) -> None:
    fonction = e.fonction("par_section")
    for situation, nombre, paragraphes, fin in [
        ("Avec un document de trois sections", 3, 1, "."),
        ("Avec un document d'une seule section", 1, 1, "."),
        ("Avec deux sections de deux paragraphes chacune", 2, 2, "."),
        ("Avec deux sections dont le texte contient un « # »", 2, 1, ", casier # 4 du fond."),
    ]:
        titre, *noms = [sujet.capitalize() for sujet in e.alea.sample(SUJETS, nombre + 1)]
        bois = iter(e.alea.sample(BOIS, len(BOIS)))
        corps = {n: [f"On y range le {next(bois)}{fin}" for _ in range(paragraphes)] for n in noms}
        blocs = [f"# {titre}", *(b for nom in noms for b in [f"## {nom}", *corps[nom]])]
        with e.cas(situation, "un morceau par section, avec les deux titres et tout son texte"):
            morceaux = await e.appeler(fonction, "\n\n".join(blocs) + "\n")
            e.exiger(
                isinstance(morceaux, list | tuple) and all(isinstance(m, str) for m in morceaux),
                f"votre fonction renvoie {montrer(morceaux)}",
                "une liste de textes",
            )
            e.exiger(
                len(morceaux) == nombre,
                f"votre liste est de longueur {len(morceaux)} : {montrer(morceaux)}",
            )
            for nom, morceau in zip(noms, morceaux, strict=True):
                requis = {titre: "le titre du document", nom: "le titre de la section"}
                for texte, quoi in (requis | dict.fromkeys(corps[nom], "le paragraphe")).items():
                    present = texte.casefold() in morceau.casefold()
                    e.exiger(present, f"il manque {quoi} « {texte} » à {montrer(morceau)}")
                autres = [p for autre in noms if autre != nom for p in corps[autre]]
                intrus = [p for p in autres if p.casefold() in morceau.casefold()]
                e.exiger(not intrus, f"{montrer(morceau)} déborde sur une autre section")


@validation("controler-les-citations")
async def citations(e: Epreuve) -> None:
    controle = e.fonction("controler_citations")
    a, b, c = (f"{sujet}#{e.alea.randint(1, 9)}" for sujet in e.alea.sample(SUJETS, 3))
    voisin = f"{a}0"
    for situation, lus, parties, passe in [
        ("Quand le modèle cite deux passages lus", [a, b], [f"Oui [{b}], le lundi [{a}]."], True),
        ("Quand le modèle dit n'avoir rien trouvé", [], ["Je n'ai rien trouvé."], True),
        ("Quand le modèle salue, sans avoir cherché", None, ["Bonjour [à vous] !"], True),
        (f"Quand le modèle cite {a} et a lu {voisin}", [voisin], [f"Oui [{a}]."], False),
        ("Avec une source lue et une autre inventée", [a], [f"Oui [{a}] [{c}]."], False),
        ("Quand le modèle cite un passage sans avoir cherché", None, [f"Oui [{a}]."], False),
        ("Avec une source inventée en seconde partie", [a], ["Oui. ", f"Voir [{c}]."], False),
    ]:
        with e.cas(situation, "la réponse passe intacte" if passe else "`RETRAIT` la remplace"):
            script: list[Any] = [*([] if lus is None else [appel("lire", sources=lus)]), parties]
            agent = Agent(
                name="essai",
                model=ModeleScripte(script),
                tools=[lire],
                after_model_callback=controle,
            )
            trace = await Conversation(agent).dire("Une question.")
            e.exiger(lus is None or trace.resultats, "votre contrôle empêche l'appel de l'outil")
            attendu = "".join(parties) if passe else e.valeur("RETRAIT")
            e.exiger(trace.reponse == attendu, f"l'utilisateur lit « {trace.reponse} »")


def lire(sources: list[str], tool_context: ToolContext) -> dict[str, Any]:
    """Tient lieu de recherche : note ces sources comme lues."""
    tool_context.state["temp:sources"] = sources
    return {"sources": sources}


@validation("memoriser-avec-accord")
async def memoire(e: Epreuve) -> None:
    memoriser = e.fonction("memoriser")
    refus: Any
    for situation, refus in [
        ("Après deux tours, sans la clé `user:sans_memoire`", [None, None]),
        ("Quand `user:sans_memoire` est vrai", [True]),
        ("Quand `user:sans_memoire` est faux", [False]),
        ("Quand l'utilisateur refuse pendant un tour, puis accepte", [True, False]),
    ]:
        messages = [f"J'aime le bois de {bois}." for bois in e.alea.sample(BOIS, len(refus))]
        attendus = [message for message, non in zip(messages, refus, strict=True) if not non]
        with e.cas(
            situation, f"elle contient {montrer(attendus)}" if attendus else "elle reste vide"
        ):
            script = ModeleScripte(["L'assistant aussi aime le bois."] * len(refus))
            agent = Agent(name="essai", model=script, after_agent_callback=memoriser)
            service = InMemoryMemoryService()
            conversation = Conversation(agent, memory_service=service)
            for message, non in zip(messages, refus, strict=True):
                if non is not None:
                    choix = EventActions(state_delta={"user:sans_memoire": non})
                    await conversation.service.append_event(
                        await conversation.session(), Event(author="essai", actions=choix)
                    )
                await conversation.dire(message)
            trouves = await service.search_memory(app_name="atelier", user_id="vous", query="bois")
            textes = [p.text or "" for s in trouves.memories for p in s.content.parts or []]
            e.exiger(sorted(textes) == sorted(attendus), f"la mémoire contient {montrer(textes)}")
