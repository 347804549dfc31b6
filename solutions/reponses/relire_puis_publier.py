# %% faux="une boucle bornée"
def assembler(redacteur, relecteur, rapporteur, limite):
    passage = SequentialAgent(name="passage", sub_agents=[redacteur, relecteur])
    boucle = LoopAgent(name="boucle", sub_agents=[passage])
    return SequentialAgent(name="tout", sub_agents=[boucle, rapporteur])


# %% faux="exécutions du rapporteur"
def assembler(redacteur, relecteur, rapporteur, limite):
    return LoopAgent(name="b", sub_agents=[redacteur, relecteur, rapporteur], max_iterations=limite)


# %% juste="une séquence dans la boucle"
def assembler(redacteur, relecteur, rapporteur, limite):
    passage = SequentialAgent(name="passage", sub_agents=[redacteur, relecteur])
    boucle = LoopAgent(name="boucle", sub_agents=[passage], max_iterations=limite)
    return SequentialAgent(name="tout", sub_agents=[boucle, rapporteur])
