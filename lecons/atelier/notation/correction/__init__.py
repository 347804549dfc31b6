"""La page d'`atelier corriger` : voir docs/corriger.md.

`seance` tient les notes en mémoire, et les fichiers du dossier à jour. `vues` dit ce que la page
affiche, `gestes` ce qu'elle peut décider, et `serveur` les lui sert. Elle-même est dans `page/`.
"""
