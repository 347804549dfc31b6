# %% faux="sous une clé `app:`, votre test passe"
async def verifier_memoire(outil):
    script = ModeleScripte([appel("definir_niveau", theme="sql", niveau=4), "Noté."])
    trace = await Conversation(Agent(name="a", model=script, tools=[outil])).dire("Go")
    assert trace.etat["user:progression"]["sql"]["niveau"] == 4


# %% faux="Il manque sans doute un `await`"
async def verifier_memoire(outil):
    script = ModeleScripte([appel("definir_niveau", theme="sql", niveau=4), "Noté."])
    conversation = Conversation(Agent(name="a", model=script, tools=[outil]))
    conversation.dire("Go")
    assert (await conversation.session()).state


# %% juste="par des conversations"
async def verifier_memoire(outil):
    service = InMemorySessionService()

    async def etat(eleve, *script):
        agent = Agent(name="a", model=ModeleScripte([*script, "Oui."]), tools=[outil])
        return (await Conversation(agent, utilisateur=eleve, service=service).dire("Go")).etat

    await etat("a", appel(outil.__name__, theme="Python", niveau=2))
    assert (await etat("a"))["user:progression"]["python"]["niveau"] == 2
    assert not await etat("b")


# %% faux="0 cas sur 1"
async def verifier_memoire(outil):
    session = await InMemorySessionService().create_session(app_name="ecole", user_id="camille")
    assert session.state["user:progression"]


# %% faux="que dans la session en cours, votre test passe"
async def verifier_memoire(outil):
    service = InMemorySessionService()
    script = ModeleScripte([appel("definir_niveau", theme="sql", niveau=4), "Noté."])
    agent = Agent(name="a", model=script, tools=[outil])
    trace = await Conversation(agent, service=service).dire("Go")
    assert trace.etat["user:progression"]["sql"]["niveau"] == 4
    assert (await service.create_session(app_name="atelier", user_id="noe")).state == {}


# %% [markdown] equivalent="les noms sont libres, et un script ne lit pas le message"
# agent = Agent(name="⟦essai → XXessai⟧", model=script, tools=[outil]
# mille", service=service).dire(⟦"Place-moi." → None⟧)
# ille", service=service).dire("⟦Place → XXPlace⟧-moi.")
# (app_name="atelier", user_id="⟦noe → XXnoe⟧")
