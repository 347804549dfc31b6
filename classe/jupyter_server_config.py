"""Lu par le serveur de chaque étudiant : le lien tire le cours comme « atelier actualiser »."""

from atelier.installation.hub import brancher

brancher()
