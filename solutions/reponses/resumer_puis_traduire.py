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


# %% faux="le premier agent n'a pas de consigne"
def creer_chaine(modele):
    return SequentialAgent(
        name="chaine",
        sub_agents=[
            Agent(name="un", model=modele, output_key="resume"),
            Agent(
                name="deux",
                model=modele,
                instruction="Traduis en anglais : {resume}",
                output_key="traduction",
            ),
        ],
    )


# %% faux="lui demande de traduire"
def creer_chaine(modele):
    return SequentialAgent(
        name="chaine",
        sub_agents=[
            Agent(name="un", model=modele, instruction="Résume le message.", output_key="resume"),
            Agent(name="deux", model=modele, instruction="{resume}", output_key="traduction"),
        ],
    )


# %% faux="Avec un autre modèle"
_cache = []


def _creer(modele):
    return SequentialAgent(
        name="chaine",
        sub_agents=[
            Agent(name="un", model=modele, instruction="Résume le message.", output_key="resume"),
            Agent(
                name="deux",
                model=modele,
                instruction="Traduis en anglais : {resume}",
                output_key="traduction",
            ),
        ],
    )


def creer_chaine(modele):
    if not _cache:
        _cache.append(_creer(modele))
    return _cache[0]


# %% juste="sans historique, et par une périphrase"
def creer_chaine(modele: BaseLlm) -> SequentialAgent:
    a = Agent(
        name="a",
        model=modele,
        instruction="Donne l'essentiel en dix mots.",
        output_key="resume",
        include_contents="none",
    )
    b = Agent(
        name="b",
        model=modele,
        instruction="{resume?}\n\nRécris ce texte dans la langue de Shakespeare.",
        output_key="traduction",
        include_contents="none",
    )
    return SequentialAgent(name="chaine", sub_agents=[a, b])


# %% [markdown] equivalent="le nom des agents est libre"
# name="⟦resumeur → XXresumeur⟧", model=modele, instruction="
# name="⟦traducteur → XXtraducteur⟧",
# return SequentialAgent(name="⟦chaine → XXchaine⟧", sub_agents=[resumeur, tradu
