"""Le code de ce cours : son catalogue, ses validations, les règles du faux modèle, son projet.

Ses modules s'importent entre eux par des chemins relatifs : un autre cours peut les reprendre sous
un autre nom.
"""
