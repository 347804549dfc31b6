"""Noter des copies : voir docs/enseigner.md et docs/notation.md.

`lot` mène tout, en quatre temps.

1. Recevoir. `collecte` trouve les fichiers, `auteurs` lit leurs chemins, `reception` les range dans
   le `depot`, et `effectif` les donne aux étudiants, d'après `listes` et `attributions`.
2. Juger. `equipe` obtient les verdicts : `lecture` (le notebook et sa leçon), `plan` (quoi
   exécuter), puis `jugement`, qui confie la copie à un `ouvrier` ; seul `interprete` tourne dans le
   bac à sable.
3. Compter. `saisies` compare les notes à leur `historique`, `corrections` garde ce qui a changé, et
   `releve` en tire les notes.
4. Écrire : `sorties`, `rapports` et `moodle`.
"""
