"""Les règles du faux modèle : un fichier par agent. Chaque leçon déclare celles qu'elle suit."""
