"""Noter des copies : voir docs/enseigner.md.

`lot` mène tout. Une copie passe par `collecte` (les fichiers), `lecture` (le notebook et sa leçon),
`plan` (quoi exécuter), puis `passage`, qui la confie à un `ouvrier` ; seul `noyau` tourne dans le
bac à sable. `releve` en tire les notes, qu'écrivent `sorties` et `rapports`.
"""
