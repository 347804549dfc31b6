# %% faux="`dirigeants` attend `presse`"
def organiser(registre, dirigeants, presse, synthese):
    return SequentialAgent(
        name="tout",
        sub_agents=[ParallelAgent(name="p", sub_agents=[registre, presse]), dirigeants, synthese],
    )


# %% faux="`presse` attend `registre`"
def organiser(registre, dirigeants, presse, synthese):
    return SequentialAgent(
        name="tout",
        sub_agents=[registre, ParallelAgent(name="p", sub_agents=[dirigeants, presse]), synthese],
    )


# %% faux="commence avant la fin de `registre`"
def organiser(registre, dirigeants, presse, synthese):
    return SequentialAgent(
        name="tout",
        sub_agents=[ParallelAgent(name="p", sub_agents=[registre, dirigeants, presse]), synthese],
    )


# %% juste="la presse en premier"
def organiser(registre, dirigeants, presse, synthese):
    return SequentialAgent(
        name="tout",
        sub_agents=[
            ParallelAgent(
                name="p",
                sub_agents=[presse, SequentialAgent(name="s", sub_agents=[registre, dirigeants])],
            ),
            synthese,
        ],
    )
