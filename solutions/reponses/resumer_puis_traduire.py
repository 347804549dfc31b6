# %% faux="ne contient pas le résumé"
def creer_chaine(modele):
    a = Agent(name="a", model=modele, instruction="Résume.", output_key="resume")
    b = Agent(name="b", model=modele, instruction="Translate: resume", output_key="traduction")
    return SequentialAgent(name="chaine", sub_agents=[a, b])


# %% faux="la clé `traduction` vaut"
def creer_chaine(modele):
    a = Agent(name="a", model=modele, instruction="Résume.", output_key="resume")
    b = Agent(name="b", model=modele, instruction="Translate: {resume?}")
    return SequentialAgent(name="chaine", sub_agents=[a, b])


# %% faux="la clé `resume` vaut"
def creer_chaine(modele):
    a = Agent(name="a", model=modele, instruction="Résume.", output_key="resume")
    b = Agent(name="b", model=modele, instruction="Translate: {resume?}", output_key="traduction")
    return SequentialAgent(name="chaine", sub_agents=[b, a])


# %% faux="et non `MODELE`"
def creer_chaine(modele):
    a = Agent(name="a", model=MODELE, instruction="Résume.", output_key="resume")
    b = Agent(name="b", model=MODELE, instruction="Translate: {resume}", output_key="traduction")
    return SequentialAgent(name="chaine", sub_agents=[a, b])


# %% juste="avec une clé facultative"
def creer_chaine(modele):
    a = Agent(name="a", model=modele, instruction="Résume.", output_key="resume")
    b = Agent(name="b", model=modele, instruction="Translate: {resume?}", output_key="traduction")
    return SequentialAgent(name="chaine", sub_agents=[a, b])
