"""L'agent qui aide les conseillers d'Atelier Nord à traiter le courrier des clients."""

import logging
from pathlib import Path

from google.adk.agents import Agent
from google.adk.apps import App
from google.adk.tools import FunctionTool

from atelier import choisir_modele, dossier_personnel
from atelier.service.execution import idempotent
from atelier.socle.reglages import reglage

from . import api, pieces, remboursement, tableaux, tri
from .commandes import consulter_la_commande
from .encadrement import ENCADREMENT
from .memoire import creer_la_compaction

REGLES = [
    "courrier",
    "courrier_pieces",
    "courrier_remboursement",
    "courrier_memoire",
    "courrier_api",
]
MODELE = choisir_modele(regles=REGLES)
DOSSIER = Path(reglage("DOSSIER_DU_SERVICE") or dossier_personnel("courrier"))

consignes = [tri.CONSIGNE, pieces.CONSIGNE, tableaux.CONSIGNE, remboursement.CONSIGNE]
outils: list = [tri.classer_le_courriel, consulter_la_commande, tableaux.produire_un_tableau]
outils += [*pieces.OUTILS, *remboursement.creer_les_outils(DOSSIER)]
if adresse := reglage("API_ATELIER_NORD"):
    consignes.append(api.CONSIGNE)
    *lectures, expedier = api.creer_les_outils(adresse, reglage("API_ATELIER_NORD_JETONS"))
    # Un courriel peut tromper le modèle : ce qui coûte de l'argent attend un responsable.
    outils += [*lectures, FunctionTool(idempotent(expedier), require_confirmation=True)]

root_agent = Agent(
    name="courrier",
    model=MODELE,
    description="Trie les courriels des clients d'Atelier Nord.",
    instruction="\n\n".join(consignes),
    tools=outils,
    **ENCADREMENT,
)
app = App(
    name="courrier",
    root_agent=root_agent,
    plugins=[*pieces.PLUGINS],
    events_compaction_config=creer_la_compaction(MODELE),
)

# Quand c'est le code qui conclut un tour, ADK 2.17 en estime mal la taille pour la compaction :
# il croit ses appels restés sans résultat, et le dit à chaque message. Rien n'est perdu.
logging.getLogger("google_adk.google.adk.flows.llm_flows.tools._rearranger").addFilter(
    lambda ligne: not ligne.getMessage().startswith("Dropping function calls with no matching")
)
