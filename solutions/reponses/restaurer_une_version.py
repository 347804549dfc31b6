# %% faux="Avec la version 0"
async def restaurer(nom: str, version: int, tool_context: ToolContext) -> dict:
    partie = await tool_context.load_artifact(nom, version=version or None)
    if partie is None:
        return {"erreur": "Introuvable."}
    return {"version": await tool_context.save_artifact(nom, partie)}


# %% faux="annonce la version"
async def restaurer(nom: str, version: int, tool_context: ToolContext) -> dict:
    partie = await tool_context.load_artifact(nom, version=version)
    if partie is None:
        return {"erreur": "Introuvable."}
    await tool_context.save_artifact(nom, partie)
    return {"version": version}


# %% faux="seules 0 et 1 existent"
async def restaurer(nom: str, version: int, tool_context: ToolContext) -> dict:
    partie = await tool_context.load_artifact(nom, version) or await tool_context.load_artifact(nom)
    if partie is None:
        return {"erreur": "Introuvable."}
    return {"version": await tool_context.save_artifact(nom, partie)}


# %% faux="une partie de texte"
async def restaurer(nom: str, version: int, tool_context: ToolContext) -> dict:
    partie = await tool_context.load_artifact(nom, version)
    if partie is None or partie.inline_data is None:
        return {"erreur": "Introuvable."}
    return {"version": await tool_context.save_artifact(nom, partie)}


# %% juste="consulte d'abord la liste des fichiers et la fiche de la version"
async def restaurer(nom: str, version: int, tool_context: ToolContext) -> dict:
    if nom not in await tool_context.list_artifacts():
        return {"erreur": f"{nom} est inconnu."}
    if version < 0 or version > (await tool_context.get_artifact_version(nom)).version:
        return {"erreur": f"{nom} n'a pas de version {version}."}
    copie = (await tool_context.load_artifact(nom, version)).model_copy(deep=True)
    return {"version": await tool_context.save_artifact(filename=nom, artifact=copie)}


# %% faux="déjà le même contenu"
async def restaurer(nom: str, version: int, tool_context: ToolContext) -> dict:
    partie = await tool_context.load_artifact(nom, version)
    if partie is None:
        return {"erreur": "Introuvable."}
    derniere = await tool_context.get_artifact_version(nom)
    if derniere.version != version and partie == await tool_context.load_artifact(nom):
        return {"version": derniere.version}
    return {"version": await tool_context.save_artifact(nom, partie)}


# %% faux="sans ses octets"
async def restaurer(nom: str, version: int, tool_context: ToolContext) -> dict:
    partie = await tool_context.load_artifact(nom, version)
    if partie is None:
        return {"erreur": "Introuvable."}
    copie = types.Part(text=partie.text, inline_data=partie.inline_data)
    return {"version": await tool_context.save_artifact(nom, copie)}
