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


# %% faux="arrive en trois parties"
async def demander(runner, user_id, session_id, texte):
    message = types.UserContent(texte)
    async for e in runner.run_async(user_id=user_id, session_id=session_id, new_message=message):
        if e.is_final_response() and e.content and e.content.parts:
            return e.content.parts[0].text
    raise RuntimeError("Pas de réponse.")


# %% juste="sort dès la réponse finale"
async def demander(runner, user_id, session_id, texte):
    message = types.UserContent(texte)
    async for e in runner.run_async(user_id=user_id, session_id=session_id, new_message=message):
        if e.is_final_response() and e.content and e.content.parts:
            return "".join(partie.text for partie in e.content.parts if partie.text)
    raise RuntimeError("Pas de réponse.")


# %% faux="Au second tour d'une session"
async def demander(runner, user_id, session_id, texte):
    message = types.Content(role="user", parts=[types.Part(text=texte)])
    message.parts[0].text = texte.splitlines()[0]
    final = None
    async for e in runner.run_async(user_id=user_id, session_id=session_id, new_message=message):
        if e.is_final_response():
            final = e
    if not final or not final.content or not final.content.parts:
        raise RuntimeError("muet")
    return "".join(p.text or "" for p in final.content.parts)


# %% faux="x = 1"
async def demander(runner: Runner, user_id: str, session_id: str, texte: str) -> str:
    message = types.Content(role="user", parts=[types.Part(text=texte)])
    flux = runner.run_async(user_id=user_id, session_id=session_id, new_message=message)
    async for e in flux:
        if e.is_final_response():
            final = e
    if not final.content or not final.content.parts:
        raise RuntimeError("Pas de réponse")
    return "".join(p.text or "" for p in final.content.parts).strip()


# %% faux="ont pour textes"
async def demander(runner: Runner, user_id: str, session_id: str, texte: str) -> str:
    message = types.Content(role="user", parts=[types.Part(text=texte)])
    flux = runner.run_async(user_id=user_id, session_id=session_id, new_message=message)
    async for e in flux:
        if e.is_final_response():
            final = e
    if not final.content or not final.content.parts:
        raise RuntimeError("Pas de réponse")
    return "".join(dict.fromkeys(p.text for p in final.content.parts if p.text))


# %% [markdown] equivalent="le Runner donne le rôle user à tout nouveau message"
# message = types.Content(role="⟦user → XXuser⟧", parts=[types.Part(text=text
# message = types.Content(role=⟦"user" → None⟧, parts=[types.Part(text=texte
# message = types.Content(⟦role="user", → ⟧parts=[types.Part(text=texte)]


# %% [markdown] equivalent="None dit aussi qu'il n'y a pas encore de réponse"
# reponse = ⟦"" → None⟧


# %% [markdown] equivalent="l'énoncé ne fixe pas le message de l'exception"
# raise RuntimeError(⟦"Le tour s'est terminé sans réponse." → None⟧)
# raise RuntimeError("⟦Le tour s'est terminé sans réponse. → ⟧")
