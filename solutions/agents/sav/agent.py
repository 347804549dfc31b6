"""Le corrigé du projet final, branché sur la fausse boutique."""

from atelier import choisir_modele
from atelier.projet.boutique import Boutique

from .conception import construire

root_agent = construire(choisir_modele(), Boutique())
