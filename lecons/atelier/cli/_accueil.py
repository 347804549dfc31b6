"""La première adresse de JupyterLab : elle mène là où l'apprenant s'est arrêté."""

import re
from urllib.parse import quote

from jupyter_server.base.handlers import JupyterHandler
from jupyter_server.utils import url_path_join
from tornado.web import authenticated

from atelier.cours import Cours
from atelier.exercices import enregistre, place
from atelier.socle.erreurs import ErreurAtelier

CHEMIN = "/atelier"


def destination(cours: Cours) -> str:
    try:
        ici = place.retrouver(cours)
    except ErreurAtelier:  # sans catalogue, les notebooks s'ouvrent quand même
        ici = None
    if ici:
        notebook = enregistre.de_la_lecon(cours, ici.lecon)
        cellule = enregistre.position(notebook) or (ici.exercice and f"reponse-{ici.exercice.id}")
        # Un exercice s'ouvre sur son énoncé : la cellule visée se place en haut de la fenêtre.
        cellule = re.sub("^(reponse|validation)-", "enonce-", cellule or "")
        ancre = f"#cell-id={quote(cellule)}" if cellule else ""
        return f"/lab/tree/lecons/{quote(notebook.name)}{ancre}"
    premiere = min((cours.racine / "lecons").glob("[0-9][0-9]_*.ipynb"), default=None)
    return f"/lab/tree/lecons/{quote(premiere.name)}" if premiere else "/lab"


class Accueil(JupyterHandler):
    """Une redirection, car Jupyter ajouterait son jeton après l'ancre d'une adresse directe."""

    def initialize(self, cours: Cours) -> None:
        self._cours = cours

    @authenticated
    def get(self) -> None:
        self.redirect(url_path_join(self.base_url, destination(Cours(self._cours.racine))))
