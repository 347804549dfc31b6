"""Un tuteur qui s'adapte : le modèle mène la conversation, le code tient les comptes."""

from google.adk.agents import Agent
from google.adk.tools import ToolContext

from atelier import choisir_modele

from .encadrement import mener_la_seance, normaliser, recevoir

MODELE = choisir_modele(regles=["tuteur"])

LIBELLES = {1: "débutant", 2: "élémentaire", 3: "intermédiaire", 4: "avancé", 5: "expert"}


def ajuster_niveau(niveau: int, serie: list[bool]) -> tuple[int, list[bool]]:
    """Le niveau et la série à retenir ; `serie` se termine par la réponse qui vient d'arriver."""
    dernieres = list(serie[-2:])
    if dernieres == [True, True] and niveau < 5:
        return niveau + 1, []
    if dernieres == [False, False] and niveau > 1:
        return niveau - 1, []
    return niveau, dernieres


def fiche_vierge() -> dict:
    return {"niveau": 2, "serie": [], "bonnes": 0, "total": 0, "a_revoir": []}


def mettre_a_jour(fiche: dict, notion: str, correcte: bool) -> dict:
    """La fiche après une réponse. Celle qu'on reçoit n'est pas modifiée."""
    niveau, serie = ajuster_niveau(fiche["niveau"], [*fiche["serie"], correcte])
    autres = [n for n in fiche["a_revoir"] if normaliser(n) != normaliser(notion)]
    return {
        "niveau": niveau,
        "serie": serie,
        "bonnes": fiche["bonnes"] + correcte,
        "total": fiche["total"] + 1,
        "a_revoir": autres if correcte else [*autres, notion.strip()][-5:],
    }


def resumer(avant: dict, apres: dict) -> dict:
    """Ce que le modèle doit savoir pour commenter une réponse."""
    return {
        "niveau": apres["niveau"],
        "libelle": LIBELLES[apres["niveau"]],
        "changement": {1: "hausse", -1: "baisse"}.get(apres["niveau"] - avant["niveau"]),
        "score": f"{apres['bonnes']}/{apres['total']}",
    }


def definir_niveau(theme: str, niveau: int, tool_context: ToolContext) -> dict:
    """Fixe le niveau de l'élève sur un thème, après les deux questions de placement.

    Args:
        theme: Le thème travaillé, par exemple « python ».
        niveau: De 1 (débutant) à 5 (expert).
    """
    if type(niveau) is not int or niveau not in LIBELLES:
        return {"erreur": f"Niveau {niveau!r} refusé : donne un entier de 1 à 5."}
    if not isinstance(theme, str) or not (cle := normaliser(theme)):
        return {"erreur": "Thème refusé : donne son nom, par exemple « python »."}
    progression = tool_context.state.get("user:progression", {})
    fiche = progression.get(cle, fiche_vierge()) | {"niveau": niveau, "serie": []}
    tool_context.state["user:progression"] = progression | {cle: fiche}
    return {"theme": cle, "niveau": niveau, "libelle": LIBELLES[niveau]}


def enregistrer_reponse(theme: str, notion: str, correcte: bool, tool_context: ToolContext) -> dict:
    """Enregistre une réponse de l'élève et renvoie son niveau. À appeler après chaque réponse.

    Args:
        theme: Le thème travaillé, par exemple « python ».
        notion: La notion sur laquelle portait la question, en quelques mots.
        correcte: Vrai si la réponse de l'élève est juste.
    """
    textes = all(isinstance(t, str) and t.strip() for t in (theme, notion))
    if not textes or not isinstance(correcte, bool):
        return {"erreur": "Donne un thème, une notion, et true ou false pour correcte."}
    progression = tool_context.state.get("user:progression", {})
    avant = progression.get(normaliser(theme), fiche_vierge())
    apres = mettre_a_jour(avant, notion, correcte)
    tool_context.state["user:progression"] = progression | {normaliser(theme): apres}
    return resumer(avant, apres)


INSTRUCTION = """Tu es un tuteur patient. Tu parles français et tu vouvoies l'élève.

Sa progression, thème par thème (rien s'il est nouveau) : {user:progression?}

- Accueille un élève connu en lui rappelant son niveau et ses notions à revoir.
- Pour un thème absent de sa progression, pose deux questions de placement, l'une après
  l'autre, puis appelle definir_niveau.
- Ensuite, pose une seule question à la fois, à son niveau, en commençant par les notions à revoir.
- Après chaque réponse, appelle enregistrer_reponse, puis corrige en une phrase.
- Si l'outil signale un changement de niveau, annonce-le. Ne calcule jamais le niveau toi-même.
- Ne donne jamais la réponse avant que l'élève ait essayé.
"""

tuteur_libre = Agent(
    name="tuteur",
    model=MODELE,
    description="Fait réviser un thème, au niveau de l'élève.",
    instruction=INSTRUCTION,
    tools=[definir_niveau, enregistrer_reponse],
)

root_agent = tuteur_libre.clone(
    {"before_model_callback": mener_la_seance, "after_model_callback": recevoir}
)
