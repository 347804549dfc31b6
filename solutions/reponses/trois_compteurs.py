# %% faux="Puis au premier indice de Noé"
def compter_indice(tool_context: ToolContext) -> dict:
    cles = {"seance": "a", "eleve": "user:b", "ecole": "user:c"}
    tool_context.state.update({cle: tool_context.state.get(cle, 0) + 1 for cle in cles.values()})
    return {nom: tool_context.state[cle] for nom, cle in cles.items()}


# %% faux="dans la première session de Camille"
def compter_indice(tool_context: ToolContext) -> dict:
    cles = {"seance": "temp:a", "eleve": "user:b", "ecole": "app:c"}
    tool_context.state.update({cle: tool_context.state.get(cle, 0) + 1 for cle in cles.values()})
    return {nom: tool_context.state[cle] for nom, cle in cles.items()}


# %% juste="d'autres clés, sans boucle"
def compter_indice(tool_context: ToolContext) -> dict:
    etat = tool_context.state
    etat["n"] = seance = etat.get("n", 0) + 1
    etat["user:n"] = eleve = etat.get("user:n", 0) + 1
    etat["app:n"] = ecole = etat.get("app:n", 0) + 1
    return dict(ecole=ecole, eleve=eleve, seance=seance)


# %% faux="Un compteur rangé hors de l'état"
ECOLE = 0


def compter_indice(tool_context: ToolContext) -> dict:
    global ECOLE
    ECOLE += 1
    etat = tool_context.state
    etat["n"], etat["user:n"] = etat.get("n", 0) + 1, etat.get("user:n", 0) + 1
    return {"seance": etat["n"], "eleve": etat["user:n"], "ecole": ECOLE}


# %% faux="deux indices dans le même tour"
def compter_indice(tool_context: ToolContext) -> dict:
    """Compte."""
    e = tool_context.state
    if not e.get("temp:vu"):
        e["temp:vu"] = True
        for c in ("n", "user:n", "app:n"):
            e[c] = e.get(c, 0) + 1
    return {"seance": e["n"], "eleve": e["user:n"], "ecole": e["app:n"]}


# %% faux="ou dans l'historique"
def compter_indice(tool_context):
    etat = tool_context.state
    for cle in ("user:n", "app:n"):
        etat[cle] = etat.get(cle, 0) + 1
    appels = [a.id for e in tool_context.session.events for a in e.get_function_calls()]
    seance = appels.index(tool_context.function_call_id) + 1
    return {"seance": seance, "eleve": etat["user:n"], "ecole": etat["app:n"]}


# %% [markdown] equivalent="le nom des clés est libre"
# cles = {"seance": "⟦indices → XXindices⟧", "eleve": "user:indices", "e
