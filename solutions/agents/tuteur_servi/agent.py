"""Le tuteur tel qu'on le sert : le même agent, sous un plafond de jetons."""

from google.adk.apps import App

from .plafond import PlafondJetons
from .tuteur import root_agent

app = App(name="tuteur_servi", root_agent=root_agent, plugins=[PlafondJetons(100_000)])
