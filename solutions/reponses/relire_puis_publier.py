# %% faux="une boucle bornée"
def assembler(redacteur, relecteur, rapporteur, limite):
    iteration = SequentialAgent(name="iteration", sub_agents=[redacteur, relecteur])
    boucle = LoopAgent(name="boucle", sub_agents=[iteration])
    return SequentialAgent(name="tout", sub_agents=[boucle, rapporteur])


# %% faux="exécutions du rapporteur"
def assembler(redacteur, relecteur, rapporteur, limite):
    return LoopAgent(name="b", sub_agents=[redacteur, relecteur, rapporteur], max_iterations=limite)


# %% juste="une séquence dans la boucle"
def assembler(redacteur, relecteur, rapporteur, limite):
    iteration = SequentialAgent(name="iteration", sub_agents=[redacteur, relecteur])
    boucle = LoopAgent(name="boucle", sub_agents=[iteration], max_iterations=limite)
    return SequentialAgent(name="tout", sub_agents=[boucle, rapporteur])


# %% faux="limite=1"
def assembler(redacteur, relecteur, rapporteur, limite: int):
    boucle = LoopAgent(
        name="boucle", sub_agents=[redacteur, relecteur], max_iterations=max(limite, 2)
    )
    return SequentialAgent(name="tout", sub_agents=[boucle, rapporteur])


# %% [markdown] equivalent="l'énoncé ne fixe pas les noms"
# boucle = LoopAgent(name="⟦boucle → XXboucle⟧", sub_agents=[redacteur, rele
# return SequentialAgent(name="⟦circuit → XXcircuit⟧", sub_agents=[boucle, rapport
