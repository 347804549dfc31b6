# %% faux="KeyError"
def refuser_la_coupe(tool, args, tool_context, tool_response):
    if tool_response["result_is_likely_truncated"]:
        return refuser("Ajoute LIMIT.")


# %% faux="un refus sans lignes"
def refuser_la_coupe(tool, args, tool_context, tool_response):
    if tool_response.get("result_is_likely_truncated"):
        return tool_response | refuser("Ajoute LIMIT.")


# %% faux="un message qui contient"
def refuser_la_coupe(tool, args, tool_context, tool_response):
    if tool_response.get("result_is_likely_truncated"):
        return refuser("Non.")


# %% faux="malgré un `LIMIT`"
def refuser_la_coupe(tool, args, tool_context, tool_response):
    if tool_response.get("result_is_likely_truncated") and "LIMIT" not in args.get("query", ""):
        return refuser("Résultat coupé : agrège, ou ajoute LIMIT.")
    return None


# %% juste="asynchrone, et qui renvoie le résultat intact"
async def refuser_la_coupe(tool, args, tool_context, tool_response):
    if "result_is_likely_truncated" not in tool_response:
        return tool_response
    return {"status": "ERROR", "error_details": "Trop de lignes : agrège."}


# %% [markdown] equivalent="`return` seul renvoie `None`"
# return⟦None → ⟧
