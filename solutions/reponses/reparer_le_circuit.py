# %% faux="a remplacé `donnees_reputation`"
def conclure(callback_context):
    etat = callback_context.state
    etat["recommandation"] = RECOMMANDATIONS[etat["score_risque"]["niveau"]]


def creer_circuit(modele):
    lecteur = Agent(name="lecteur", model=modele, output_key="donnees_reputation")
    redacteur = Agent(name="redacteur", model=modele, output_key="note_risque")
    etapes = [lecteur, ScoreurRisque(name="scoreur"), redacteur]
    return SequentialAgent(name="circuit", sub_agents=etapes, after_agent_callback=conclure)


# %% faux="ne peut pas réécrire"
def ajuster(niveau: str, tool_context: ToolContext) -> dict:
    tool_context.state["score_risque"] = tool_context.state["score_risque"] | {"niveau": niveau}
    return {"statut": "ajusté"}


def conclure(callback_context):
    etat = callback_context.state
    etat["recommandation"] = RECOMMANDATIONS[etat["score_risque"]["niveau"]]


def creer_circuit(modele):
    lecteur = Agent(name="lecteur", model=modele, tools=[lire_dossier])
    redacteur = Agent(name="redacteur", model=modele, tools=[ajuster], output_key="note_risque")
    etapes = [lecteur, ScoreurRisque(name="scoreur"), redacteur]
    return SequentialAgent(name="circuit", sub_agents=etapes, after_agent_callback=conclure)


# %% faux="`recommandation` vaut `'RETENIR'`"
def conclure(callback_context):
    etat = callback_context.state
    etat["recommandation"] = etat["note_risque"].split()[-1]


def creer_circuit(modele):
    lecteur = Agent(name="lecteur", model=modele, tools=[lire_dossier])
    redacteur = Agent(name="redacteur", model=modele, output_key="note_risque")
    etapes = [lecteur, ScoreurRisque(name="scoreur"), redacteur]
    return SequentialAgent(name="circuit", sub_agents=etapes, after_agent_callback=conclure)


# %% faux="ne contient plus la note"
def conclure(callback_context):
    etat = callback_context.state
    etat["recommandation"] = RECOMMANDATIONS[etat["score_risque"]["niveau"]]


def creer_circuit(modele):
    lecteur = Agent(name="lecteur", model=modele, tools=[lire_dossier])
    redacteur = Agent(name="redacteur", model=modele, output_key="note_risque")
    etapes = [lecteur, ScoreurRisque(name="scoreur")]
    return SequentialAgent(name="circuit", sub_agents=etapes, after_agent_callback=conclure)


# %% juste="conclut dans un callback"
def conclure(callback_context):
    etat = callback_context.state
    etat["recommandation"] = RECOMMANDATIONS[etat["score_risque"]["niveau"]]


def creer_circuit(modele):
    lecteur = Agent(name="lecteur", model=modele, tools=[lire_dossier])
    redacteur = Agent(name="redacteur", model=modele, output_key="note_risque")
    etapes = [lecteur, ScoreurRisque(name="scoreur"), redacteur]
    return SequentialAgent(name="circuit", sub_agents=etapes, after_agent_callback=conclure)
