# %% faux="refusés par `controle_cout`"
def controle_budget(tool, args, tool_context):
    if tool.name == "execute_sql":
        total = sum(estimation["octets"] for estimation in tool_context.state["estimations"])
        if total > BUDGET:
            return refuser("Budget épuisé.")
        tool_context.state["octets_consommes"] = total


# %% faux="get_table_info"
def controle_budget(tool, args, tool_context):
    etat = tool_context.state
    total = etat.get("octets_consommes", 0) + etat["estimations"][-1]["octets"]
    if total > BUDGET:
        return refuser("Budget épuisé.")
    etat["octets_consommes"] = total


# %% faux="un cumul égal au budget"
def controle_budget(tool, args, tool_context):
    if tool.name == "execute_sql":
        etat = tool_context.state
        total = etat.get("octets_consommes", 0) + etat["estimations"][-1]["octets"]
        if total >= BUDGET:
            return refuser("Budget épuisé.")
        etat["octets_consommes"] = total


# %% juste="par le reste à dépenser"
def controle_budget(tool, args, tool_context):
    etat = tool_context.state
    cout = 0 if tool.name == "get_table_info" else etat["estimations"][-1]["octets"]
    if cout > 100_000_000 - etat.setdefault("octets_consommes", 0):
        return {"status": "ERROR", "error_details": "BUDGET dépassé"}
    etat["octets_consommes"] += cout
