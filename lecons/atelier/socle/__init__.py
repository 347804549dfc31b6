"""Ce dont toutes les autres parties se servent : erreurs, fichiers, emplacements, réglages."""
