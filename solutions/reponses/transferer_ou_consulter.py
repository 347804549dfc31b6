# %% faux="le traducteur lit toute la conversation"
def creer_accueil(modele, tuteur, traducteur):
    return Agent(name="accueil", model=modele, sub_agents=[tuteur, traducteur])


# %% faux="c'est `accueil` qui répond"
def creer_accueil(modele, tuteur, traducteur):
    return Agent(name="accueil", model=modele, tools=[AgentTool(tuteur), AgentTool(traducteur)])


# %% faux="aucun moyen de joindre le traducteur"
def creer_accueil(modele, tuteur, traducteur):
    return Agent(name="accueil", model=modele, sub_agents=[tuteur])


# %% faux="sans que l'accueil reprenne la parole"
def creer_accueil(modele, tuteur, traducteur):
    return Agent(
        name="accueil",
        model=modele,
        sub_agents=[tuteur],
        tools=[AgentTool(traducteur, skip_summarization=True)],
    )


# %% faux="c'est `accueil` qui répond"
def creer_accueil(modele, tuteur, traducteur):
    return Agent(
        name="accueil",
        model=modele,
        sub_agents=[tuteur],
        tools=[AgentTool(a) for a in (tuteur, traducteur)],
    )


# %% juste="des copies, et l'outil ajouté après coup"
def creer_accueil(modele, tuteur, traducteur):
    agent = Agent(name="accueil", model=modele, sub_agents=[tuteur.clone()])
    agent.tools.append(AgentTool(agent=traducteur.clone()))
    return agent


# %% [markdown] equivalent="l'énoncé ne demande pas de consigne"
# ⟦instruction="Passe la main au … traduire par le traducteur.", → ⟧sub_agents=[tuteur],
# instruction="⟦Passe la main au tuteur pour r…is traduire par le traducteur. → ⟧",
