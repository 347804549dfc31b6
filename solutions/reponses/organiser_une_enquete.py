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


# %% [markdown] equivalent="le nom des agents est libre"
# ciete = SequentialAgent(name="⟦societe → XXsociete⟧", sub_agents=[registre, dirig
# ollecte = ParallelAgent(name="⟦collecte → XXcollecte⟧", sub_agents=[societe, presse
# return SequentialAgent(name="⟦enquete → XXenquete⟧", sub_agents=[collecte, synth
