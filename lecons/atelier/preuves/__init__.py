"""`atelier verifier` : les quatre preuves de chaque exercice, dans un vrai noyau Jupyter.

`candidats` réunit les réponses à essayer ; `lecon` les fait jouer par un `noyau`, où `essai` les
juge puis les oublie ; `defauts` compare chaque verdict à celui qu'on attendait. `mutants` y
ajoute les `mutations` de chaque solution.
"""
