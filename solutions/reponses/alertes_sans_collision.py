# %% faux="une clé `alertes_"
def signaler(alerte: str, tool_context: ToolContext) -> dict:
    cle = "alertes"
    liste = list(tool_context.state.get(cle) or [])
    liste.append(alerte)
    tool_context.state[cle] = liste
    return {"alertes": liste}


# %% faux="en signale deux"
def signaler(alerte: str, tool_context: ToolContext) -> dict:
    cle = "alertes_" + tool_context.agent_name
    liste = []
    liste.append(alerte)
    tool_context.state[cle] = liste
    return {"alertes": liste}


# %% juste="par une copie"
def signaler(alerte: str, tool_context: ToolContext) -> dict:
    cle = "alertes_" + tool_context.agent_name
    liste = list(tool_context.state.get(cle) or [])
    liste.append(alerte)
    tool_context.state[cle] = liste
    return {"alertes": liste}
