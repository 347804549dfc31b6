"""Le corrigé du projet final, branché sur la fausse boutique."""

from atelier import choisir_modele, cours_courant

from .conception import construire
from .encadrement import encadrer

boutique = cours_courant().importer("projet.boutique").Boutique()
root_agent = encadrer(construire(choisir_modele(regles=["sav"]), boutique))
