"""Le tuteur de la leçon 02. Pour déployer ce dossier seul, suivez docs/cloud-run.md."""

from atelier.cours.voisins import importer_voisin

root_agent = importer_voisin(__file__, "tuteur.agent").root_agent
