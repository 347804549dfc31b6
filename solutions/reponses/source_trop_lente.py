# %% faux="au-delà de `DELAI`"
import asyncio


async def consulter_banque(tool_context: ToolContext) -> dict:
    try:
        async with asyncio.timeout(None):
            reponse = await interroger_banque(tool_context.state["fournisseur"])
    except OSError as erreur:
        tool_context.state["donnees_banque"] = None
        return {"erreur": repr(erreur)}
    tool_context.state["donnees_banque"] = reponse
    return {"banque": reponse}


# %% faux="vaut encore"
import asyncio


async def consulter_banque(tool_context: ToolContext) -> dict:
    try:
        async with asyncio.timeout(DELAI):
            reponse = await interroger_banque(tool_context.state["fournisseur"])
    except OSError as erreur:
        return {"erreur": repr(erreur)}
    tool_context.state["donnees_banque"] = reponse
    return {"banque": reponse}


# %% faux="lève ConnectionError"
import asyncio


async def consulter_banque(tool_context: ToolContext) -> dict:
    try:
        async with asyncio.timeout(DELAI):
            reponse = await interroger_banque(tool_context.state["fournisseur"])
    except TimeoutError as erreur:
        tool_context.state["donnees_banque"] = None
        return {"erreur": repr(erreur)}
    tool_context.state["donnees_banque"] = reponse
    return {"banque": reponse}


# %% faux="un champ `erreur` non vide"
import asyncio


async def consulter_banque(tool_context: ToolContext) -> dict:
    etat = tool_context.state
    etat["donnees_banque"] = None
    try:
        reponse = await asyncio.wait_for(interroger_banque(etat["fournisseur"]), DELAI)
    except (TimeoutError, ConnectionError) as erreur:
        return {"erreur": str(erreur)}
    etat["donnees_banque"] = reponse
    return {"banque": reponse}


# %% juste="avec asyncio.timeout"
import asyncio


async def consulter_banque(tool_context: ToolContext) -> dict:
    try:
        async with asyncio.timeout(DELAI):
            reponse = await interroger_banque(tool_context.state["fournisseur"])
    except OSError as erreur:
        tool_context.state["donnees_banque"] = None
        return {"erreur": repr(erreur)}
    tool_context.state["donnees_banque"] = reponse
    return {"banque": reponse}
