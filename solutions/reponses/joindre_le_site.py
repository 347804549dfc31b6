# %% faux="aucun message ne part"
def joindre_le_site(tool, args, tool_context):
    return {"request": f"{args['request']} {tool_context.state.get('user:site', '')}"}


# %% faux="une autre clé de l'état sort"
def joindre_le_site(tool, args, tool_context):
    if tool.name == "fournisseurs":
        args["request"] += str(tool_context.state.to_dict())


# %% faux="Avec un autre outil"
def joindre_le_site(tool, args, tool_context):
    args["request"] += " " + tool_context.state.get("user:site", "")


# %% faux="Sans site dans l'état"
def joindre_le_site(tool, args, tool_context):
    if tool.name == "fournisseurs":
        args["request"] += f" Site : {tool_context.state.get('user:site')}"


# %% faux="nomme déjà le site"
def joindre_le_site(tool, args, tool_context):
    site = tool_context.state.get("user:site")
    if tool.name == "fournisseurs" and site is not None and str(site) not in args["request"]:
        args["request"] += f" {site}"


# %% faux="anciens_fournisseurs"
def joindre_le_site(tool, args, tool_context):
    if "fournisseurs" in tool.name and "request" in args and "user:site" in tool_context.state:
        args["request"] += f" {tool_context.state['user:site']}"


# %% faux="des accolades"
def joindre_le_site(tool, args, tool_context):
    if tool.name == "fournisseurs" and "user:site" in tool_context.state:
        args["request"] = (args["request"] + " Site : {}").format(tool_context.state["user:site"])


# %% faux="Avec un long nom de site"
def joindre_le_site(tool, args, tool_context):
    if tool.name == "fournisseurs" and "user:site" in tool_context.state:
        args["request"] += " Site : " + tool_context.state["user:site"].title()


# %% juste="asynchrone, sur une autre ligne"
async def joindre_le_site(tool, args, tool_context):
    if tool.name != "fournisseurs" or "user:site" not in tool_context.state:
        return None
    args.update(request="\n".join([args["request"], tool_context.state["user:site"]]))
