# %% faux="la route a-t-elle une arête"
from google.adk.workflow import DEFAULT_ROUTE


def creer_tri(commander, enqueter, refuser):
    def choisir(ctx):
        return Event(route=(ctx.state.get("score_risque") or {}).get("niveau", "inconnu"))

    routes = {"faible": commander, "élevé": refuser, "moyen": enqueter}
    return Workflow(name="tri", edges=[(START, choisir, routes)])


# %% faux="votre graphe exécute `['commander']`"
from google.adk.workflow import DEFAULT_ROUTE


def creer_tri(commander, enqueter, refuser):
    def choisir(ctx):
        return Event(route=(ctx.state.get("score_risque") or {}).get("niveau", "faible"))

    routes = {"faible": commander, "élevé": refuser, DEFAULT_ROUTE: enqueter}
    return Workflow(name="tri", edges=[(START, choisir, routes)])


# %% faux="aucun événement ne porte de `route`"
def creer_tri(commander, enqueter, refuser):
    def choisir(score_risque: dict | None = None):
        return score_risque["niveau"] if score_risque else "moyen"

    routes = {"faible": commander, "moyen": enqueter, "élevé": refuser}
    return Workflow(name="tri", edges=[(START, choisir, routes)])


# %% juste="avec une route par défaut"
from google.adk.workflow import DEFAULT_ROUTE


def creer_tri(commander, enqueter, refuser):
    def choisir(ctx):
        return Event(route=(ctx.state.get("score_risque") or {}).get("niveau", "inconnu"))

    routes = {"faible": commander, "élevé": refuser, DEFAULT_ROUTE: enqueter}
    return Workflow(name="tri", edges=[(START, choisir, routes)])


# %% faux="Avec un score de 0"
def creer_tri(commander, enqueter, refuser):
    def choisir(score_risque: dict | None = None):
        return Event(
            route=score_risque["niveau"]
            if score_risque and score_risque.get("score") != 0
            else "moyen"
        )

    return Workflow(
        name="tri",
        edges=[
            (START, choisir),
            (choisir, {"faible": commander, "moyen": enqueter, "élevé": refuser}),
        ],
    )


# %% faux="dans la même session"
def creer_tri(commander, enqueter, refuser):
    vu = {}

    def choisir(score_risque: dict | None = None):
        return Event(route=vu.setdefault("n", score_risque["niveau"] if score_risque else "moyen"))

    return Workflow(
        name="tri",
        edges=[
            (START, choisir),
            (choisir, {"faible": commander, "moyen": enqueter, "élevé": refuser}),
        ],
    )


# %% [markdown] equivalent="l'énoncé ne fixe pas les noms"
# return Workflow(name="⟦tri → XXtri⟧", edges=[(START, aiguiller),
