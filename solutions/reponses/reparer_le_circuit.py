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


# %% [markdown] equivalent="l'énoncé ne demande pas de renseigner l'auteur, le tour ni la branche"
# yield Event(⟦author=self.name, → ⟧actions=EventActions(state_del


# %% [markdown] equivalent="l'énoncé ne demande rien au lecteur, dont personne ne lit le résumé"
# output_key=⟦"resume_reputation" → None⟧,
# ⟦model=modele, → ⟧instruction="Appelle lire_doss
# ⟦output_key="resume_reputation", → ⟧)
# output_key="⟦resume_reputation → XXresume_reputation⟧",
# etapes = [⟦lecteur, → ⟧ScoreurRisque(name="scoreur"),


# %% [markdown] equivalent="ni les consignes ni `lire_dossier` ne touchent à la décision"
# ⟦instruction="Appelle lire_doss… puis résume les actualités.", → ⟧tools=[lire_dossier],
# ⟦tools=[lire_dossier], → ⟧output_key="resume_reputation"
# instruction="⟦Appelle lire_dossier, puis résume les actualités. → ⟧",
# ⟦instruction="Rédige la note de…sque. Score : {score_risque}", → ⟧tools=[lire_dossier],
# ⟦tools=[lire_dossier], → ⟧output_key="note_risque",
# instruction="⟦Rédige la note de risque. Score : {score_risque} → ⟧",


# %% [markdown] equivalent="l'énoncé ne fixe pas les noms"
# name="⟦lecteur → XXlecteur⟧",
# name="⟦redacteur → XXredacteur⟧",
# [lecteur, ScoreurRisque(name="⟦scoreur → XXscoreur⟧"), redacteur, Conclusion(name
# , redacteur, Conclusion(name="⟦conclusion → XXconclusion⟧")]
# return SequentialAgent(name="⟦circuit → XXcircuit⟧", sub_agents=etapes)


# %% faux="une note vide"
class Conclusion(BaseAgent):
    async def _run_async_impl(self, ctx: InvocationContext):
        etat = ctx.session.state
        if not etat.get("note_risque"):
            return
        choix = RECOMMANDATIONS[etat["score_risque"]["niveau"]]
        yield Event(author=self.name, actions=EventActions(state_delta={"recommandation": choix}))


def creer_circuit(modele: BaseLlm) -> SequentialAgent:
    lecteur = Agent(
        name="lecteur",
        model=modele,
        instruction="Appelle lire_dossier, puis résume les actualités.",
        tools=[lire_dossier],
        output_key="resume_reputation",
    )
    redacteur = Agent(
        name="redacteur",
        model=modele,
        instruction="Rédige la note de risque. Score : {score_risque}",
        tools=[lire_dossier],
        output_key="note_risque",
    )
    etapes = [lecteur, ScoreurRisque(name="scoreur"), redacteur, Conclusion(name="conclusion")]
    return SequentialAgent(name="circuit", sub_agents=etapes)
