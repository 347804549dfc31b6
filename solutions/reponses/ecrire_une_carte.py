# %% faux="la carte nomme un sous-agent"
def publier(agent, port):
    return to_a2a(agent, host="127.0.0.1", port=port)


# %% faux="l'adresse est `'http://127.0.0.1:8000'`"
from a2a.types import AgentCard


def publier(agent, port):
    ou = {"url": "http://127.0.0.1:8000", "protocol_binding": "JSONRPC", "protocol_version": "1.0"}
    quoi = {"id": "a", "name": "Évaluer", "description": "Un score.", "examples": ["Évalue X."]}
    carte = AgentCard(
        name=agent.name, description=agent.description, supported_interfaces=[ou], skills=[quoi]
    )
    return to_a2a(agent, port=port, agent_card=carte)


# %% faux="l'application que construit `to_a2a`"
from a2a.types import AgentCard


def publier(agent, port):
    return AgentCard(name=agent.name, description=agent.description)


# %% juste="une carte remplie pas à pas, qui annonce les réponses au fil de l'eau"
from a2a.types import AgentCard


def publier(agent, port):
    carte = AgentCard(name=agent.name, description=agent.description)
    carte.capabilities.streaming = True
    carte.supported_interfaces.add(
        url=f"http://127.0.0.1:{port}/", protocol_binding="JSONRPC", protocol_version="1.0"
    )
    carte.skills.add(id="a", name="Évaluer", description="Un score.", examples=["Évalue X."])
    return to_a2a(agent, host="127.0.0.1", port=port, agent_card=carte)


# %% [markdown] equivalent="l'identifiant de la compétence est libre"
# id="⟦evaluer → XXevaluer⟧",


# %% [markdown] equivalent="l'énoncé ne demande pas de version pour la carte"
# version=⟦"1.0.0" → None⟧,
# ⟦version="1.0.0", → ⟧supported_interfaces=[adresse]
# version="⟦1 → XX1⟧.0.0",
