# %% faux="vient de l'agent"
def en_attente(evenements):
    repondus = {r.id for e in evenements for r in e.get_function_responses()}
    appels = [(e, a) for e in evenements for a in e.get_function_calls() if a.id not in repondus]
    return [a for e, a in appels if a.id in (e.long_running_tool_ids or ())]


# %% faux="TypeError"
def en_attente(evenements):
    repondus = {r.id for e in evenements if e.author == "user" for r in e.get_function_responses()}
    appels = [(e, a) for e in evenements for a in e.get_function_calls() if a.id not in repondus]
    return [a for e, a in appels if a.id in e.long_running_tool_ids]


# %% faux="dans le même événement"
def en_attente(evenements):
    repondus = {r.id for e in evenements if e.author == "user" for r in e.get_function_responses()}
    appels = [(e, a) for e in evenements for a in e.get_function_calls() if a.id not in repondus]
    return [a for e, a in appels if e.long_running_tool_ids]


# %% faux="dans le même événement"
def en_attente(evenements):
    repondus = {r.id for e in evenements if e.author == "user" for r in e.get_function_responses()}
    appels = [(e, a) for e in evenements for a in e.get_function_calls() if a.id not in repondus]
    return [a for e, a in appels if a.name == "adk_request_confirmation"]


# %% faux="une liste de `FunctionCall`"
def en_attente(evenements):
    repondus = {r.id for e in evenements if e.author == "user" for r in e.get_function_responses()}
    appels = [(e, a) for e in evenements for a in e.get_function_calls() if a.id not in repondus]
    return [a.id for e, a in appels if a.id in (e.long_running_tool_ids or ())]


# %% faux="deux questions sur quatre"
def en_attente(evenements):
    repondus = {
        r.id for e in evenements if e.author == "user" for r in e.get_function_responses()[:1]
    }
    appels = [(e, a) for e in evenements for a in e.get_function_calls() if a.id not in repondus]
    return [a for e, a in appels if a.id in (e.long_running_tool_ids or ())]


# %% juste="en un seul parcours"
def en_attente(evenements):
    ouverts = {}
    for evenement in evenements:
        for question in evenement.get_function_calls():
            if question.id in (evenement.long_running_tool_ids or []):
                ouverts[question.id] = question.model_copy()
        if evenement.author == "user":
            for retour in evenement.get_function_responses():
                ouverts.pop(retour.id, None)
    return list(ouverts.values())
