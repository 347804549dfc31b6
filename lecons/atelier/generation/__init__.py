"""D'une source texte à ses deux notebooks et à sa fiche de catalogue."""
