"""Les modules publiés qui ont changé de place, sous leur ancien nom. Rien d'autre ne les importe.

`atelier` et ses parties ajoutent ce dossier à leur `__path__` : `atelier.reglages` est donc
`anciens/reglages.py`, et `atelier.modeles.regles`, `anciens/modeles/regles.py`.
"""
