"""L'agent qui aide les conseillers d'Atelier Nord à traiter le courrier des clients."""

from google.adk.agents import Agent
from google.adk.apps import App

from atelier import choisir_modele

from .commandes import consulter_la_commande
from .tri import CONSIGNE, classer_le_courriel

MODELE = choisir_modele(regles=["courrier"])

root_agent = Agent(
    name="courrier",
    model=MODELE,
    description="Trie les courriels des clients d'Atelier Nord.",
    instruction=CONSIGNE,
    tools=[classer_le_courriel, consulter_la_commande],
)
app = App(name="courrier", root_agent=root_agent)
