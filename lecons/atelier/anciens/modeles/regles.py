"""Devenu `atelier.modeles.par_regles` ; les fichiers de règles sont dans `cours.regles`."""

import sys

from atelier.anciens._renvoi import renvoyer
from atelier.modeles import politesse as _politesse
from atelier.modeles.par_regles import AVEU, repondre

__path__ = renvoyer("atelier.modeles.regles", "regles")
sys.modules["atelier.modeles.regles._politesse"] = _politesse
