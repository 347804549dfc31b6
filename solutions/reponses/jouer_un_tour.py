# %% faux="votre fonction renvoie `'Je cherche.'`"
async def demander(runner, user_id, session_id, texte):
    message = types.UserContent(texte)
    async for e in runner.run_async(user_id=user_id, session_id=session_id, new_message=message):
        if e.content.parts[0].text:
            return e.content.parts[0].text
    raise RuntimeError


# %% faux="`async for`"
async def demander(runner, user_id, session_id, texte):
    message = types.UserContent(texte)
    for e in runner.run_async(user_id=user_id, session_id=session_id, new_message=message):
        return e.content.parts[0].text


# %% faux="puis n'écrit rien"
async def demander(runner, user_id, session_id, texte):
    message = types.UserContent(texte)
    async for e in runner.run_async(user_id=user_id, session_id=session_id, new_message=message):
        if e.is_final_response():
            return e.content.parts[0].text


# %% juste="sort dès la réponse finale"
async def demander(runner, user_id, session_id, texte):
    message = types.UserContent(texte)
    async for e in runner.run_async(user_id=user_id, session_id=session_id, new_message=message):
        if e.is_final_response() and e.content and e.content.parts:
            return e.content.parts[0].text
    raise RuntimeError("Pas de réponse.")
