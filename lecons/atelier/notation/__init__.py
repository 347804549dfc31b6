"""Noter des copies : voir docs/enseigner.md.

`lot` mène tout. `collecte` trouve les fichiers, et `equipe` obtient leurs verdicts : `lecture` (le
notebook et sa leçon), `plan` (quoi exécuter), puis `jugement`, qui confie la copie à un `ouvrier` ;
seul `interprete` tourne dans le bac à sable. `releve` en tire les notes, qu'écrivent `sorties` et
`rapports`.
"""
