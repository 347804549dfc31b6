"""Les questions étroites que le tuteur pose au modèle, chacune avec sa consigne et ses exemples."""

import json
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Literal

from google.adk.models import LlmRequest
from google.adk.tools import FunctionTool
from google.genai import types
from pydantic import TypeAdapter

from atelier.encadrement import en_tours_passes


@dataclass(frozen=True)
class Etape:
    """Le modèle écrit en JSON les arguments de l'outil : c'est plus court qu'un appel."""

    outil: Callable[..., dict]
    consigne: str
    exemples: Sequence[tuple[str, dict]]

    def preparer(self, llm_request: LlmRequest, demande: str) -> None:
        """Récrit la requête. La partie fixe vient d'abord : le modèle ne la lit qu'une fois."""
        llm_request.config.system_instruction = self.consigne
        exemples = [
            (texte, json.dumps(sortie, ensure_ascii=False)) for texte, sortie in self.exemples
        ]
        llm_request.contents = [*en_tours_passes(exemples), types.UserContent(demande)]
        llm_request.append_tools([FunctionTool(self.outil)])
        llm_request.config.tools = None  # ADK sait exécuter l'outil, mais ne le montre pas
        llm_request.config.response_mime_type = "application/json"
        arguments: TypeAdapter = TypeAdapter(self.outil)  # type: ignore[arg-type]
        llm_request.config.response_json_schema = arguments.json_schema()


Intention = Literal[
    "reponse", "ne_sait_pas", "demande_un_indice", "choisit_un_theme", "bilan", "au_revoir", "autre"
]


def lire_message(intention: Intention) -> dict:
    """Classe le dernier message de l'élève."""
    return {"intention": intention}


LIRE = """Un élève révise avec son tuteur. Classe son dernier message. Toute réponse qu'il propose, \
juste ou fausse, est une reponse.

« 12 » : reponse
« jsp » : ne_sait_pas
« aide moi » : demande_un_indice
« on fait de l'espagnol ? » : choisit_un_theme
« Lyon ? » : reponse
« chais pas » : ne_sait_pas
« j'en suis où ? » : bilan
« c quoi un atome ? » : demande_un_indice
« merci, a+ » : au_revoir
« euh un verbe je crois » : reponse
« je sais plus, je passe » : ne_sait_pas
« salut, j'ai une interro sur les volcans » : choisit_un_theme
« coucou » : autre
« g pas compris la question » : demande_un_indice
« pas la moindre idée » : ne_sait_pas
« j'arrête » : au_revoir
« ça signifie quoi adverbe » : demande_un_indice
« on reprend la physique ? » : choisit_un_theme
« ok » : autre
« t'es un robot ? » : autre"""


def nommer_le_theme(theme: str) -> dict:
    return {"theme": theme}


NOMMER = Etape(
    nommer_le_theme,
    "Quel thème l'élève veut-il réviser ? Écris-le sans faute et sans article.",
    [
        ("g une interro sur les volcan demain", {"theme": "volcans"}),
        ("bonsoir on peut travailler ?", {"theme": ""}),
        ("marre de la physique, on fait de l'espagnol", {"theme": "espagnol"}),
    ],
)


def resoudre(explication: str, solution: str) -> dict:
    return {"explication": explication, "solution": solution}


# Le modèle ne voit pas la réponse de l'élève : il aurait tendance à la recopier.
RESOUDRE = Etape(
    resoudre,
    "Réponds à la question par une seule phrase courte, puis donne la solution seule.",
    [
        (
            "Quel fleuve traverse Paris ?",
            {"explication": "La Seine traverse Paris.", "solution": "Seine"},
        ),
        ("Combien font 15 % de 200 ?", {"explication": "200 × 0,15 = 30.", "solution": "30"}),
        (
            "Calcule 1/2 - 1/8.",
            {"explication": "1/2 - 1/8 = 4/8 - 1/8 = 3/8.", "solution": "3/8"},
        ),
    ],
)


def comparer(lu: str, identique: Literal["oui", "non"]) -> dict:
    return {"juste": identique == "oui"}


COMPARER = Etape(
    comparer,
    "Recopie la réponse de l'élève, puis dis si elle est identique à la solution. Un synonyme ou une "
    "faute de frappe sont permis, mais pas une faute de grammaire.",
    [
        ("Solution : Seine\nÉlève : c la loire", {"lu": "Loire", "identique": "non"}),
        ("Solution : dioxygène\nÉlève : euh loxigene ?", {"lu": "oxygène", "identique": "oui"}),
        ("Solution : chevaux\nÉlève : chevals", {"lu": "chevals", "identique": "non"}),
        ("Solution : 12\nÉlève : je dirais douze", {"lu": "12", "identique": "oui"}),
        ("Solution : électron\nÉlève : le proton", {"lu": "proton", "identique": "non"}),
        ("Solution : Victor Hugo\nÉlève : hugo", {"lu": "Hugo", "identique": "oui"}),
    ],
)


def poser_question(notion: str, question: str) -> dict:
    return {"notion": notion, "question": " ".join(question.split())}


POSER = Etape(
    poser_question,
    "Tu écris un quiz scolaire, en français. Choisis une notion précise du cours, puis pose une question "
    "courte et nouvelle, qui n'a qu'une bonne réponse : un mot ou un nombre.",
    [
        (
            "Cours : JavaScript. Un exercice facile.",
            {"notion": "opérateurs", "question": "Que vaut `7 % 4` ?"},
        ),
        (
            "Cours : Antiquité. Un exercice facile.",
            {"notion": "Gaule", "question": "Quel général romain a conquis la Gaule ?"},
        ),
        (
            "Cours : pourcentages. Un exercice moyen.",
            {"notion": "part d'un nombre", "question": "Combien font 25 % de 40 ?"},
        ),
        (
            "Cours : espagnol. Un exercice très facile. Notion : couleurs.",
            {"notion": "couleurs", "question": "Quel mot espagnol veut dire « rouge » ?"},
        ),
    ],
)


def aider(indice: str, solution: str) -> dict:
    return {"phrase": indice}


AIDER = Etape(
    aider,
    "Un élève demande de l'aide. Donne-lui, en une phrase, une méthode ou un fait qui le met sur "
    "la voie, sans la solution. S'il demande le sens d'un mot, explique ce mot. Note ensuite la "
    "solution, qu'il ne verra pas.",
    [
        (
            "Question : Qui a écrit Les Misérables ?\nÉlève : aide moi",
            {"indice": "Il a aussi écrit Notre-Dame de Paris.", "solution": "Victor Hugo"},
        ),
        (
            "Question : Quel est le périmètre d'un carré de 5 m de côté ?\nÉlève : c quoi périmètre",
            {"indice": "Le périmètre est la longueur du tour de la figure.", "solution": "20"},
        ),
        (
            "Question : Combien font 25 % de 40 ?\nÉlève : donne la réponse stp",
            {"indice": "Prendre 25 %, c'est prendre le quart.", "solution": "10"},
        ),
    ],
)


def bavarder(phrase: str) -> dict:
    """Répond à l'élève en une phrase courte, sans poser de question."""
    return {"phrase": phrase}
