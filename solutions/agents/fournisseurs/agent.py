"""Le risque d'un fournisseur : les modèles lisent et rédigent, le code note et décide.

Ce fichier assemble le circuit ; chaque étape a son module.
"""

from pathlib import Path

from google.adk.agents import LoopAgent, ParallelAgent, SequentialAgent
from google.adk.models import BaseLlm

from atelier import choisir_modele
from atelier.cours.voisins import importer_voisin

if not __package__:  # chargé par son chemin : les imports relatifs ont besoin d'un paquet
    __package__ = importer_voisin(__file__, Path(__file__).resolve().parent.name).__name__
    __spec__ = None  # type: ignore[assignment]

from .collecte import completer_collecte, creer_collecteurs, ouvrir_dossier
from .decision import Decideur
from .dossiers import DOSSIERS
from .encadrement import encadrer_le_circuit
from .redaction import VERSIONS_MAX, creer_analyste, creer_relecteur
from .score import ScoreurRisque

# isort: split
# Un programme peut importer d'ici n'importe quel nom du circuit.
from .collecte import *  # noqa: F403
from .decision import *  # noqa: F403
from .dossiers import *  # noqa: F403
from .redaction import *  # noqa: F403
from .score import *  # noqa: F403

MODELE = choisir_modele(regles=["fournisseurs"])


def creer_pipeline(modele: BaseLlm, repertoire: Path = DOSSIERS) -> SequentialAgent:
    collecte = ParallelAgent(
        name="collecte",
        sub_agents=creer_collecteurs(modele),
        after_agent_callback=completer_collecte,
    )
    redaction = LoopAgent(
        name="redaction",
        sub_agents=[creer_analyste(modele), creer_relecteur(modele)],
        max_iterations=VERSIONS_MAX,
    )
    return SequentialAgent(
        name="fournisseurs",
        description="Évalue le risque d'un fournisseur : « Évalue Transports Kervalec ».",
        sub_agents=[collecte, ScoreurRisque(name="scoreur"), redaction, Decideur(name="decideur")],
        before_agent_callback=lambda callback_context: ouvrir_dossier(callback_context, repertoire),
    )


root_agent = encadrer_le_circuit(creer_pipeline(MODELE))
